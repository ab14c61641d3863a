"""Dense batches beside sparse ones on this device, to check `choose_layout`: an epoch of ProdLDA with W_D."""

from collections.abc import Iterator
from unittest import mock

from experiments import launch
from experiments.benchmarks.speed import corpora, training
from experiments.benchmarks.timing import apart, on_cpu

VOCABULARIES = (2000, 10_000, 50_000)
DOCUMENTS, LENGTH = 4000, 50


def ours(corpus: corpora.Corpus, dense: bool, seeds: int, epochs: int) -> float:
    from jaxtopics.ntm.support import batches, layout

    with mock.patch.object(batches, "choose_layout", return_value=layout.Layout(dense, dense)):
        return training.ours(corpus, 50, "prodlda", seeds, epochs)[0]


def measure(limit: int | None) -> Iterator[dict]:
    seeds, epochs = (2, 4) if on_cpu() else (10, 40)
    for words in VOCABULARIES[: 1 if launch.QUICK.value else None]:
        corpus = corpora.Corpus("made up", corpora.made_up(corpora.Shape(DOCUMENTS, words, LENGTH)), None)
        sparse, dense = (apart(ours, corpus, dense, seeds, epochs) for dense in (False, True))
        yield {"Words": words, "Seeds": seeds, "Sparse, s / epoch / seed": sparse, "Dense": dense}
