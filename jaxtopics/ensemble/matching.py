"""Match topics one to one across seeds, and say how well they recur."""

from collections.abc import Hashable, Sequence

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy.optimize import linear_sum_assignment

from jaxtopics import cores

WordLists = Sequence[Sequence[Hashable]] | np.ndarray
Weights = Float[np.ndarray, "seeds documents topics"]
MIN_CORRELATION = 0.25
REMATCHES = 2
ROUNDING = 1e-6  # of float32: a row that varies by less than this share of its mean is constant


def _mean_and_scale(weights: Float[np.ndarray, "topics documents"]) -> Float[np.ndarray, "2 topics"]:
    """The scale makes a centred row's length 1; it is 0 for a constant row, which correlates with nothing."""
    means = weights.mean(axis=1)
    centred = weights - means[:, None]
    lengths = np.sqrt(np.vecdot(centred, centred))
    varies = lengths > ROUNDING * np.abs(means) * np.sqrt(weights.shape[1]) + 1e-12
    return np.stack([means, np.divide(1, lengths, out=np.zeros_like(lengths), where=varies)])


class Matching:
    """Seeds' topics, matched one to one by the correlation of their weights.

    Seeds are matched to the first, and then to the mean of all, so that the first one's quirks weigh no more.

    Args:
        weights: [seeds, topics, documents]. They are not copied, as those of many seeds are large.

    Attributes:
        columns: [seeds, topics]. Row s lists seed s's topics in a shared order.
    """

    def __init__(self, weights: Float[np.ndarray, "seeds topics documents"]) -> None:
        self._weights = weights
        self._means, self._scales = np.stack(cores.in_threads(_mean_and_scale, weights), axis=1)
        topics = np.arange(weights.shape[1])
        self.columns = self._match_to(self._standardised(0, topics))
        for _ in range(REMATCHES):
            totals = cores.in_threads(lambda topic: self._versions(topic).sum(axis=0), topics.tolist())
            self.columns = self._match_to(np.stack(totals))

    def _standardised(self, seeds: np.ndarray | int, topics: np.ndarray) -> Float[np.ndarray, "rows documents"]:
        """Weights with mean 0 and length 1, so that the product of two rows is their correlation."""
        rows = self._weights[seeds, topics]
        rows -= self._means[seeds, topics, None]
        rows *= self._scales[seeds, topics, None]
        return rows

    def _versions(self, topic: int) -> Float[np.ndarray, "seeds documents"]:
        return self._standardised(np.arange(len(self.columns)), self.columns[:, topic])

    def _match_to(self, reference: Float[np.ndarray, "topics documents"]) -> Int[np.ndarray, "seeds topics"]:
        def best_order(seed: int) -> Int[np.ndarray, " topics"]:
            likeness = reference @ self._weights[seed].T * self._scales[seed]  # it is enough that one side is centred
            return linear_sum_assignment(likeness, maximize=True)[1]

        return np.array(cores.in_threads(best_order, range(len(self._weights))))

    def agreement(self) -> Bool[np.ndarray, "seeds topics"]:
        """Which seeds' versions of each matched topic resemble its most central version.

        Matching one to one pairs up leftovers that have nothing in common, and their mean would mix two themes.
        """

        def agrees(topic: int) -> Bool[np.ndarray, " seeds"]:
            versions = self._versions(topic)
            central = np.argmax(versions @ versions.sum(axis=0))
            return (versions @ versions[central] >= MIN_CORRELATION) | (np.arange(len(versions)) == central)

        return np.stack(cores.in_threads(agrees, range(self.columns.shape[1])), axis=1)


def align(weights: Weights) -> Int[np.ndarray, "seeds topics"]:
    """Match several seeds' topics, as `Matching` does.

    Args:
        weights: [seeds, documents, topics]. Each seed's weights for the same documents.

    Returns:
        [seeds, topics]. Row s lists seed s's topics in a shared order.
    """
    return Matching(np.ascontiguousarray(np.swapaxes(weights, 1, 2), np.float32)).columns


def merge(weights: Weights, columns: Int[np.ndarray, "seeds topics"]) -> Float[np.ndarray, "documents topics"]:
    """The seeds' weights, summed in the shared order and scaled to 1. A column of -1 is left out."""
    total = np.zeros_like(weights[0], np.float64)  # so that the order of the topics rounds nothing
    for own, order in zip(weights, columns, strict=True):
        total += own[:, order] * (order >= 0)
    total += 1e-30
    return (total / total.sum(axis=1, keepdims=True)).astype(np.float32, order="C")


def _overlaps(topics: WordLists) -> Float[np.ndarray, "topics topics"]:
    """For each pair of word lists, the share of the longer one's words that both have. Two empty lists have 1."""
    index = {word: number for number, word in enumerate({word for topic in topics for word in topic})}
    held = np.zeros((len(topics), len(index)), np.float32)
    for row, topic in enumerate(topics):
        held[row, [index[word] for word in topic]] = 1
    sizes = held.sum(axis=1, dtype=float)
    longer = np.maximum.outer(sizes, sizes)
    return np.where(longer > 0, held @ held.T / longer.clip(1), 1.0)


def topic_stability(seeds: Sequence[WordLists]) -> Float[np.ndarray, " topics"]:
    """For each matched topic, the mean share of its words that two seeds have in common. NaN for one seed."""
    if len(seeds) == 1:
        return np.full(len(seeds[0]), np.nan)
    pairs = np.triu_indices(len(seeds), 1)
    return np.array([_overlaps(versions)[pairs].mean() for versions in zip(*seeds, strict=True)])


def word_stability(first: WordLists, second: WordLists) -> float:
    """The mean share of words that two runs' topics have in common, under the best one-to-one matching."""
    shared = _overlaps([*first, *second])[: len(first), len(first) :]
    return float(shared[linear_sum_assignment(shared, maximize=True)].sum() / max(shared.shape))
