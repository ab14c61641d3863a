"""Match topics one to one across seeds, and say how well they recur."""

from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy.optimize import linear_sum_assignment

WordLists = Sequence[Sequence[Hashable]] | np.ndarray
Weights = Float[np.ndarray, "seeds documents topics"]
MIN_CORRELATION = 0.25


def _standardise(weights: Weights) -> Weights:
    centred = weights - weights.mean(axis=1, keepdims=True)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-12)


def align(weights: Weights) -> Int[np.ndarray, "seeds topics"]:
    """Row s lists seed s's topics in a shared order, matched by the correlation of their document weights.

    Seeds are matched to the first, and then to the mean of all, so that the first one's quirks weigh no more.
    """
    standard = _standardise(weights)
    reference = standard[0]
    for _ in range(3):
        columns = np.array([linear_sum_assignment(reference.T @ own, maximize=True)[1] for own in standard])
        reference = sum(own[:, order] for own, order in zip(standard, columns, strict=True))
    return columns


def agreement(weights: Weights, columns: Int[np.ndarray, "seeds topics"]) -> Bool[np.ndarray, "seeds topics"]:
    """Which seeds' versions of each matched topic resemble its most central version.

    Matching one to one pairs up leftovers that have nothing in common, and their mean would mix two themes.
    """
    matched = np.take_along_axis(_standardise(weights), columns[:, None], axis=2).transpose(2, 0, 1)
    correlations = matched @ matched.transpose(0, 2, 1)
    central = correlations.sum(axis=2).argmax(axis=1)
    return (correlations[np.arange(len(central)), central].T >= MIN_CORRELATION) | (
        np.arange(len(weights))[:, None] == central
    )


def merge(weights: Weights, columns: Int[np.ndarray, "seeds topics"]) -> Float[np.ndarray, "documents topics"]:
    """The seeds' weights, summed in the shared order and scaled to 1. A column of -1 is left out."""
    parts = [own[:, order] * (order >= 0) for own, order in zip(weights, columns, strict=True)]
    total = np.sum(parts, axis=0, dtype=np.float64) + 1e-30  # so that the order of the topics rounds nothing
    return (total / total.sum(axis=1, keepdims=True)).astype(np.float32)


def _shared(first: Sequence[Hashable], second: Sequence[Hashable]) -> float:
    longer = max(len(first), len(second))
    return len(set(first).intersection(second)) / longer if longer else 1.0


def topic_stability(seeds: Sequence[WordLists]) -> Float[np.ndarray, " topics"]:
    """For each matched topic, the mean share of its words that two seeds have in common. NaN for one seed."""
    pairs = [[_shared(*topics) for topics in zip(*pair, strict=True)] for pair in combinations(seeds, 2)]
    return np.mean(pairs, axis=0) if pairs else np.full(len(seeds[0]), np.nan)


def word_stability(first: WordLists, second: WordLists) -> float:
    """The mean share of words that two runs' topics have in common, under the best one-to-one matching."""
    index = {word: number for number, word in enumerate({word for topic in [*first, *second] for word in topic})}
    held = np.zeros((len(first) + len(second), len(index)), np.float32)
    for row, topic in enumerate([*first, *second]):
        held[row, [index[word] for word in topic]] = 1
    ours, theirs = np.split(held, [len(first)])
    shared = ours @ theirs.T / np.maximum.outer(ours.sum(axis=1), theirs.sum(axis=1)).clip(1)
    return float(shared[linear_sum_assignment(shared, maximize=True)].sum() / max(shared.shape))
