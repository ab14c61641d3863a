"""Training with W_D, beside contextualized-topic-models with no extra loss."""

from collections.abc import Iterator

import numpy as np

from experiments import datasets, launch
from experiments.timing import apart, compile_clock, peak_gigabytes, seconds

BATCH = 100
# Dataset, K, model, the numbers of seeds, and how many epochs are timed.
CASES = [
    ("20ng", 50, "zeroshot", (1, 4, 10), 10),
    ("20ng", 50, "combined", (1, 4), 4),
    ("googlenews", 150, "zeroshot", (1, 4), 4),
]
REPEATS = 3  # the fastest counts, on both sides


def ours(
    texts: list[str], embeddings: np.ndarray, topics: int, kind: str, seeds: int, epochs: int
) -> tuple[float, float, float]:
    from jaxtopics import TopicModel

    def training_seconds(epochs: int) -> float:
        model = TopicModel(
            topics, preset="paper", pretokenized=True, model=kind, num_seeds=seeds, batch_size=BATCH, epochs=epochs
        )
        return model.fit(texts, embeddings=embeddings).metrics_["seconds"]["training"]

    compiling = compile_clock()
    training_seconds(1)
    each = min((training_seconds(1 + epochs) - training_seconds(1)) / epochs / seeds for _ in range(REPEATS))
    return each, compiling(), peak_gigabytes()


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
    for dataset, topics, kind, numbers, epochs in CASES[: 1 if launch.QUICK.value else None]:
        data = datasets.corpus_lines(dataset), datasets.minilm(dataset), topics, kind
        peer, peer_memory = apart(theirs, *data, epochs // 2)
        for seeds in numbers:
            each, compiling, memory = apart(ours, *data, seeds, epochs * (2 if seeds == 1 else 1))
            yield {
                "Data": f"{dataset}, K = {topics}",
                "Model": kind,
                "Seeds": seeds,
                "Our s / epoch / seed": each,
                "Peer's": peer,
                "Ratio": peer / each,
                "Compile s": compiling,
                "Our peak GB": memory,
                "Peer's GB": peer_memory,
            }
