"""Match topics one to one across seeds, and say how well they recur."""

from collections.abc import Hashable, Sequence

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy.optimize import linear_sum_assignment

from jaxtopics import cores

WordLists = Sequence[Sequence[Hashable]] | np.ndarray
Weights = Float[np.ndarray, "seeds documents topics"]
MIN_CORRELATION = 0.25  # with a topic's central version; a match below it is taken for another theme
REMATCHES = 2  # rounds of matching to the mean of all seeds, which undo the first seed's quirks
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

    Seeds are matched to the first, and then to the mean of all, so that the first one's quirks count no more.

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

        Returns:
            [seeds, topics]. In the order of `columns`. True for at least one seed in each topic.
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
    """Sum the seeds' weights in the shared order.

    Args:
        weights: [seeds, documents, topics]. Each seed's, in its own order of topics.
        columns: [seeds, topics]. From `align`. A -1 leaves that seed out of that topic.

    Returns:
        [documents, topics]. In float32. Each row sums to 1.
    """
    total = np.zeros_like(weights[0], np.float64)  # so that the order of the topics rounds nothing
    for seed_weights, order in zip(weights, columns, strict=True):
        total += seed_weights[:, order] * (order >= 0)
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
    """Say how well each topic's words recur across seeds.

    Args:
        seeds: For each seed, its topics' top words, already in a shared order.

    Returns:
        [topics]. The mean share of a topic's words that two seeds have in common. NaN for one seed.
    """
    if len(seeds) == 1:
        return np.full(len(seeds[0]), np.nan)
    pairs = np.triu_indices(len(seeds), 1)
    return np.array([_overlaps(versions)[pairs].mean() for versions in zip(*seeds, strict=True)])


def word_stability(first: WordLists, second: WordLists) -> float:
    """Say how alike two runs' topics are, under the best one-to-one matching.

    Args:
        first: Each topic's top words, as strings or ids.
        second: The other run's, in any order. A topic that is left without a match counts as 0.

    Returns:
        From 0 to 1: the mean share of words that matched topics have in common.
    """
    shared = _overlaps([*first, *second])[: len(first), len(first) :]
    return float(shared[linear_sum_assignment(shared, maximize=True)].sum() / max(shared.shape))
