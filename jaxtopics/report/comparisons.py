"""The comparisons that go with a set of results: by the input's columns, and with the texts before an update."""

from collections.abc import Iterable

import numpy as np

from jaxtopics.comparing.comparison import Coding, Comparison, compare, compare_periods
from jaxtopics.report.source import Source
from jaxtopics.topics.assignment import Assignment
from jaxtopics.topics.tally import Tally
from jaxtopics.topics.topics import NEW, Topics


def as_coding(topics: Topics, assignment: Assignment) -> Coding:
    """Keep what a comparison needs.

    Args:
        topics: The model's.
        assignment: Of a table's rows.

    Returns:
        Which topics those have.
    """
    return Coding(list(topics.by_number), topics.names, assignment.members, assignment.is_counted)


def by_columns(topics: Topics, source: Source, assignment: Assignment) -> list[Comparison]:
    """Compare by each column of `--group_by`.

    Args:
        topics: The model's.
        source: The input.
        assignment: Of its rows.

    Returns:
        One for each column.
    """
    return [compare(as_coding(topics, assignment), source.columns, by, [], source.grouping) for by in source.group_by]


def since_update(topics: Topics, tally: Tally) -> Comparison | None:
    """See what has grown and shrunk.

    Args:
        topics: The model's.
        tally: Of the new rows.

    Returns:
        The topics whose earlier rows were counted: not the new, nor the parts of a later split. None with no update.
    """
    if not (earlier := topics.earlier):
        return None

    def as_before(bases: Iterable[int]) -> list[int] | None:
        """The base topics of that time that hold the same documents, if any do."""
        wholes, counted = set(bases), earlier.sets.shape[1]
        for place, split in reversed(list(enumerate(topics.splits))):
            first = len(topics.fitted) + 2 * place
            if first >= counted and {first, first + 1} <= wholes:
                wholes = wholes - {first, first + 1} | {split.base}
        return list(wholes) if max(wholes) < counted else None

    numbers, names, documents = [], [], []
    for (number, (bases, _)), name in zip(topics.by_number.items(), topics.names, strict=True):
        if (before := as_before(bases)) and topics.origin(number) != NEW:
            numbers.append(number)
            names.append(name)
            documents.append([earlier.count(before), tally.count(bases)])
    return compare_periods(
        numbers, names, np.array(documents, int).reshape(-1, 2), np.array([earlier.total, tally.total])
    )
