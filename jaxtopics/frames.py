"""Between the pandas frames and lists that Python's callers use, and what the pipeline takes and gives."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from jaxtopics.corpus.texts import as_texts
from jaxtopics.errors import require
from jaxtopics.io.readers.columns import SAMPLE, as_cell, choose_column, find_column
from jaxtopics.io.readers.name_tables import names_by_topic, read_names
from jaxtopics.report.source import Source
from jaxtopics.report.tables import FIRST_COLUMNS, document_rows
from jaxtopics.topics.assignment import Assignment
from jaxtopics.topics.topics import Topics

WHERE = Path("the frame")  # in errors' messages
NUMBER_COLUMNS = "topic", "nearest_topic", "topic_group"


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0


def as_numbers(topics: Any) -> list:
    """Accept one topic or several.

    Args:
        topics: A number, or lists of them.

    Returns:
        A flat list, which is not yet checked.
    """
    return [number for item in topics for number in as_numbers(item)] if _is_list(topics) else [topics]


def as_merges(topics: Any) -> list[list]:
    """Accept one merge or several.

    Args:
        topics: Such as `[3, 7]`, or `[[3, 7], [1, 2]]`.

    Returns:
        A list for each merge, which is not yet checked.
    """
    items = list(topics) if _is_list(topics) else [topics]
    return list(map(as_numbers, items)) if all(map(_is_list, items)) else [items]


def _cells(frame: pd.DataFrame) -> dict[str, list[str]]:
    names = list(map(str, frame.columns))
    require(len(set(names)) == len(names), "The frame has several columns of one name. Rename them.")
    values = frame.astype(object).where(frame.notna(), None)
    return {name: list(map(as_cell, values.iloc[:, place])) for place, name in enumerate(names)}


def as_name_table(table: Any) -> dict[int, str]:
    """Accept a table of names in any form.

    Args:
        table: A file or a frame, with the columns `topic` and `name`; or names by topic; or None.

    Returns:
        The names by number. A blank one is "".
    """
    if isinstance(table, str | PathLike):
        return read_names(Path(table).expanduser())
    if table is None or isinstance(table, Mapping):
        return names_by_topic(((as_cell(topic), as_cell(name)) for topic, name in (table or {}).items()), "The table")
    require(isinstance(table, pd.DataFrame), "Pass the table as a file's name, a frame, or names by topic.")
    columns = _cells(table)
    topics, names = (columns[find_column(list(columns), name, WHERE)] for name in ("topic", "name"))
    return names_by_topic(zip(topics, names, strict=True), "The table")


def as_source(texts: Any, text_column: str | None = None) -> Source:
    """Accept texts with or without other columns.

    Args:
        texts: A frame, or any ordered collection of documents.
        text_column: A frame's. By default it is found as in a file.

    Returns:
        The cells, as text.
    """
    if not isinstance(texts, pd.DataFrame):
        return Source.of_texts(as_texts(texts))
    first_rows = pd.DataFrame(_cells(texts.head(SAMPLE))).to_dict("records")
    columns = _cells(texts)
    chosen = choose_column(list(columns), first_rows, text_column, WHERE)
    columns[chosen] = as_texts(texts.iloc[:, list(columns).index(chosen)])
    return Source("the texts", columns, chosen)


def documents_frame(topics: Topics, assignment: Assignment, table: pd.DataFrame) -> pd.DataFrame:
    """documents.csv as a frame.

    Args:
        topics: The model's.
        assignment: Of the texts.
        table: The texts, with any other columns.

    Returns:
        A row for each text, under the table's index. Where there is no topic, the cell is missing.
    """
    header, *rows = document_rows(topics, assignment, {str(name): range(len(table)) for name in table})
    frame = pd.DataFrame(rows, table.index, header).astype(dict.fromkeys(NUMBER_COLUMNS, "Int64"))
    for place in range(table.shape[1]):
        frame.isetitem(len(FIRST_COLUMNS) + place, table.iloc[:, place].array)
    return frame
