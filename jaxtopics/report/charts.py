"""The numbers behind the page's map, curve and table of groups."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float

WIDTH, HEIGHT = 640, 480  # of the map
LARGEST_RADIUS = 70.0  # so that a few large topics still leave room to lie apart


class Map(NamedTuple):
    """A circle for each topic, in the map's pixels."""

    centres: Float[np.ndarray, "topics 2"]
    radii: Float[np.ndarray, " topics"]


def topic_map(weights: Float[np.ndarray, "documents topics"], shares: Float[np.ndarray, " topics"]) -> Map:
    """Lay out circles that lie close where topics rise and fall together over documents.

    Args:
        weights: [documents, topics].
        shares: [topics]. They set the areas.

    Returns:
        Circles that do not overlap.
    """
    if len(shares) == 1:
        return Map(np.array([[WIDTH / 2, HEIGHT / 2]]), np.array([LARGEST_RADIUS]))
    logits = np.log(weights[:: max(1, len(weights) // 20_000)].clip(1e-9)).astype(float)
    logits -= logits.mean(axis=1, keepdims=True)
    logits -= logits.mean(axis=0)
    logits /= np.linalg.norm(logits, axis=0).clip(1e-12)
    values, vectors = np.linalg.eigh(logits.T @ logits)
    centres = vectors[:, -2:][:, ::-1] * np.sqrt(values[-2:][::-1].clip(0))
    centres += np.random.default_rng(0).normal(0, 1e-3, centres.shape)
    radii = np.sqrt(shares * 0.22 * WIDTH * HEIGHT / np.pi).clip(min(11, 160 / np.sqrt(len(shares))), LARGEST_RADIUS)
    size = np.array([WIDTH, HEIGHT])
    centres = (0.1 + 0.8 * (centres - centres.min(axis=0)) / np.ptp(centres, axis=0)) * size
    for _ in range(min(200, 20_000 // len(shares))):  # push overlapping circles apart
        offsets = centres[:, None] - centres[None]
        distances = np.linalg.norm(offsets, axis=2).clip(1e-6)
        overlaps = (radii[:, None] + radii[None] + 4 - distances).clip(0)
        centres += 0.3 * np.sum(offsets * (overlaps / distances)[..., None], axis=1)
        centres = centres.clip(radii[:, None] + 2, size - radii[:, None] - 2)
    return Map(centres, radii)


def curve_points(curve: list[dict]) -> list[dict]:
    """Place the curve that chose the number of topics.

    Args:
        curve: Each candidate's `num_topics` and `score`.

    Returns:
        The same points with `x` and `y` from 0 to 1: the number on a log scale, and its score.
    """
    sizes, scores = (np.log([point["num_topics"] for point in curve]), np.array([point["score"] for point in curve]))
    xs, ys = (sizes - sizes[0]) / max(np.ptp(sizes), 1e-9), scores / max(scores.max(), 1e-9)
    return [point | {"x": x, "y": y} for point, x, y in zip(curve, xs, ys, strict=True)]
