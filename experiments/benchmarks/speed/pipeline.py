"""From raw text to topics, beside BERTopic reading as many tokens."""

from collections.abc import Iterator

from experiments import datasets
from experiments.benchmarks.speed.embedding import ENCODER, TOKENS
from experiments.benchmarks.timing import apart, compile_clock, evenly, seconds


def ours(texts: list[str]) -> tuple[float, float]:
    from jaxtopics import TopicModel

    model, compiling = TopicModel(50, max_tokens=TOKENS, cache=False), compile_clock()
    return seconds(lambda: model.fit(texts)), compiling()


def theirs(texts: list[str]) -> float:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    def fit() -> None:
        BERTopic(nr_topics=51).fit(texts, SentenceTransformer(ENCODER).encode(texts, batch_size=8))

    return seconds(fit)


def measure(limit: int | None) -> Iterator[dict]:
    texts = evenly(datasets.raw_texts("20ng"), limit)
    (our_seconds, compiling), peer_seconds = apart(ours, texts), apart(theirs, texts)
    yield {
        "Texts": len(texts),
        "Our s": our_seconds,
        "BERTopic's": peer_seconds,
        "Ratio": peer_seconds / our_seconds,
        "Compile s, included": compiling,
    }
