"""Documents' main topics, and how well they agree with labels that people gave them."""

import numpy as np
from jaxtyping import Float, Int
from numpy.typing import ArrayLike


def main_topics(weights: Float[np.ndarray, "rows topics"]) -> Int[np.ndarray, " rows"]:
    """The topic with the largest weight in each row.

    Args:
        weights: [rows, topics]. All zero for a row with no usable text.

    Returns:
        [rows]. A topic's number, or -1 for such a row.
    """
    return np.where(weights.any(axis=1), weights.argmax(axis=1), -1)


def nmi(labels: ArrayLike, topics: ArrayLike) -> float:
    """Mutual information, normalised by the mean of the two entropies.

    Args:
        labels: [documents]. The known classes, as numbers or strings.
        topics: [documents]. The main topics. -1 counts as a topic like any other.

    Returns:
        From 0, if they are independent, to 1, if they group the documents alike.
    """
    from sklearn.metrics import normalized_mutual_info_score

    return float(normalized_mutual_info_score(labels, topics))


def purity(labels: ArrayLike, topics: ArrayLike) -> float:
    """The share of documents that have their topic's commonest label.

    Args:
        labels: [documents]. The known classes, as numbers or strings.
        topics: [documents]. The main topics. -1 counts as a topic like any other.

    Returns:
        At most 1. Splitting a topic never lowers it, so compare only equal numbers of topics.
    """
    from sklearn.metrics.cluster import contingency_matrix

    table = contingency_matrix(labels, topics, sparse=True)
    return float(table.max(axis=0).sum() / table.sum())
