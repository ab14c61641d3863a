"""documents.csv and passages.csv: each input row, and each passage, with its topic."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from jaxtopics.io.csv_files import with_input_columns
from jaxtopics.report.files import FIRST_COLUMNS, LAST_COLUMNS, PASSAGE_COLUMNS
from jaxtopics.topics.assignment import Assignment, Inferred
from jaxtopics.topics.topics import Topics


def document_rows(
    topics: Topics, assignment: Assignment, columns: Mapping[str, Sequence[object]]
) -> Iterator[Sequence[object]]:
    """Lay out the table.

    Args:
        topics: The model's.
        assignment: Of the input's rows.
        columns: The input's cells, by column.

    Yields:
        The header, and then a row for each. Only an assigned row has a topic. `weight` and `topic_group` are
        its nearest topic's.
    """
    ours = [*FIRST_COLUMNS, *LAST_COLUMNS]
    yield [*FIRST_COLUMNS, *with_input_columns(ours, list(columns))[len(ours) :], *LAST_COLUMNS]
    by_topic = topics.by_number, topics.names, map(topics.group, topics.by_number)
    numbers, names, groups = (np.array([*values, None], object) for values in by_topic)  # NONE is last
    main, nearest, rows = assignment.main, assignment.nearest, np.arange(len(assignment.main))
    first = rows.tolist(), numbers[main], names[main], assignment.weights[rows, nearest].tolist()
    last = assignment.status, numbers[nearest], groups[nearest], _all_topics(topics, assignment)
    yield from zip(*first, *columns.values(), *last, strict=True)


def _all_topics(topics: Topics, assignment: Assignment) -> np.ndarray:
    """Each row's topics as text: the main one, and then any others by number."""
    spelt, members = np.array([*map(str, topics.by_number), None], object), assignment.members
    listed = spelt[assignment.main]
    for row in np.flatnonzero(np.diff(members.indptr) > 1):
        others = spelt[members.indices[members.indptr[row] : members.indptr[row + 1]]].tolist()
        listed[row] = " ".join(dict.fromkeys([listed[row], *others]))
    return listed


def passage_rows(topics: Topics, inferred: Inferred, assignment: Assignment) -> Iterator[Sequence[object]]:
    """Lay out passages.csv.

    Args:
        topics: The model's.
        inferred: The input's passages.
        assignment: Of its rows.

    Yields:
        The header, and then a row for each passage. Only an assigned one has a topic; `weight` is its nearest topic's.
    """
    assert inferred.passages and assignment.of_passages
    own, numbers = assignment.of_passages, np.array([*topics.by_number, None], object)
    spans, weights = (
        (column.tolist() for column in inferred.passages[:3]),
        own.weights[np.arange(len(own.main)), own.nearest],
    )
    yield PASSAGE_COLUMNS
    yield from zip(*spans, numbers[own.main], weights.tolist(), inferred.documents.texts, strict=True)
