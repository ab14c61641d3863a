"""What follows the training of many seeds: matching them, and finding each one's shares, words and scores."""

from collections.abc import Iterator

from experiments import launch
from experiments.benchmarks.speed import corpora
from experiments.benchmarks.timing import apart


def ours(corpus: corpora.Corpus, preset: str, seeds: int) -> float:
    from jaxtopics import TopicModel

    model = TopicModel(50, preset=preset, pretokenized=True, num_seeds=seeds, epochs=3, batch_size=100)
    return model.fit(corpus.texts, embeddings=corpus.embeddings).metrics_["seconds"]["topics"]


def measure(limit: int | None) -> Iterator[dict]:
    corpus, seeds = corpora.load("20ng"), 2 if launch.QUICK.value else 100
    for preset in "paper", "default":
        yield {"Data": corpus.name, "Preset": preset, "Seeds": seeds, "Seconds": apart(ours, corpus, preset, seeds)}
