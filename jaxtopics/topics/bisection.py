"""Find the two parts of a set of documents, and a rule that tells them apart in later texts too."""

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse

from jaxtopics.features.documents import Features, unit_rows
from jaxtopics.topics.topics import Split
from jaxtopics.training.clusters import Positions, k_means, nearest

DIMENSIONS = 50  # of word counts, as in latent semantic analysis: beyond the main ones they are mostly noise
STARTS, ROUNDS = 8, 30  # of k-means. One start often ends by cutting off a few outliers
LEAST_SPREAD = 0.2  # of a part, as a share of the gap between the two, so that no weight is all or nothing


def _rarities(features: Features) -> Float[np.ndarray, " features"]:
    """Each word's inverse document frequency. An embedding's dimensions all count alike."""
    if not sparse.issparse(features):
        return np.ones(features.shape[1])
    return 1 + np.log((1 + features.shape[0]) / (1 + (features > 0).sum(axis=0)))


def find_positions(features: Features) -> Positions:
    """Place some documents by how they differ from their own mean.

    Args:
        features: [documents, features]. From `Documents.unit_features`.

    Returns:
        [documents, dimensions]. Unit vectors.
    """
    if sparse.issparse(features):
        from sklearn.utils.extmath import randomized_svd

        tf_idf = unit_rows(features * _rarities(features)[None])
        features = tf_idf @ randomized_svd(tf_idf, min(DIMENSIONS, *tf_idf.shape), random_state=0)[2].T
    return unit_rows(features - features.mean(axis=0)).astype(np.float32)


def two_means(positions: Positions, random: np.random.Generator) -> Int[np.ndarray, " documents"]:
    """Cluster in two, by the best of several runs of k-means.

    Args:
        positions: [documents, dimensions].
        random: Picks the starts.

    Returns:
        [documents]. 0 or 1.
    """

    def run() -> tuple[float, np.ndarray]:
        centres = k_means(positions, random.choice(positions, 2, replace=False), ROUNDS)
        sides = nearest(positions, centres)
        return float(np.bincount(sides, minlength=2) @ (centres**2).sum(axis=1)), sides  # the variance explained

    return max((run() for _ in range(STARTS)), key=lambda found: found[0])[1]


def fit_split(base: int, features: Features, sides: Int[np.ndarray, " documents"]) -> Split:
    """Fit the plane halfway between two parts' means.

    Args:
        base: The base topic that they are of.
        features: [documents, features].
        sides: [documents]. 0 or 1, with some of each.

    Returns:
        The rule, scaled to give log-odds as if each part were a Gaussian along the line between them.
    """
    means = [features[sides == side].mean(axis=0, dtype=float) for side in (0, 1)]
    direction = (means[1] - means[0]) * _rarities(features) ** 2
    along, (low, high) = features @ direction, np.array(means) @ direction
    spread = max(np.std(along - np.where(sides, high, low)), LEAST_SPREAD * (high - low))
    scale = (high - low) / spread**2
    return Split(base, direction * scale, float((low + high) / 2 * scale))
