"""Turn the rows that were matched to themes into linear rules, which judge fitted texts and new ones alike."""

import numpy as np
from jaxtyping import Bool, Float, Int

from jaxtopics.features.documents import Features, unit_rows
from jaxtopics.topics.additions import SHARPNESS
from jaxtopics.topics.reach import FEWEST
from jaxtopics.topics.themes import NEVER, Linear
from jaxtopics.training.clusters import cluster_means

TEMPERATURE = 8.0  # on the discriminants, whose own odds are far too sure. Weights are then like the networks'
SHRINKAGE = 1.0  # added to the covariance, in units of its mean variance, since few rows estimate it
LOWEST_FLOOR, UNRAISED_FLOOR = 0.25, 0.45  # on the cosine to a small theme, and to one that no text has yet raised
WITH_CENTRE = 3  # rows, from which a small theme lies half way from its name to the texts around them


def discriminants(features: Features, labels: Int[np.ndarray, " rows"], classes: int) -> Linear:
    """Linear discriminant analysis. Counts of words have too many dimensions for it, and are compared by cosine.

    Args:
        features: [rows, features]. Unit vectors.
        labels: [rows]. Each one's class.
        classes: How many there are.

    Returns:
        A score for each class. One of under `FEWEST` rows never wins, since its mean would give those away.
    """
    means, is_kept = cluster_means(features, labels, classes), np.bincount(labels, minlength=classes) >= FEWEST
    if isinstance(features, np.ndarray):
        residuals = features - means[labels]
        covariance = (residuals.T @ residuals).astype(float) / len(residuals)
        ridge = SHRINKAGE * max(np.trace(covariance), 1e-2) / len(covariance)
        directions = np.linalg.solve(covariance + ridge * np.eye(len(covariance)), means.T).T / TEMPERATURE
        biases = -(directions * means).sum(axis=1) / 2
    else:
        directions, biases = SHARPNESS * unit_rows(means), np.zeros(classes)
    return Linear((directions * is_kept[:, None]).astype(np.float32), np.where(is_kept, biases, NEVER))


def _floor(cosines: Float[np.ndarray, " rows"], is_member: Bool[np.ndarray, " rows"]) -> float:
    """The cosine that best parts a theme's rows from the others, by F1."""
    order = np.argsort(-cosines, kind="stable")
    ranked, members = np.append(cosines[order], -1), np.count_nonzero(is_member)
    if not members:
        return max(UNRAISED_FLOOR, ranked[0] + 0.01)
    last = np.argmax(np.cumsum(is_member[order]) / (np.arange(1, len(order) + 1) + members))
    return max(LOWEST_FLOOR, (ranked[last] + ranked[last + 1]) / 2)


def name_rules(
    features: Float[np.ndarray, "rows width"],
    labels: Int[np.ndarray, " rows"],
    meanings: Float[np.ndarray, "themes width"],
) -> Linear:
    """Give each theme that is too small for a discriminant a least cosine to its name.

    Args:
        features: [rows, width]. Unit vectors.
        labels: [rows]. Each one's theme; any other value for none.
        meanings: [themes, width]. From `embed_themes`.

    Returns:
        A score for each theme, which is above 0 for the rows that are near enough; never so for a larger theme.
    """
    directions, biases = np.zeros_like(meanings), np.full(len(meanings), NEVER)
    for theme, direction in enumerate(meanings):
        is_member = labels == theme
        if is_member.sum() >= FEWEST:
            continue
        if is_member.sum() >= WITH_CENTRE and len(features) >= FEWEST:
            nearest = np.argsort(-(features @ direction) - 2 * is_member, kind="stable")[:FEWEST]
            direction = unit_rows(direction + unit_rows(features[nearest].sum(axis=0)[None]))[0]
        directions[theme], biases[theme] = SHARPNESS * direction, -SHARPNESS * _floor(features @ direction, is_member)
    return Linear(directions, biases)
