"""Coherence by word vectors (WE), and the files that hold such vectors."""

import gzip
from collections.abc import Collection, Iterator, Mapping, Sequence
from io import BufferedIOBase
from itertools import chain
from pathlib import Path

import numpy as np

from jaxtopics.errors import InputError, require


def _binary_entries(stream: BufferedIOBase, width: int) -> Iterator[tuple[bytes, bytes]]:
    pending = b""
    while block := stream.read(1 << 20):
        pending, at = pending + block, 0
        while 0 <= (space := pending.find(b" ", at)) < len(pending) - 4 * width:
            yield pending[at:space].lstrip(b"\n"), pending[space + 1 : space + 1 + 4 * width]
            at = space + 1 + 4 * width
        pending = pending[at:]


def load_vectors(path: str | Path, words: Collection[str]) -> dict[str, np.ndarray]:
    """Read some words' vectors, without holding the whole file.

    Args:
        path: word2vec's binary format (`.bin`), its text format or GloVe's, gzipped or not.
        words: Those to keep, spelt exactly as in the file.

    Returns:
        A [width] vector for each of them that the file has.
    """
    path = Path(path)
    require(path.is_file(), f"There is no file {path}.")
    wanted = {word.encode(): word for word in words}
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
            first = stream.readline()
            header = len(first.split()) == 2 and all(field.isdigit() for field in first.split())
            width = int(first.split()[1]) if header else len(np.array(first.split()[1:], float))
            if ".bin" in path.suffixes:
                entries = _binary_entries(stream, width)
                return {wanted[word]: np.frombuffer(values, "<f4") for word, values in entries if word in wanted}
            lines = (
                line.split() for line in chain([] if header else [first], stream) if line.partition(b" ")[0] in wanted
            )
            return {wanted[word]: np.array(values, np.float32) for word, *values in lines if len(values) == width}
    except (ValueError, EOFError, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is not a word2vec or GloVe file.") from error


def embedding_coherence(topics: Sequence[Sequence[str]], vectors: Mapping[str, np.ndarray]) -> float:
    """WE: the mean, over topics, of the mean cosine between words that both have a vector.

    Args:
        topics: Each one's top words. One with fewer than two vectors is left out.
        vectors: A [width] vector for each word, of any norm.

    Returns:
        From -1 to 1; 0 if every topic is left out.
    """
    scores = []
    for topic in topics:
        known = np.array([vectors[word] for word in topic if word in vectors], float)
        if len(known) > 1:
            known /= np.linalg.norm(known, axis=1, keepdims=True).clip(1e-12)
            scores.append((known @ known.T)[np.triu_indices(len(known), 1)].mean())
    return float(np.mean(scores)) if scores else 0.0
