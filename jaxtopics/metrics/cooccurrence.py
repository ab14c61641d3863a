"""How many windows hold both of two words: for every pair as a sparse matrix, or for listed pairs alone."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse

from jaxtopics import cores
from jaxtopics.corpus.tokens import Tokens
from jaxtopics.metrics.windows import Occurrences, Presence, find_presence
from jaxtopics.streams import map_ahead

EPSILON = 1e-12  # added to a joint probability
NPMI_WINDOW = 10  # words, as in Röder et al. (2015)
BLOCK = 1 << 20  # windows, or pairs, that are worked on at once
BITS = 2**31  # of a block's table of which windows hold which words: 256 MB
PAIR_THREADS = 4  # each repeats the same loop in Python, which more of them would only queue for


def npmi(joint: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Normalised pointwise mutual information from probabilities.

    Args:
        joint: That a window holds both words.
        first: That it holds the one.
        second: And the other.

    Returns:
        From -1 to 1, in the shape that the three broadcast to. A word that never occurs scores -1.
    """
    independent = first * second
    scores = np.log((joint + EPSILON) / np.where(independent > 0, independent, 1)) / -np.log(joint + EPSILON)
    return np.where(independent > 0, scores, -1.0)


class Cooccurrence(NamedTuple):
    """How many of a corpus's sliding windows hold each pair of words."""

    counts: sparse.csr_array  # [words, words]; the diagonal holds each word's own count
    windows: int

    def alone(self) -> Float[np.ndarray, " words"]:
        """Each word's own probability."""
        return self.counts.diagonal() / self.windows

    def among(self, words: int) -> "Cooccurrence":
        """Keep the commoner words.

        Args:
            words: How many, from the first.

        Returns:
            Their counts.
        """
        return self if words == self.counts.shape[0] else Cooccurrence(self.counts[:words, :words], self.windows)

    def npmi_parts(self) -> tuple[Float[np.ndarray, " words"], sparse.csr_array]:
        """N[i, j] = -1 + rarity[i] + rarity[j] + corrections[i, j], with 1 on the diagonal.

        Two words that never meet score about -0.5, not 0, so N is dense; but that score needs only the rarities.

        Returns:
            `rarity` as [words], and `corrections` as [words, words].
        """
        alone = self.alone()
        rarity = np.log(np.where(alone > 0, alone, 1)) / np.log(EPSILON)
        corrections = np.empty(self.counts.nnz, np.float32)
        entries = self.counts.tocoo(copy=False)
        for first in range(0, len(corrections), BLOCK):
            rows, columns, together = (x[first : first + BLOCK] for x in (*entries.coords, entries.data))
            scores = np.where(rows == columns, 1, npmi(together / self.windows, alone[rows], alone[columns]))
            corrections[first : first + BLOCK] = scores + 1 - rarity[rows] - rarity[columns]
        return rarity, sparse.csr_array((corrections, self.counts.indices, self.counts.indptr), self.counts.shape)


def _blocks(presence: Presence, size: int) -> Iterator[Presence]:
    """The same runs, cut into blocks of windows that are each numbered from 0."""
    for first in range(0, presence.windows, size):
        inside = (presence.stops > first) & (presence.starts < first + size)
        windows = min(size, presence.windows - first)
        starts, stops = ((ends[inside] - first).clip(0, windows) for ends in (presence.starts, presence.stops))
        yield Presence(presence.words[inside], starts, stops, windows)


def _ranges(starts: Int[np.ndarray, " runs"], lengths: Int[np.ndarray, " runs"]) -> Int[np.ndarray, " total"]:
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def _gram(held: sparse.csr_array) -> sparse.csr_array:
    """`held @ held.T`. Each core takes some rows, with about as many entries as the others'."""
    transposed = held.T.tocsr()
    cuts = np.searchsorted(held.indptr, np.linspace(0, held.nnz, cores.count() + 1)[1:-1])
    bands = [slice(*ends) for ends in pairwise([0, *cuts, held.shape[0]])]
    return sparse.vstack(cores.in_threads(lambda rows: held[rows] @ transposed, bands), format="csr")


