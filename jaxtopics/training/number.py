"""Choose the number of topics: the one at which the documents' clusters stand furthest apart.

Three measures are multiplied, since each alone has a bias. The margin favours two halves, the silhouette of smoothed
positions favours crumbs, and modularity is nearly flat, but low at both ends. In a small corpus, where a few texts
that are worded alike stand apart by chance, small topics count for less.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from jaxtopics import cores
from jaxtopics.features.documents import Features
from jaxtopics.training.clusters import Clustering, cluster_means, nearest
from jaxtopics.training.neighbours import Neighbourhood, unit_vectors

SAMPLE = 10_000  # documents that are clustered: 20 for each of the most topics, at a cost that stops growing
SCORED = 3000  # of those, whose margins are averaged. Each run takes others
MOST, DOCUMENTS_PER_TOPIC = 500, 8  # with fewer documents, a topic has no words in common
AMPLE = 30  # documents for each topic. With fewer, the score shrinks by the root of their share of this
STEP = 1.15  # between one candidate and the next
COARSE = 3  # every so many candidates are scored first
PROMISING = 0.65  # of the best among those. The others are scored only next to one that reaches this
RUNS = 2  # clusterings of each size
ROUNDS = 3  # of k-means, which moves few documents after that
NEAR_BEST = 0.8  # of the best score. The curve's top is flat and noisy, so the choice is the middle of all above this
# Many corpora fall clearly into halves, which tells a reader little. If they have themes of their own, those count.
FINER, FINER_SCORE = 8, 0.2  # the fewest topics that then count, and the share of the halves' score that they need


class Point(NamedTuple):
    """How well some number of clusters suits the documents."""

    num_topics: int
    margin: float  # a document's mean cosine to its own cluster's documents, less that to the next nearest's
    silhouette: float  # Rousseeuw's, by cosine, of the smoothed positions
    modularity: float  # Newman's, of the graph of nearest neighbours
    score: float


def own_and_next(
    vectors: Features, labels: Int[np.ndarray, " documents"], clusters: int, rows: Int[np.ndarray, " scored"]
) -> tuple[Float[np.ndarray, " scored"], Float[np.ndarray, " scored"]]:
    """Compare some documents with whole clusters. A mean cosine is the product with a mean vector.

    Args:
        vectors: [documents, features]. Unit vectors.
        labels: [documents]. Each one's cluster.
        clusters: How many there are.
        rows: [scored]. The documents to compare.

    Returns:
        Each one's mean cosine to the rest of its own cluster, and to the nearest other cluster. The two are equal for
        a document that is alone, or has no other cluster to be in.
    """
    sizes, scored = np.bincount(labels, minlength=clusters), vectors[rows]
    cosines = scored @ cluster_means(vectors, labels, clusters).T
    own_cells = np.arange(len(cosines)), labels[rows]
    own_sizes = sizes[labels[rows]]
    own = (cosines[own_cells] * own_sizes - (scored * scored).sum(axis=1)) / (own_sizes - 1).clip(1)
    cosines[own_cells], cosines[:, sizes == 0] = -np.inf, -np.inf
    other = cosines.max(axis=1)
    return own, np.where((own_sizes > 1) & np.isfinite(other), other, own)


def _middle_of_peak(curve: list[Point]) -> int:
    """The mean of the candidates around the best, each weighted by how far it rises above `NEAR_BEST`."""
    scores = np.array([point.score for point in curve])
    heights = scores - NEAR_BEST * scores.max()
    if heights.max() <= 0:
        return curve[0].num_topics
    peak_of = np.cumsum(heights <= 0)  # a dip parts two peaks, whose mean would be neither
    weights = heights.clip(0) * (peak_of == peak_of[scores.argmax()])
    return round(np.average([point.num_topics for point in curve], weights=weights))


def choose_number(
    neighbourhood: Neighbourhood, features: Features, most: int, seed: int
) -> tuple[int, list[dict[str, float]]]:
    """Score candidate numbers on the clusters that would anchor their topics.

    Args:
        neighbourhood: Of the documents.
        features: [documents, features]. The embeddings or counts that it was made from.
        most: The largest candidate; at least 2.
        seed: For the sample and the clusterings.

    Returns:
        The number, and the curve: the fields of a `Point` for each candidate that was scored.
    """
    random = np.random.default_rng(seed)
    sample = random.permutation(len(neighbourhood.positions))[:SAMPLE]
    positions, vectors = neighbourhood.positions[sample], unit_vectors(features[sample])
    width = neighbourhood.neighbours.shape[1]  # one link of each document stands for all. Its first is to itself
    linked = neighbourhood.positions[neighbourhood.neighbours[sample, random.integers(width > 1, width, len(sample))]]

    def measure_run(run: int, topics: int) -> tuple[float, float, float]:
        centres, scored = trees[run].centres(topics, ROUNDS), np.roll(np.arange(len(sample)), -run * SCORED)[:SCORED]
        labels = nearest(positions, centres)
        own, other = own_and_next(vectors, labels, topics, scored)
        margin = np.mean(own - other)
        own, other = own_and_next(positions, labels, topics, scored)
        silhouette = np.mean((own - other) / (1 - np.minimum(own, other)).clip(1e-4))
        by_chance = np.sum((np.bincount(labels) / len(labels)) ** 2)
        return margin, silhouette, np.mean(nearest(linked, centres) == labels) - by_chance

    def measure(topics: int) -> Point:
        runs = [measure_run(run, topics) for run in range(RUNS)]
        margin, silhouette, modularity = np.mean(runs, axis=0).clip(0).tolist()
        support = min(1, len(neighbourhood.positions) / topics / AMPLE) ** 0.5
        return Point(topics, margin, silhouette, modularity, score=margin * silhouette * modularity * support)

    def refined(coarse: list[Point]) -> list[Point]:
        enough = PROMISING * max(point.score for point in coarse)
        gaps = [(low, high) for low, high in pairwise(coarse) if max(low.score, high.score) >= enough]
        between = [topics for topics in grid for low, high in gaps if low.num_topics < topics < high.num_topics]
        return sorted(coarse + cores.in_threads(measure, between))

    grid = np.unique(np.geomspace(2, most, 2 + int(np.log(most / 2) / np.log(STEP))).round()).astype(int).tolist()
    with cores.serial_blas():
        trees = cores.in_threads(lambda run: Clustering(positions, seed + run, most), range(RUNS))
        coarse = cores.in_threads(measure, [*grid[:-1:COARSE], grid[-1]])
        curve = refined(coarse)
        finer = [point for point in coarse if point.num_topics >= FINER]
        has_halves = _middle_of_peak(curve) == 2 and len(neighbourhood.positions) >= FINER * AMPLE
        if has_halves and any(point.score >= FINER_SCORE * curve[0].score for point in finer):
            curve = refined(finer)
    return _middle_of_peak(curve), [point._asdict() for point in curve]


def natural_clusters(
    features: Features, seed: int, finer: float = 1.0
) -> tuple[Neighbourhood, Int[np.ndarray, " documents"]]:
    """Cluster documents as a fit with no flags would, to anchor its topics.

    Args:
        features: [documents, features]. The embeddings or counts of two or more.
        seed: For the samples.
        finer: Multiplies the number of clusters.

    Returns:
        The documents' neighbourhood, and each one's cluster.
    """
    neighbourhood, documents = Neighbourhood.of(features), features.shape[0]
    clusters, _ = choose_number(neighbourhood, features, int(np.clip(documents // DOCUMENTS_PER_TOPIC, 2, MOST)), seed)
    clusters = min(documents, int(finer * clusters))
    with cores.serial_blas():
        return neighbourhood, Clustering(neighbourhood.positions, seed, clusters).labels(clusters)
