"""The differences that hold, in plain words."""

import unicodedata
from typing import NamedTuple

import numpy as np

from jaxtopics.comparing.comparison import Comparison
from jaxtopics.terminal import inert

PRINTED = 10  # findings
NAMED_LEVELS = 2  # in one sentence
STEADY = 0.7  # the correlation of a topic's differences with their levels' order, from which it rises or falls


class Finding(NamedTuple):
    """What one topic does across a column."""

    topic: int
    name: str
    sentence: str  # which follows the name


def percent(share: float) -> str:
    """Write a share for a reader.

    Args:
        share: From 0 to 1.

    Returns:
        Such as "34%", or "3.4%" under ten.
    """
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def _in_sentence(label: str) -> str:
    """A left-to-right mark keeps what follows a right-to-left label from being drawn before it."""
    return label + "\u200e" * any(unicodedata.bidirectional(sign) in ("R", "AL") for sign in label)


def _trend(comparison: Comparison, topic: int) -> str:
    """Blank unless the topic moves steadily along the numbers or periods, and one of those stands out."""
    levels, steps = comparison.levels, np.arange(comparison.levels.num_ordered)
    differences, sizes = np.nan_to_num(comparison.differences[topic, steps]), comparison.sizes[steps]
    if len(steps) < (2 if levels.is_time else 3) or not comparison.holds[topic, steps].any():
        return ""
    (spread, together), (_, variance) = np.cov(steps, differences, aweights=sizes)
    first, last = steps[(sizes >= np.median(sizes) / 4) | (len(steps) == 2)][[0, -1]]  # a period just begun is no end
    start, end = comparison.shares[topic, [first, last]]
    if abs(together) < STEADY * np.sqrt(spread * variance) or together * (end - start) <= 0:
        return ""
    if levels.is_time:
        verb = "grew" if end > start else "shrank"
        return f"{verb} from {percent(start)} in {levels.names[first]} to {percent(end)} in {levels.names[last]}"
    ends = f"from {percent(start)} at {levels.names[first]} to {percent(end)} at {levels.names[last]}"
    return f"{'rises' if end > start else 'falls'} with {_in_sentence(levels.column)}, {ends}"


def _contrast(comparison: Comparison, topic: int) -> str:
    """The levels at which the topic is commoner; or if there are none, those at which it is rarer."""
    differences, holds = comparison.differences[topic], comparison.holds[topic]
    is_commoner = (holds & (differences > 0)).any()
    standing_out = np.flatnonzero(holds & ((differences > 0) == is_commoner))
    named = standing_out[np.argsort(-np.abs(differences[standing_out]), kind="stable")][:NAMED_LEVELS]
    levels = [
        f"{_in_sentence(comparison.levels.names[level])} ({percent(comparison.shares[topic, level])})"
        for level in named
    ]
    rest = np.delete(np.arange(len(holds)), standing_out)
    more = f" and {unnamed} other{'s' * (unnamed > 1)}" if (unnamed := len(standing_out) - len(named)) else ""
    listed = (", " if more else " and ").join(levels) + more
    others = _in_sentence(comparison.levels.names[rest[0]]) if len(rest) == 1 else "the rest"
    share = comparison.documents[topic, rest].sum() / max(1, comparison.sizes[rest].sum())
    sentence = f"is {'commoner' if is_commoner else 'rarer'} for {listed} than for {others} ({percent(share)})"
    return sentence + f", by {100 * abs(differences[named[0]]):.1f} points once adjusted" * bool(
        comparison.adjusted_for
    )


def list_findings(comparison: Comparison) -> list[Finding]:
    """Say what differs.

    Args:
        comparison: Of one column.

    Returns:
        One for each topic with a difference that holds; first those that account for the most rows.
    """
    moved = np.where(comparison.holds, np.abs(comparison.differences) * comparison.sizes, 0).sum(axis=1)
    return [
        Finding(
            comparison.numbers[topic],
            comparison.names[topic],
            f"{_trend(comparison, topic) or _contrast(comparison, topic)}.",
        )
        for topic in np.argsort(-moved, kind="stable")[: np.count_nonzero(moved)]
    ]


def summary(comparison: Comparison, findings: list[Finding]) -> str:
    """Say what was compared.

    Args:
        comparison: Of one column.
        findings: From `list_findings`.

    Returns:
        A few sentences.
    """
    levels, topics = comparison.levels, len(comparison.numbers)
    fixed = f", with {' and '.join(comparison.adjusted_for)} held fixed" * bool(comparison.adjusted_for)
    rows, number = comparison.sizes.sum(), len(levels.names)
    compared = f"{rows:,} rows at {number} level{'s' * (number > 1)} of {levels.column}{fixed}."
    if (
        comparison.unclear is not None
        and comparison.documents.sum() + comparison.unclear.sum() > comparison.sizes.sum()
    ):
        compared += " A row may have several topics, so the shares add up to more than 100%."
    if not findings:
        return f"{compared} No topic differs by more than chance."
    return f"{compared} {len(findings)} of {topics} topics differ{'s' * (len(findings) == 1)} by more than chance."


def print_findings(findings: list[Finding], table: str) -> None:
    """Print the first few.

    Args:
        findings: From `list_findings`.
        table: Where the user can find the rest.
    """
    for topic, name, sentence in findings[:PRINTED]:
        print(inert(f"{topic:>5}  “{name}” {sentence}"))
    if len(findings) > PRINTED:
        print(inert(f"{len(findings) - PRINTED} more topic(s) differ: see {table}."))
