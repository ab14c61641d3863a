"""Cluster documents by position. Each seed's clusters anchor its topics."""

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.cluster import hierarchy
from sklearn.preprocessing import normalize

TREE_DOCUMENTS = 3000  # Ward's method is quadratic, so it sees a sample
LLOYD_DOCUMENTS = 50_000
Positions = Float[np.ndarray, "documents dimensions"]


def membership(labels: Int[np.ndarray, " documents"], clusters: int) -> sparse.csr_array:
    """[clusters, documents], with a 1 for each document."""
    entries = np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))
    return sparse.csr_array(entries, (clusters, len(labels)))


def nearest(positions: Positions, centres: Float[np.ndarray, "clusters dimensions"]) -> Int[np.ndarray, " documents"]:
    offsets = (centres**2).sum(axis=1) / 2
    blocks = np.split(positions, range(8192, len(positions), 8192))
    return np.concatenate([(block @ centres.T - offsets).argmax(axis=1) for block in blocks]).astype(np.int32)


def _means(positions: Positions, labels: np.ndarray, clusters: int) -> np.ndarray:
    return normalize(membership(labels, clusters), "l1") @ positions


def k_means(positions: Positions, centres: np.ndarray, rounds: int) -> Float[np.ndarray, "clusters dimensions"]:
    """Lloyd's rounds. scikit-learn's sums in the order that its threads finish, so its runs do not repeat."""
    labels = None
    for _ in range(rounds):
        before, labels = labels, nearest(positions, centres)
        if before is not None and np.array_equal(before, labels):
            break
        used = np.bincount(labels, minlength=len(centres))[:, None] > 0
        centres = np.where(used, _means(positions, labels, len(centres)), centres)
    return centres


class Clustering:
    """One seed's Ward tree over a random sample. Cutting it gives a start that k-means then polishes."""

    def __init__(self, positions: Positions, seed: int, least: int) -> None:
        """`least` is the largest number of clusters that will be asked for."""
        self.positions = positions
        self.order = np.random.default_rng(seed).permutation(len(positions))
        # Even a small corpus is sampled, or every seed would start alike and stability would say nothing.
        size = max(min(TREE_DOCUMENTS, int(0.8 * len(positions))), 4 * least)
        self.sample = positions[self.order[:size]]
        self.tree = hierarchy.ward(self.sample)

    def labels(self, clusters: int, rounds: int = 30) -> Int[np.ndarray, " documents"]:
        steps = np.arange(len(self.tree), dtype=float)  # cut by step, as heights can tie
        cut = hierarchy.fcluster(self.tree, len(self.sample) - clusters - 0.5, "monocrit", monocrit=steps) - 1
        centres = k_means(self.positions[self.order[:LLOYD_DOCUMENTS]], _means(self.sample, cut, clusters), rounds)
        return nearest(self.positions, centres)
