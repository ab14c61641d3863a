"""Sentence embeddings, beside sentence-transformers with the same model and token limit."""

from collections.abc import Iterator

from experiments import datasets
from experiments.benchmarks.timing import apart, compile_clock, evenly, peak_gigabytes, seconds

ENCODER, TOKENS = "sentence-transformers/all-MiniLM-L6-v2", 256


def ours(texts: list[str]) -> tuple[float, float, float]:
    from jaxtopics import Embedder

    embedder, compiling = Embedder(ENCODER, TOKENS, cache=False), compile_clock()
    _ = embedder.pretrained.tokenizer  # the peer, too, imports transformers before its clock starts
    return seconds(lambda: embedder.embed(texts)), compiling(), peak_gigabytes()


def theirs(texts: list[str], batch_size: int) -> tuple[float, float]:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ENCODER)
    return seconds(lambda: model.encode(texts, batch_size=batch_size)), peak_gigabytes()


def measure(limit: int | None) -> Iterator[dict]:
    # The peer's fastest batch on a CPU is small for long texts and large for short ones.
    for dataset, batch_size, share in ("20ng", 8, 1), ("stackoverflow", 128, 10):
        texts = evenly(datasets.raw_texts(dataset), limit and limit * share)
        our_seconds, compiling, memory = apart(ours, texts)
        peer_seconds, peer_memory = apart(theirs, texts, batch_size)
        yield {
            "Data": dataset,
            "Texts": len(texts),
            "Our s": our_seconds,
            "Peer's": peer_seconds,
            "Ratio": peer_seconds / our_seconds,
            "Compile s, included": compiling,
            "Our peak GB": memory,
            "Peer's GB": peer_memory,
        }
