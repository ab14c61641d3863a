"""Inputs for the benchmarks of training, which need no network: their time depends on shapes, and not on meaning."""

from typing import NamedTuple

import numpy as np

from experiments import datasets, launch

WIDTH = 384  # MiniLM's
QUICK_DOCUMENTS = 300


class Shape(NamedTuple):
    documents: int
    words: int
    length: float  # of a document, on average


SHAPES = {"20ng": Shape(18_173, 2000, 49), "wiki20k": Shape(20_000, 2000, 17), "googlenews": Shape(11_108, 8110, 6)}


class Corpus(NamedTuple):
    name: str
    texts: list[str]
    embeddings: np.ndarray | None


def made_up(shape: Shape) -> list[str]:
    """Texts that hold every word, with frequencies by Zipf's law and lengths that are geometric."""
    random = np.random.default_rng(0)
    ends = np.cumsum(random.geometric(1 / shape.length, shape.documents))
    ranks = (shape.words ** random.random(ends[-1] - shape.words)).astype(int)
    words = random.permutation(np.concatenate([np.arange(shape.words), ranks]))
    return [" ".join(f"w{word}" for word in text) for text in np.split(words, ends[:-1])]


def load(dataset: str) -> Corpus:
    """The prepared corpus if `--data_dir` has it, and otherwise a made-up one of its shape; with random embeddings."""
    real = datasets.local(f"corpora/{dataset}/prepared.txt")
    texts = datasets.corpus_lines(dataset) if real else made_up(SHAPES[dataset])
    texts = texts[: QUICK_DOCUMENTS if launch.QUICK.value else None]
    embeddings = np.random.default_rng(0).standard_normal((len(texts), WIDTH), np.float32) / np.float32(WIDTH**0.5)
    return Corpus(dataset if real else f"made up, shaped like {dataset}", texts, embeddings)
