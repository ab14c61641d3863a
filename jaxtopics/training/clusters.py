"""Cluster documents by position. Each seed's clusters anchor its topics."""

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.cluster import hierarchy

TREE_DOCUMENTS = 3000  # Ward's method is quadratic, so it sees a sample
LLOYD_DOCUMENTS = 50_000  # k-means sees a sample too, so that its time stops growing with the corpus
BLOCK = 8192  # documents compared with the centres at once, which bounds the memory
Positions = Float[np.ndarray, "documents dimensions"]


def nearest(positions: Positions, centres: Float[np.ndarray, "clusters dimensions"]) -> Int[np.ndarray, " documents"]:
    """Assign each document to the closest centre, by Euclidean distance.

    Args:
        positions: [documents, dimensions].
        centres: [clusters, dimensions].

    Returns:
        [documents]. A row of `centres` for each; the first, in a tie.
    """
    offsets = (centres**2).sum(axis=1) / 2  # the least |x - c|^2 is the greatest x.c - |c|^2 / 2
    blocks = np.split(positions, range(BLOCK, len(positions), BLOCK))
    return np.concatenate([(block @ centres.T - offsets).argmax(axis=1) for block in blocks]).astype(np.int32)


def cluster_means(
    vectors: np.ndarray | sparse.csr_array, labels: Int[np.ndarray, " documents"], clusters: int
) -> Float[np.ndarray, "clusters dimensions"]:
    """Average each cluster's documents.

    Args:
        vectors: [documents, dimensions], dense or sparse.
        labels: [documents]. Each one's cluster.
        clusters: How many there are.

    Returns:
        [clusters, dimensions]. Zeros for an empty cluster.
    """
    shares = (1 / np.bincount(labels)[labels]).astype(np.float32)
    means = sparse.csc_array((shares, labels, np.arange(len(labels) + 1)), (clusters, len(labels))) @ vectors
    return means if isinstance(means, np.ndarray) else means.toarray()


def k_means(positions: Positions, centres: np.ndarray, rounds: int) -> Float[np.ndarray, "clusters dimensions"]:
    """Lloyd's rounds. scikit-learn's sums in the order that its threads finish, so its runs do not repeat.

    Args:
        positions: [documents, dimensions].
        centres: [clusters, dimensions]. Where to start.
        rounds: The most to run. They stop once no document changes cluster.

    Returns:
        [clusters, dimensions]. The centres. One with no documents stays where it was.
    """
    labels = None
    for _ in range(rounds):
        before, labels = labels, nearest(positions, centres)
        if before is not None and np.array_equal(before, labels):
            break
        used = np.bincount(labels, minlength=len(centres))[:, None] > 0
        centres = np.where(used, cluster_means(positions, labels, len(centres)), centres)
    return centres


class Clustering:
    """One seed's Ward tree over a random sample. Cutting it gives a start that k-means then polishes.

    Args:
        positions: [documents, dimensions].
        seed: Chooses the sample.
        most_clusters: The most that will be asked for. The sample has four documents for each, if the corpus does.
    """

    def __init__(self, positions: Positions, seed: int, most_clusters: int) -> None:
        self.positions = positions
        order = np.random.default_rng(seed).permutation(len(positions))
        # Even a small corpus is sampled, or every seed would start alike and stability would say nothing.
        size = max(min(TREE_DOCUMENTS, int(0.8 * len(positions))), 4 * most_clusters)
        self.sample, self.polished_on = positions[order[:size]], positions[order[:LLOYD_DOCUMENTS]]
        self.tree = hierarchy.ward(self.sample)

    def centres(self, clusters: int, rounds: int = 30) -> Float[np.ndarray, "clusters dimensions"]:
        """Cut the tree, and polish the cut.

        Args:
            clusters: How many to cut it into.
            rounds: The most rounds of k-means.

        Returns:
            [clusters, dimensions]. Their centres.
        """
        steps = np.arange(len(self.tree), dtype=float)  # cut by step, as heights can tie
        cut = hierarchy.fcluster(self.tree, len(self.sample) - clusters - 0.5, "monocrit", monocrit=steps) - 1
        return k_means(self.polished_on, cluster_means(self.sample, cut, clusters), rounds)

    def labels(self, clusters: int) -> Int[np.ndarray, " documents"]:
        """Cluster every document.

        Args:
            clusters: How many there are to be.

        Returns:
            [documents]. Each one's cluster, from 0.
        """
        return nearest(self.positions, self.centres(clusters))
