"""Where topics lie among one another, and which to merge first."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float, Int

from jaxtopics.features.documents import unit_rows
from jaxtopics.topics.assignment import Inferred
from jaxtopics.topics.reach import centre_rows
from jaxtopics.topics.topics import Description

LEAST_WEIGHT = 1e-9  # a smaller one is rounding, and its logarithm would swamp the rest
SAMPLE = 20_000  # rows for the mean of all
SIZE_POWER = 0.5  # At Ward's 1, unlike topics merge for being small; at 0, one topic swallows most of the rest


def positions(inferred: Inferred, rows: np.ndarray) -> Float[np.ndarray, "rows dimensions"]:
    """Place documents among one another.

    Args:
        inferred: The corpus.
        rows: Which.

    Returns:
        [rows, dimensions]. Embeddings; or with none, log-weights, which are near if they lean to the same topics.
    """
    if inferred.documents.embeddings is not None:
        return inferred.documents.embeddings[rows]
    logs = np.log(inferred.weights[rows].clip(LEAST_WEIGHT))
    return logs - logs.mean(axis=1, keepdims=True)


def find_centres(
    inferred: Inferred, labels: Int[np.ndarray, " rows"], weights: Float[np.ndarray, "rows topics"]
) -> Float[np.ndarray, "topics dimensions"]:
    """Place topics by the direction in which their documents lie from the corpus's mean.

    Args:
        inferred: The corpus.
        labels: [rows]. Each row's topic, as a column of `weights`; any other value for none.
        weights: [rows, topics]. A tiny topic is made up by those with the most weight for it.

    Returns:
        [topics, dimensions]. Unit vectors.
    """
    usable = np.flatnonzero(inferred.documents.usable)
    middle = positions(inferred, usable[:: 1 + len(usable) // SAMPLE]).mean(axis=0)
    sums = []
    for topic in range(weights.shape[1]):
        rows = centre_rows(labels == topic, weights[:, topic], inferred.documents.usable)
        sums.append(unit_rows(positions(inferred, rows) - middle).sum(axis=0))
    return unit_rows(np.array(sums))


def gather(descriptions: Sequence[Description], number: int, apart: Sequence[int] = ()) -> list[list[int]]:
    """Merge the two nearest topics again and again. Of two pairs as near, the smaller goes first.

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
        pair_sizes = np.outer(sizes[left], sizes[left]) / np.add.outer(sizes[left], sizes[left])
        costs = distances * pair_sizes**SIZE_POWER
        costs += np.outer(protected[left], protected[left]) * 2 * sizes.sum()  # more than any other cost
        costs[np.tril_indices(len(left))] = np.inf
        kept, joined = left[list(np.unravel_index(costs.argmin(), costs.shape))].tolist()
        groups[kept] += groups.pop(joined)
        sizes[kept] += sizes[joined]
        protected[kept] |= protected[joined]
        products[kept] += products[joined]
        products[:, kept] += products[:, joined]
    return list(groups.values())
