"""Find the clusters of new texts that are unlike anything that a model has seen.

A text's gain is its cosine to the rest of its own cluster, less that to the nearest landmark of the earlier texts. A
cluster is new if its mean gain is more than chance gives to so few texts.
"""

import numpy as np
from jaxtyping import Float, Int
from scipy.cluster import hierarchy

from jaxtopics.features.documents import Features, unit_rows
from jaxtopics.topics.consensus import NONE
from jaxtopics.topics.landmarks import ward_labels
from jaxtopics.topics.reach import FEWEST
from jaxtopics.training.clusters import cluster_means
from jaxtopics.training.number import natural_clusters

# These were chosen on development data, with other labelled corpora in view.
FINER = 1.5  # times as many clusters as a fit would choose, since that would join a new subject to a like old one
CHANCE = 0.42  # the mean gain that chance may give n texts is this over the root of n
FEWEST_TEXTS = 5  # in a new cluster
# A small burst fills no cluster, so the strangest texts are clustered again. Being picked, they must gain more.
STRANGEST, LEAST_STRANGEST, BURST_TEXTS, BURST_GAIN = 0.05, 40, 15, 0.15
ONE_SUBJECT = 0.7  # the cosine of two new clusters, about the mean of all texts, from which they are one topic
WITHOUT_LANDMARKS = 0.5  # of its cosine to the old centres, that a cluster must gain, as a part of any topic is tighter


def _new_clusters(
    directions: Features, known: Float[np.ndarray, " rows"], clusters: Int[np.ndarray, " rows"], bar: float, seen: float
) -> list[np.ndarray]:
    """Each one's rows. `seen` is how many earlier texts there were for each of these, up to 1."""
    sizes = np.bincount(clusters)
    sums = cluster_means(directions, clusters, len(sizes)) * sizes[:, None]
    squares = np.vecdot(sums, sums)[clusters]
    products = (directions @ sums.T)[np.arange(len(clusters)), clusters]  # of each row x with its cluster's sum s
    own = (products - 1) / np.sqrt((squares - 2 * products + 1).clip(1e-6))  # x.(s - x) / |s - x|
    gains = np.bincount(clusters, own - known) / sizes.clip(1)
    is_new = (sizes >= FEWEST_TEXTS) & (gains >= bar + CHANCE / np.sqrt(seen * sizes.clip(1)))
    return [np.flatnonzero(clusters == cluster) for cluster in np.flatnonzero(is_new)]


def find_new_centres(
    directions: Features, inputs: Features, known: Float[np.ndarray, " rows"], earlier_texts: int, seed: int
) -> Float[np.ndarray, "new features"]:
    """Look for new subjects.

    Args:
        directions: [rows, features]. Distinct texts, from `Featurizer.directions`.
        inputs: [rows, features]. Their embeddings or counts, to cluster by.
        known: [rows]. Each one's cosine to what is nearest among the earlier texts.
        earlier_texts: How many those were.
        seed: For the clustering.

    Returns:
        [new, features]. A unit vector for each subject, which is the mean of `FEWEST` texts or more.
    """
    seen = min(1, earlier_texts / len(known))
    neighbourhood, clusters = natural_clusters(inputs, seed, FINER)
    found = _new_clusters(directions, known, clusters, 0, seen)
    others = np.setdiff1d(np.arange(len(known)), np.concatenate([[NONE], *found]))
    if len(others) >= FEWEST:
        strangeness = ((directions * neighbourhood.mean(directions)).sum(axis=1) - known)[others]
        rows = others[np.argsort(-strangeness, kind="stable")[: max(LEAST_STRANGEST, int(STRANGEST * len(known)))]]
        bursts = ward_labels(directions[rows], max(2, len(rows) // BURST_TEXTS))
        found += [rows[places] for places in _new_clusters(directions[rows], known[rows], bursts, BURST_GAIN, seen)]
    if len(found) > 1:
        offsets = np.array([directions[rows].mean(axis=0) for rows in found]) - directions.mean(axis=0)
        subjects = hierarchy.fcluster(hierarchy.linkage(offsets, "average", "cosine"), 1 - ONE_SUBJECT, "distance")
        found = [np.concatenate([found[place] for place in np.flatnonzero(subjects == each)]) for each in set(subjects)]

    def centre(rows: np.ndarray) -> np.ndarray:
        likeness = directions @ directions[rows].mean(axis=0)
        likeness[rows] = np.inf
        return directions[np.argsort(-likeness, kind="stable")[: max(FEWEST, len(rows))]].mean(axis=0)

    return unit_rows(np.array(list(map(centre, found)), np.float32).reshape(len(found), directions.shape[1]))
