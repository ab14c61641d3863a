"""The numbers behind the charts, which the pages draw in HTML and a notebook with Matplotlib."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from jaxtopics.comparing.comparison import Comparison
from jaxtopics.comparing.statistics import share_interval

STEPS = 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25  # between an axis's ticks
MOST_STEPS = 4


class Bar(NamedTuple):
    """A share, with its 95% interval."""

    label: str
    documents: int
    share: float
    low: float
    high: float
    stands_out: bool = False


class Chart(NamedTuple):
    """Bars that lie on their sides, so that a long name has room."""

    subject: str  # what each bar is, which labels that axis
    measure: str  # and the other's label
    bars: list[Bar]

    @property
    def ticks(self) -> list[float]:
        """Round shares, from 0 to past the highest interval."""
        highest = max(bar.high for bar in self.bars)
        step = next(step for step in STEPS if highest <= MOST_STEPS * step)
        return [step * place for place in range(1 + int(np.ceil(highest / step)))]


def share_chart(subject: str, records: Sequence[dict[str, Any]], total: int) -> Chart:
    """Chart some topics or groups.

    Args:
        subject: "Topic" or "Group".
        records: Each has `name` and `documents`.
        total: The rows that shares are of.

    Returns:
        A bar for each, in order.
    """
    sizes = np.array([record["documents"] for record in records])
    figures = zip(sizes.tolist(), sizes / total, *share_interval(sizes, total), strict=True)
    bars = [Bar(record["name"], *own) for record, own in zip(records, figures, strict=True)]
    return Chart(subject, f"Share of {total:,} rows, with its 95% interval", bars)


def level_chart(comparison: Comparison, topic: int) -> Chart:
    """Chart one topic across a column.

    Args:
        comparison: Of that column.
        topic: The topic's number.

    Returns:
        A bar for each level, in order.
    """
    place, levels = comparison.numbers.index(topic), comparison.levels
    figures = comparison.documents, comparison.shares, *comparison.intervals, comparison.holds
    bars = [Bar(*own) for own in zip(levels.names, *(figure[place].tolist() for figure in figures), strict=True)]
    return Chart(levels.column, "Share of those rows, with its 95% interval", bars)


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
