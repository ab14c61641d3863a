"""The numbers behind the page's map, curve and table of groups."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float, Int

WIDTH, HEIGHT = 640, 480  # of the map
LARGEST_RADIUS = 70.0  # so that a few large topics still leave room to lie apart
MAX_GROUPS = 24  # columns of the table: two years of months
_DATE = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})")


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


class Groups(NamedTuple):
    """The table of shares by a column's values."""

    names: list[str]
    sizes: Int[np.ndarray, " groups"]
    shares: Float[np.ndarray, "topics groups"]  # each column sums to 1


def _places(values: Collection[str]) -> dict[str, Any]:
    """A key to sort by, for those values that are numbers or dates, if most are."""
    numbers = {value: float(value) for value in values if re.fullmatch(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?", value)}
    iso = {value: value for value in values if re.match(r"\d{4}[-/]\d\d", value)}
    parts = {value: [*map(int, found.groups())] for value in values if (found := _DATE.match(value))}
    # Day and month can be told apart only if one of them passes 12 somewhere.
    days = [side for side in (0, 1) if any(date[side] > 12 for date in parts.values())]
    dates = {
        value: (date[2], date[1 - day], date[day]) for value, date in parts.items() for day in days if len(days) == 1
    }
    kinds: list[dict[str, Any]] = [numbers, iso, dates]
    return next((kind for kind in kinds if 2 * len(kind) > len(values)), {})


def _group_names(values: list[str]) -> dict[str, str]:
    """Each value's group, in the order shown. Many numbers become ranges; the rarest of many labels, "(others)"."""
    uses = Counter(value for value in values if value)
    places = _places(uses)
    ordered = np.array(sorted(places, key=places.__getitem__), object)
    ranges = np.array_split(ordered, max(1, len(ordered) if len(ordered) <= MAX_GROUPS else 12))
    groups = {value: f"{run[0]}–{run[-1]}" if len(run) > 1 else value for run in ranges for value in run}
    labels = [value for value, _ in uses.most_common() if value not in places]
    groups |= {value: value for value in sorted(labels[:MAX_GROUPS])} | dict.fromkeys(labels[MAX_GROUPS:], "(others)")
    return groups | ({"": "(blank)"} if "" in values else {})


def group_shares(values: np.ndarray, labels: Int[np.ndarray, " documents"], topics: int) -> Groups:
    """Break the topics' shares down by a column.

    Args:
        values: [documents]. Each one's cell in it.
        labels: [documents]. Each one's topic.
        topics: How many there are.

    Returns:
        The groups in the order shown, with their sizes and shares.
    """
    cells = [value.strip() for value in values]
    groups = _group_names(cells)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(groups.values()))}
    counts = np.zeros((topics, len(numbers)), int)
    np.add.at(counts, (labels, np.array([numbers[groups[cell]] for cell in cells])), 1)
    return Groups(list(numbers), counts.sum(axis=0), counts / counts.sum(axis=0))