def count_cooccurrence(tokens: Tokens, counting: str = "exact", window: int = NPMI_WINDOW) -> Cooccurrence:
    """Count every pair of a corpus's words.

    Args:
        tokens: The corpus.
        counting: `exact`, or `gensim` for the counts behind published tables.
        window: How many words a sliding window holds.

    Returns:
        The windows that hold each pair.
    """
    return count_all_pairs(find_presence(tokens, Occurrences.of(tokens.ids), window, counting), len(tokens.words))


def count_all_pairs(presence: Presence, words: int) -> Cooccurrence:
    """Count the windows that hold both words, for every pair.

    Args:
        presence: Which windows hold which words.
        words: How many words there are.

    Returns:
        The counts, as a sparse matrix.
    """
    counts = sparse.csr_array((words, words), dtype=np.int32)
    for block in _blocks(presence, BLOCK):
        lengths = block.stops - block.starts
        windows = _ranges(block.starts, lengths).astype(np.int32)
        pointers = np.cumsum(np.bincount(block.words + 1, lengths, words + 1)).astype(np.int32)
        held = sparse.csr_array((np.ones(len(windows), np.int32), windows, pointers), (words, block.windows))
        counts += _gram(held)
    return Cooccurrence(counts, presence.windows)


def _bit_sets(presence: Presence, words: int) -> np.ndarray:
    """[words, windows / 64]: a bit for each window that holds the word."""
    width, full = (presence.windows + 63) // 64, np.uint64(2**64 - 1)
    bits = np.zeros(words * width, np.uint64)
    starts, stops = (presence.words * width * 64 + ends for ends in (presence.starts, presence.stops))
    while len(starts):  # each round sets a run's bits up to the next multiple of 64
        reach = np.minimum(stops, (starts | 63) + 1)
        run = (full >> (64 - (reach - starts)).astype(np.uint64)) << (starts & 63).astype(np.uint64)
        np.add.at(bits, starts >> 6, run)  # runs never overlap, so adding is setting
        starts, stops = reach[reach < stops], stops[reach < stops]
    return bits.reshape(words, width)


def count_pairs(
    presence: Presence, first: Int[np.ndarray, " pairs"], second: Int[np.ndarray, " pairs"], words: int
) -> np.ndarray:
    """Count listed pairs alone. A pair that recurs, as among seeds, is counted once.

    Args:
        presence: Which windows hold which words.
        first: [pairs]. Each pair's one word.
        second: [pairs]. And its other.
        words: How many words there are.

    Returns:
        [pairs]. The windows that hold both.
    """
    # Only the stretches that hold a pair's rarer word are read.
    by_rarity = np.argsort(np.bincount(presence.words, minlength=words), kind="stable")
    rank = np.argsort(by_rarity)
    codes = np.minimum(rank[first], rank[second]) * words + np.maximum(rank[first], rank[second])
    pairs, which = np.unique(codes, return_inverse=True)
    rarer, commoner = by_rarity[pairs // words], by_rarity[pairs % words]
    groups = np.split(np.arange(len(pairs)), np.flatnonzero(np.diff(rarer)) + 1)

    def count_block(block: Presence) -> Int[np.ndarray, " pairs"]:
        bits, counts = _bit_sets(block, words), np.zeros(len(pairs), np.int64)
        for group in groups:
            held = bits[rarer[group[0]]]
            used = np.flatnonzero(held != 0)
            theirs = bits.take(commoner[group, None] * bits.shape[1] + used)
            counts[group] = np.bitwise_count(theirs & held[used]).sum(axis=1, dtype=np.int64)
        return counts

    threads = min(PAIR_THREADS, cores.count())
    size = min(BLOCK, BITS // words, presence.windows // threads + 1)
    return sum(map_ahead(count_block, _blocks(presence, size), threads), np.zeros(len(pairs), np.int64))[which]
