"""How well documents' main topics agree with labels that people gave them."""

from numpy.typing import ArrayLike


def nmi(labels: ArrayLike, topics: ArrayLike) -> float:
    """Mutual information, normalised by the mean of the two entropies."""
    from sklearn.metrics import normalized_mutual_info_score

    return float(normalized_mutual_info_score(labels, topics))


def purity(labels: ArrayLike, topics: ArrayLike) -> float:
    """The share of documents that have their topic's commonest label."""
    from sklearn.metrics.cluster import contingency_matrix

    table = contingency_matrix(labels, topics, sparse=True)
    return float(table.max(axis=0).sum() / table.sum())
