"""Training with W_D, beside contextualized-topic-models with no extra loss."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from experiments import launch
from experiments.benchmarks.speed import corpora
from experiments.benchmarks.timing import apart, compile_clock, on_cpu, peak_gigabytes, seconds

BATCH = 100
REPEATS = 3  # the fastest counts, on both sides


class Case(NamedTuple):
    dataset: str
    topics: int
    model: str
    seeds: tuple[int, ...]
    epochs: int  # that are timed
    peer_epochs: int  # 0 for ProdLDA, which the peer lacks


CPU_CASES = [
    Case("20ng", 50, "zeroshot", (1, 4, 10), 10, 5),
    Case("20ng", 50, "combined", (1, 4), 4, 2),
    Case("googlenews", 150, "zeroshot", (1, 4), 4, 2),
]
ACCELERATOR_CASES = [
    Case("20ng", 50, "zeroshot", (1, 10, 100), 30, 2),
    Case("googlenews", 150, "zeroshot", (10,), 15, 2),
    Case("wiki20k", 50, "prodlda", (10,), 30, 0),
]


def ours(corpus: corpora.Corpus, topics: int, kind: str, seeds: int, epochs: int) -> tuple[float, float, float]:
    """Seconds for each epoch and seed, from the difference between a long run and one of a single epoch."""
    from jaxtopics import TopicModel

    def training_seconds(epochs: int) -> float:
        model = TopicModel(
            topics, preset="paper", pretokenized=True, model=kind, num_seeds=seeds, batch_size=BATCH, epochs=epochs
        )
        embeddings = None if kind == "prodlda" else corpus.embeddings
        return model.fit(corpus.texts, embeddings=embeddings).metrics_["seconds"]["training"]

    compiling = compile_clock()
    training_seconds(1)
    long, short = (min(training_seconds(length) for _ in range(REPEATS)) for length in (1 + epochs, 1))
    return (long - short) / epochs / seeds, compiling(), peak_gigabytes()


def theirs(texts: list[str], embeddings: np.ndarray, topics: int, kind: str, epochs: int) -> tuple[float, float]:
    """Dense float32 counts and no loader processes: over twice as fast as its own data preparation gives."""
    from contextualized_topic_models.datasets.dataset import CTMDataset
    from contextualized_topic_models.models.ctm import CombinedTM, ZeroShotTM
    from sklearn.feature_extraction.text import CountVectorizer

    counts = CountVectorizer(analyzer=str.split, dtype=np.float32).fit_transform(texts).toarray()
    data = CTMDataset(embeddings, counts, {})

    def fit(epochs: int) -> float:
        model = (ZeroShotTM if kind == "zeroshot" else CombinedTM)(
            bow_size=counts.shape[1],
            contextual_size=embeddings.shape[1],
            n_components=topics,
            batch_size=BATCH,
            num_epochs=epochs,
            num_data_loader_workers=0,
        )
        return seconds(lambda: model.fit(data, do_train_predictions=False))

    fit(1)
    return min(fit(epochs) for _ in range(REPEATS)) / epochs, peak_gigabytes()


def measure(limit: int | None) -> Iterator[dict]:
    has_peer = find_spec("contextualized_topic_models") is not None
    if not has_peer:
        launch.note("contextualized-topic-models is not installed, so there are no ratios.")
    for case in (CPU_CASES if on_cpu() else ACCELERATOR_CASES)[: 1 if launch.QUICK.value else None]:
        corpus, peer, peer_memory = corpora.load(case.dataset), None, None
        if has_peer and case.peer_epochs:
            peer, peer_memory = apart(theirs, *corpus[1:], case.topics, case.model, case.peer_epochs)
        for seeds in case.seeds[: 1 if launch.QUICK.value else None]:
            epochs = case.epochs * (2 if seeds == 1 else 1)
            each, compiling, memory = apart(ours, corpus, case.topics, case.model, seeds, epochs)
            yield {
                "Data": f"{corpus.name}, K = {case.topics}",
                "Model": case.model,
                "Seeds": seeds,
                "Our s / epoch / seed": each,
                "Peer's": peer,
                "Ratio": peer and peer / each,
                "Compile s": compiling,
                "Our peak GB": memory,
                "Peer's GB": peer_memory,
            }
