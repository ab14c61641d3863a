"""Choose topics from sums of a model's topics by a multi-dimensional knapsack (Lim and Lauw 2022)."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from jaxtyping import Float
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, linprog, milp

from jaxtopics.errors import require

# Which sums are candidates, as in the authors' program:
LARGEST_SET = 5  # topics in one sum
MAX_ACTIVE = 10_000  # entries of beta over the threshold
MIN_SUPPORT = 0.01  # of the words
# Bounds on the work:
MAX_SETS = 20_000  # of each size, as their number can grow combinatorially
CORE = 12  # candidates for each topic wanted that the integer program sees; the gap covers those left out


class Selection(NamedTuple):
    """The candidates that `select_topics` chose, and how near to the best they are known to be."""

    chosen: list[int]  # indices of candidates, rising
    gap: float  # how far the total score may be below the best possible, as a share of it


def composite_topics(
    beta: Float[np.ndarray, "topics words"], weights: Float[np.ndarray, "documents topics"]
) -> list[tuple[int, ...]]:
    """Single topics, all pairs, and sets of up to five whose beta is high for the same 1% of the words.

    High means over documents' mean fifth-largest weight, raised until at most 10,000 entries pass.

    Args:
        beta: [topics, words]. Each topic's weight for each word.
        weights: [documents, topics]. The same model's weights for its documents, which set the threshold.

    Returns:
        Each candidate as a rising tuple of topics, the smaller sets first.
    """
    topics, words = beta.shape
    threshold = np.sort(weights, axis=1)[:, -min(LARGEST_SET, topics)].mean()
    if beta.size > MAX_ACTIVE:
        threshold = max(threshold, np.sort(beta, axis=None)[-MAX_ACTIVE - 1])
    active = beta > threshold
    sets: list[tuple[int, ...]] = [(k,) for k in range(topics)]
    frequent, found = sets, [*sets, *combinations(range(topics), 2)]
    for size in range(2, LARGEST_SET + 1):
        frequent = [
            (*members, int(k))
            for members in frequent
            for k in np.flatnonzero(active[:, active[list(members)].all(axis=0)].sum(axis=1) >= MIN_SUPPORT * words)
            if k > members[-1]
        ][:MAX_SETS]
        found += frequent if size > 2 else []
    return found


def select_topics(
    candidates: Sequence[Sequence[str]],
    scores: Sequence[float],
    number: int,
    uniqueness: float = 0.935,
    time_limit: float = 100.0,
) -> Selection:
    """The `number` candidates with the largest total score whose TU is at least `uniqueness`.

    The linear relaxation over all candidates bounds the best total. Its reduced costs pick a core of promising
    candidates, on which the integer program runs for up to `time_limit` seconds. The gap is against that bound.

    Args:
        candidates: Each one's top words.
        scores: [candidates]. Higher is better, as with NPMI.
        number: How many to choose.
        uniqueness: The least share of the chosen topics' words that are distinct, counting each topic as long as the
            longest candidate.
        time_limit: When it passes, the best choice so far is returned.

    Returns:
        The choice and its gap.
    """
    _, ids = np.unique(np.concatenate(candidates), return_inverse=True)
    owners = np.repeat(np.arange(len(candidates)), [len(topic) for topic in candidates])
    holds = sparse.csc_array((np.ones(len(ids)), (ids, owners)))
    wanted = math.ceil(uniqueness * number * max(map(len, candidates)) - 1e-9)
    words = holds.shape[0]

    def program(among: np.ndarray) -> tuple[np.ndarray, sparse.csr_array, np.ndarray, np.ndarray]:
        """Variables: whether each candidate is chosen, then whether each word is covered."""
        is_choice = np.arange(len(among) + words) < len(among)
        costs = np.pad(-np.asarray(scores)[among], (0, words))
        covered_only_if_held = sparse.hstack([-holds[:, among], sparse.eye_array(words)])
        enough_covered = -1.0 * ~is_choice[None]
        limits = np.pad([-wanted], (words, 0))
        return costs, sparse.vstack([covered_only_if_held, enough_covered]), limits, 1.0 * is_choice

    costs, covering, limits, is_choice = program(np.arange(len(candidates)))
    relaxed = linprog(costs, covering, limits, is_choice[None], [number], bounds=(0, 1))
    require(relaxed.success, f"No {number} of these candidates have {wanted} distinct words. Lower uniqueness.")
    regret = (relaxed.lower.marginals + relaxed.upper.marginals)[: len(candidates)]
    core = np.argsort(regret, kind="stable")[: CORE * number]

    costs, covering, limits, is_choice = program(core)
    constraints = [LinearConstraint(covering, ub=limits), LinearConstraint(is_choice, number, number)]
    result = milp(
        costs, constraints=constraints, integrality=is_choice, bounds=Bounds(0, 1), options={"time_limit": time_limit}
    )
    require(
        result.x is not None,
        f"No {number} candidates with {wanted} distinct words were found. Lower uniqueness or raise time_limit.",
    )
    # A choice that leaves the core is worse than the relaxation by at least the regret of what it takes.
    outside = relaxed.fun + np.delete(regret, core).min(initial=np.inf)
    bound = max(relaxed.fun, min(result.mip_dual_bound, outside))
    chosen = core[result.x[: len(core)] > 0.5]
    gap = max(0.0, (result.fun - bound) / max(abs(result.fun), 1e-12))
    return Selection(sorted(chosen.tolist()), gap)
