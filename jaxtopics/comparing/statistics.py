"""Intervals for shares, and tests of their differences. Rows are taken to be independent."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from scipy import linalg, sparse, special

CONFIDENCE = 0.95
LEAST_FREEDOM = 1e-6  # of a contrast's variance, that the other columns must leave for it to be estimated


class Differences(NamedTuple):
    """Each topic's share at each level, less its share at the others. NaN where there is no telling."""

    estimates: Float[np.ndarray, "topics levels"]
    p_values: Float[np.ndarray, "topics levels"]


def share_interval(hits: np.ndarray, rows: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's score interval.

    Args:
        hits: The rows that have a topic, in any shape.
        rows: How many might have.

    Returns:
        The low and the high ends, shaped like `hits`.
    """
    z = special.ndtri((1 + CONFIDENCE) / 2)
    centre, reach = hits + z**2 / 2, z * np.sqrt(hits * (rows - hits) / rows + z**2 / 4)
    return np.where(hits, (centre - reach) / (rows + z**2), 0), np.where(
        hits < rows, (centre + reach) / (rows + z**2), 1
    )


def count_by_level(
    members: sparse.csr_array, codes: Int[np.ndarray, " rows"], levels: int
) -> Int[np.ndarray, "topics levels"]:
    """Count each topic's rows at each level.

    Args:
        members: [rows, topics]. 1 where a row has a topic.
        codes: [rows]. Each one's level.
        levels: How many there are.

    Returns:
        [topics, levels].
    """
    rows, topics = members.tocoo().coords
    return np.bincount(topics * levels + codes[rows], minlength=members.shape[1] * levels).reshape(-1, levels)


def plain_differences(hits: Int[np.ndarray, "topics levels"], sizes: Int[np.ndarray, " levels"]) -> Differences:
    """Set each level against the rest by Fisher's exact test, with its smaller tail doubled.

    Args:
        hits: [topics, levels]. The rows that have each topic.
        sizes: [levels]. How many rows each has.

    Returns:
        The differences.
    """
    from scipy import stats  # it takes a second, which an edit with nothing to compare does not wait for

    if len(sizes) < 2:
        return Differences(*np.full((2, *hits.shape), np.nan))
    totals, rows = hits.sum(axis=1, keepdims=True), sizes.sum()
    # Too many at one level is too few at the others, and a lower tail is the quicker to sum.
    is_high = hits * rows > totals * sizes
    tails = stats.hypergeom.cdf(
        np.where(is_high, totals - hits, hits), rows, totals, np.where(is_high, rows - sizes, sizes)
    )
    return Differences(hits / sizes - (totals - hits) / (rows - sizes), (2 * tails).clip(max=1))


def adjusted_differences(
    members: sparse.csr_array, codes: Int[np.ndarray, " rows"], fixed: Sequence[Int[np.ndarray, " rows"]]
) -> Differences:
    """Regress having a topic on being at a level, with a dummy for each level of the columns that are held fixed.

    The coefficient is found by Frisch and Waugh's residuals, for all topics at once. Its test is the score test, which
    for one such column is Cochran, Mantel and Haenszel's. The score is referred to a binomial of its variance, since a
    normal would find too much in a small topic at a small level.

    Args:
        members: [rows, topics]. 1 where a row has a topic.
        codes: [rows]. Each one's level.
        fixed: [rows] for each other column: the levels in that.

    Returns:
        The differences. A level that the other columns settle has none.
    """
    strata, stratum_of = np.unique(np.column_stack(fixed), axis=0, return_inverse=True)
    sizes, levels = np.bincount(stratum_of)[:, None], codes.max() + 1
    dummies = sparse.hstack([sparse.eye_array(column.max() + 1, format="csr")[column] for column in strata.T], "csr")
    inverse = linalg.pinvh((dummies.T @ (dummies * sizes)).toarray(), rtol=1e-10)

    def fitted(sums: np.ndarray) -> np.ndarray:
        return dummies @ (inverse @ (dummies.T @ sums))

    topic_rows = count_by_level(members, stratum_of, len(strata)).T  # these two are [strata, ...]
    level_rows = count_by_level(sparse.eye_array(levels, format="csr")[codes], stratum_of, len(strata)).T
    expected, chances = fitted(level_rows), fitted(topic_rows).clip(0, 1)
    squares = level_rows * (1 - expected) ** 2 + (sizes - level_rows) * expected**2  # of the levels' residuals
    scores = count_by_level(members, codes, levels) - topic_rows.T @ expected
    variances = (chances * (1 - chances)).T @ squares

    shares = level_rows.sum(axis=0) / len(codes)
    freedom = np.where(squares.sum(axis=0) > LEAST_FREEDOM * len(codes) * shares, squares.sum(axis=0), np.nan)
    chance = np.where(scores > 0, shares, 1 - shares)  # of falling on the side that has too many
    trials = variances / (shares * (1 - shares)).clip(1e-12)
    successes = np.minimum(trials * chance + np.abs(scores), trials).clip(1e-12)
    tails = special.betainc(successes, trials - successes + 1, chance)
    return Differences(scores / freedom, np.where(np.isnan(freedom), np.nan, (2 * tails).clip(max=1)))


def q_values(p_values: np.ndarray) -> np.ndarray:
    """Correct for the number of comparisons, as Benjamini and Hochberg do.

    Args:
        p_values: Of any shape. NaN where there was no test.

    Returns:
        The least rate of false discoveries at which each holds, in the same shape.
    """
    from scipy import stats

    corrected, is_tested = np.full(p_values.shape, np.nan), ~np.isnan(p_values)
    corrected[is_tested] = stats.false_discovery_control(p_values[is_tested])
    return corrected
