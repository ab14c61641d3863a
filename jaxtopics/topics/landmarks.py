"""A rough map of the texts that a model has seen, which holds none of them. An update finds what is off that map."""

import numpy as np
from jaxtyping import Float
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from jaxtopics.features.documents import Features, unit_rows
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.assignment import Inferred
from jaxtopics.topics.reach import FEWEST
from jaxtopics.training.clusters import cluster_means

SAMPLE, OF_TOPIC = 8000, 1500  # rows that are mapped, at most: in all, and of one topic
ROWS = 8  # for each landmark. With more, a small subject that has no topic of its own is missed, and seems new later


def ward_labels(vectors: Features, clusters: int) -> np.ndarray:
    """Cluster by Ward's method. Distances come from one product, which is ten times as fast as SciPy's own way.

    Args:
        vectors: [rows, features]. Two or more unit vectors, dense or sparse.
        clusters: The most that there may be.

    Returns:
        [rows]. Each one's cluster, from 0.
    """
    cosines = vectors @ vectors.T
    distances = np.sqrt((2 - 2 * (cosines if isinstance(cosines, np.ndarray) else cosines.toarray())).clip(0))
    return hierarchy.fcluster(hierarchy.ward(squareform(distances, checks=False)), clusters, "maxclust") - 1


def _of_topic(directions: Float[np.ndarray, "rows width"]) -> Float[np.ndarray, "landmarks features"]:
    """Each cluster's centre is made of the rows that are nearest to it, and of enough to give none away."""
    labels = ward_labels(directions, directions.shape[0] // ROWS)
    likeness = directions @ unit_rows(cluster_means(directions, labels, labels.max() + 1)).T
    is_member = labels[:, None] == np.arange(likeness.shape[1])
    ranks = np.argsort(np.argsort(-likeness - 2 * is_member, axis=0, kind="stable"), axis=0)
    return unit_rows((is_member | (ranks < FEWEST)).T.astype(np.float32) @ directions)


def find_landmarks(featurizer: Featurizer, inferred: Inferred) -> Float[np.ndarray, "landmarks features"] | None:
    """Map a corpus, unclear rows and all.

    Args:
        featurizer: The model's.
        inferred: The corpus.

    Returns:
        [landmarks, features]. Means of ten texts or more, at length 1, among `Featurizer.directions`. None if there are
        too few; and for ProdLDA, or with `flag_unclear` off, where a model saves no such means.
    """
    if inferred.documents.embeddings is None or not featurizer.settings.flag_unclear:
        return None
    sample = np.random.default_rng(0).permutation(np.flatnonzero(inferred.documents.trained))[:SAMPLE]
    nearest = inferred.weights[sample].argmax(axis=1)
    nearest[np.bincount(nearest)[nearest] < FEWEST] = -1  # the small topics are mapped together
    by_topic = [sample[nearest == topic][:OF_TOPIC] for topic in np.unique(nearest)]
    parts = [_of_topic(featurizer.directions(inferred.documents, rows)) for rows in by_topic if len(rows) >= FEWEST]
    return np.vstack(parts).astype(np.float16) if parts else None
