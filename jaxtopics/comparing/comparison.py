"""Each topic's share at each level of a column."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import sparse

from jaxtopics.comparing import statistics
from jaxtopics.comparing.levels import TO_HOLD_FIXED, TO_SHOW, Detail, Levels, check_parting, find_levels
from jaxtopics.errors import require
from jaxtopics.io.readers.columns import find_column, find_columns
from jaxtopics.settings import Grouping

HEADER = "topic", "name", "level", "documents", "share", "low", "high", "difference", "q_value"
EARLIER, NOW = "the earlier texts", "the new texts"
HOLDS = 0.05  # the q-value under which a difference is reported
MOST_CELLS = 50_000_000  # combinations of the columns held fixed, times topics and levels: 2 GB to work in


class Coding(NamedTuple):
    """Which topics the rows of a table have."""

    numbers: list[int]
    names: list[str]
    members: sparse.csr_array  # [rows, topics]. 1 where a row has a topic
    is_counted: Bool[np.ndarray, " rows"]  # the assigned and the unclear, which shares are of


class Comparison(NamedTuple):
    """Every topic at every level of one column."""

    numbers: list[int]
    names: list[str]
    levels: Levels
    adjusted_for: list[str]
    sizes: Int[np.ndarray, " levels"]
    unclear: Int[np.ndarray, " levels"] | None  # the rows that have no topic, if that is known
    documents: Int[np.ndarray, "topics levels"]
    differences: Float[np.ndarray, "topics levels"]  # the level's share less the others', adjusted
    q_values: Float[np.ndarray, "topics levels"]

    @property
    def shares(self) -> Float[np.ndarray, "topics levels"]:
        """Of each level's rows. They are not adjusted."""
        return self.documents / self.sizes

    @property
    def intervals(self) -> tuple[Float[np.ndarray, "topics levels"], Float[np.ndarray, "topics levels"]]:
        """The low and the high ends, for `shares`."""
        return statistics.share_interval(self.documents, self.sizes)

    @property
    def holds(self) -> Bool[np.ndarray, "topics levels"]:
        """Which differences are too large to put down to chance."""
        return self.q_values < HOLDS

    def rows(self) -> Iterator[list]:
        """The table under `HEADER`, with a row for each topic at each level."""
        figures = self.documents, self.shares, *self.intervals, self.differences, self.q_values
        for place, (number, name) in enumerate(zip(self.numbers, self.names, strict=True)):
            for cells in zip(self.levels.names, *(figure[place].tolist() for figure in figures), strict=True):
                yield [number, name, *cells]


def compare(
    coding: Coding, columns: Mapping[str, Sequence[str]], by: str, adjust: Sequence[str], grouping: Grouping
) -> Comparison:
    """Compare the topics between the levels of a column.

    Args:
        coding: The rows' topics.
        columns: Their cells.
        by: One of those columns.
        adjust: Others, to hold fixed.
        grouping: What the user says of dates. Its period is for `by` alone.

    Returns:
        The comparison. If the column has one level, nothing is tested.
    """
    require(by not in adjust, f"{by!r} cannot be both compared and held fixed. Take it out of --adjust.")
    require(coding.is_counted.any(), "No row has a text that says anything, so there is nothing to compare.")

    def levels_of(column: str, grouping: Grouping, detail: Detail) -> Levels:
        return find_levels(column, columns[column], grouping, detail, coding.is_counted)

    levels, members = levels_of(by, grouping, TO_SHOW), coding.members[coding.is_counted]
    sizes = np.bincount(levels.codes)
    documents = statistics.count_by_level(members, levels.codes, len(sizes))
    unclear = np.bincount(levels.codes[np.diff(members.indptr) == 0], minlength=len(sizes))
    fixed = [levels_of(column, Grouping(day_first=grouping.day_first), TO_HOLD_FIXED) for column in adjust]
    for other in fixed:
        check_parting(other, may_be_constant=True)
    if fixed:
        strata = min(len(levels.codes), np.prod([len(other.names) for other in fixed], dtype=float))
        require(strata * sum(documents.shape) <= MOST_CELLS, "--adjust has too many columns for so many rows.")
        estimates, p_values = statistics.adjusted_differences(members, levels.codes, [other.codes for other in fixed])
        require(
            len(sizes) < 2 or not np.isnan(estimates).all(),
            f"{by!r} follows from {', '.join(map(repr, adjust))}, so nothing is left to compare. Change --adjust.",
        )
    else:
        estimates, p_values = statistics.plain_differences(documents, sizes)
    q_values = statistics.q_values(p_values)
    return Comparison(
        coding.numbers, coding.names, levels, list(adjust), sizes, unclear, documents, estimates, q_values
    )


def compare_named(
    coding: Coding,
    columns: Mapping[str, Sequence[str]],
    by: str,
    adjust: Sequence[str],
    grouping: Grouping,
    where: Path,
) -> Comparison:
    """`compare`, for columns as a user names them. It is an error if there is nothing to compare.

    Args:
        coding: The rows' topics.
        columns: Their cells.
        by: One of those columns, in any case.
        adjust: Others. An entry may be several, separated by commas.
        grouping: What the user says of dates.
        where: The table's name, for messages.

    Returns:
        The comparison.
    """
    by, adjust = find_column(list(columns), by, where), find_columns(list(columns), adjust, where)
    comparison = compare(coding, columns, by, adjust, grouping)
    require(comparison.levels.is_time or not grouping.period, f"{by!r} is no column of dates. Leave --period out.")
    check_parting(comparison.levels)
    return comparison


def compare_periods(
    numbers: list[int], names: list[str], documents: Int[np.ndarray, "topics 2"], sizes: Int[np.ndarray, " 2"]
) -> Comparison:
    """Compare the texts of an update with those that came before them.

    Args:
        numbers: Each topic's.
        names: Likewise.
        documents: [topics, 2]. Its rows, earlier and now.
        sizes: [2]. All the rows that shares are of.

    Returns:
        The comparison, whose levels are `EARLIER` and `NOW`.
    """
    levels = Levels("update", [EARLIER, NOW], np.repeat([0, 1], sizes), num_ordered=2, is_time=True)
    estimates, p_values = statistics.plain_differences(documents, sizes)
    return Comparison(numbers, names, levels, [], sizes, None, documents, estimates, statistics.q_values(p_values))
