"""Documents' main topics, and how well they agree with labels that people gave them."""

import numpy as np
from jaxtyping import Float, Int
from numpy.typing import ArrayLike


def main_topics(weights: Float[np.ndarray, "rows topics"]) -> Int[np.ndarray, " rows"]:
    """Each row's largest weight's topic; -1 for a row with no usable text."""
    return np.where(weights.any(axis=1), weights.argmax(axis=1), -1)


def nmi(labels: ArrayLike, topics: ArrayLike) -> float:
    """Mutual information, normalised by the mean of the two entropies."""
    from sklearn.metrics import normalized_mutual_info_score

    return float(normalized_mutual_info_score(labels, topics))


def purity(labels: ArrayLike, topics: ArrayLike) -> float:
    """The share of documents that have their topic's commonest label."""
    from sklearn.metrics.cluster import contingency_matrix

    table = contingency_matrix(labels, topics, sparse=True)
    return float(table.max(axis=0).sum() / table.sum())
