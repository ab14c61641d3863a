"""Where topics lie among one another, and which to merge first."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float

from jaxtopics.features.documents import unit_rows
from jaxtopics.topics.topics import Description

LEAST_WEIGHT = 1e-9  # a smaller one is rounding, and its logarithm would swamp the rest
SAMPLE = 20_000  # rows for the mean of all


def _logits(weights: Float[np.ndarray, "rows topics"]) -> Float[np.ndarray, "rows topics"]:
    logs = np.log(weights.clip(LEAST_WEIGHT))
    return logs - logs.mean(axis=1, keepdims=True)


def find_centres(
    weights: Float[np.ndarray, "rows fitted"], labels: np.ndarray, wanted: Sequence[int]
) -> Float[np.ndarray, "wanted fitted"]:
    """Place topics by their documents' log-weights: two are near if their documents lean to the same other topics.

    Mean embeddings group topics about as well, but ProdLDA has none, and a small topic's would reveal its texts.

    Args:
        weights: [rows, fitted]. For the fit's topics.
        labels: [rows]. Each row's topic, or -1.
        wanted: The topics to place.

    Returns:
        [wanted, fitted]. Unit vectors; zeros for a topic with no documents.
    """
    usable = np.flatnonzero(labels >= 0)
    middle = _logits(weights[usable[:: 1 + len(usable) // SAMPLE]]).mean(axis=0)
    sums = [unit_rows(_logits(weights[labels == topic]) - middle).sum(axis=0) for topic in wanted]
    return unit_rows(np.array(sums))


def gather(descriptions: Sequence[Description], number: int, apart: Sequence[int] = ()) -> list[list[int]]:
    """Merge the two nearest topics again and again. As in Ward's method, small ones go first.

    Args:
        descriptions: Each topic's. If any has no centre, their words place them all.
        number: How many are to be left.
        apart: Places of topics that join one another only if nothing else is left to merge.

    Returns:
        `number` lists of places in `descriptions`, in order of their first.
    """
    centres = [topic.centre for topic in descriptions if topic.centre is not None]
    if len(centres) < len(descriptions):
        centres = [np.exp((topic.word_scores - topic.word_scores.max()) / 2) for topic in descriptions]
    sizes = np.array([topic.documents for topic in descriptions], float).clip(0.5)  # an empty one too has a nearest
    sums = unit_rows(np.array(centres, float)) * sizes[:, None]
    products = sums @ sums.T  # of sums, which a merge adds row to row and column to column
    protected = np.isin(np.arange(len(sizes)), apart)
    groups = {place: [place] for place in range(len(sizes))}
    while len(groups) > number:
        left = np.array(list(groups))
        lengths = np.sqrt(products[left, left]).clip(1e-12)
        distances = 1 - products[np.ix_(left, left)] / np.outer(lengths, lengths)
        costs = distances * np.outer(sizes[left], sizes[left]) / np.add.outer(sizes[left], sizes[left])
        costs += np.outer(protected[left], protected[left]) * 2 * sizes.sum()  # more than any other cost
        costs[np.tril_indices(len(left))] = np.inf
        kept, joined = left[list(np.unravel_index(costs.argmin(), costs.shape))].tolist()
        groups[kept] += groups.pop(joined)
        sizes[kept] += sizes[joined]
        protected[kept] |= protected[joined]
        products[kept] += products[joined]
        products[:, kept] += products[:, joined]
    return list(groups.values())
