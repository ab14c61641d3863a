"""Where a default `fit` of raw posts spends its time, with nothing cached or compiled."""

from collections.abc import Iterator

from experiments import datasets
from experiments.benchmarks.timing import apart, compile_clock, evenly, seconds


def ours(texts: list[str]) -> dict[str, float]:
    from jaxtopics import TopicModel

    model, compiling = TopicModel(cache=False), compile_clock()
    total = seconds(lambda: model.fit(texts))
    return {"Seconds": total, "Compile s, included": compiling()} | model.metrics_["seconds"]


def measure(limit: int | None) -> Iterator[dict]:
    texts = evenly(datasets.raw_texts("20ng"), limit)
    yield {"Texts": len(texts)} | apart(ours, texts)
