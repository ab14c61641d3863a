"""documents.csv: each input row with its topic."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from jaxtopics.io.csv_files import with_input_columns
from jaxtopics.topics.assignment import Assignment
from jaxtopics.topics.topics import Topics

FIRST_COLUMNS = "row", "topic", "topic_name", "weight"
LAST_COLUMNS = "topic_status", "nearest_topic", "topic_group", "all_topics"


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
    by_topic = topics.by_number, topics.names, map(topics.group, topics.by_number), map(str, topics.by_number)
    numbers, names, groups, spelt = (np.array([*values, None], object) for values in by_topic)  # NONE is last
    weights, main, nearest, status, _ = assignment
    rows = np.arange(len(main))
    first = rows.tolist(), numbers[main], names[main], weights[rows, nearest].tolist()
    yield from zip(*first, *columns.values(), status, numbers[nearest], groups[nearest], spelt[main], strict=True)
