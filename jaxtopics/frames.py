"""Between the pandas frames and lists that Python's callers use, and what the pipeline takes and gives."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from jaxtopics.comparing.comparison import HEADER, Comparison
from jaxtopics.comparing.findings import list_findings
from jaxtopics.corpus.texts import as_texts
from jaxtopics.errors import require
from jaxtopics.io.readers.codebooks import Theme, checked_themes, read_codebook
from jaxtopics.io.readers.columns import SAMPLE, as_cell, choose_column, find_column
from jaxtopics.io.readers.name_tables import names_by_topic, read_names
from jaxtopics.report.files import FIRST_COLUMNS
from jaxtopics.report.source import Source
from jaxtopics.report.tables import document_rows
from jaxtopics.settings import Grouping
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


def as_codebook(codebook: Any) -> list[Theme]:
    """Accept a codebook in any form.

    Args:
        codebook: A file; a frame; a list of names or of records; descriptions, keywords or records by name; or None.

    Returns:
        The themes, checked; none for None.
    """
    if codebook is None or isinstance(codebook, str | PathLike):
        return [] if codebook is None else read_codebook(Path(codebook).expanduser())
    if isinstance(codebook, pd.DataFrame):
        codebook = codebook.to_dict("records")
    elif isinstance(codebook, Mapping):
        codebook = [{"name": name, **_about_theme(about)} for name, about in codebook.items()]
    require(_is_list(codebook) and not isinstance(codebook, Set), "Pass the codebook as a file, a frame or a list.")
    records = [entry if isinstance(entry, Mapping) else {"name": entry} for entry in codebook]
    cells = [{str(key): as_cell(list(x) if _is_list(x) else x) for key, x in record.items()} for record in records]
    return checked_themes(cells, "The codebook")


def _about_theme(about: Any) -> Mapping[str, Any]:
    return about if isinstance(about, Mapping) else {"keywords" if _is_list(about) else "description": about}


def as_column_names(names: Any, argument: str) -> list[str]:
    """Accept one column's name or several.

    Args:
        names: A string, or a list of them.
        argument: What they were passed as, for an error's message.

    Returns:
        A list.
    """
    listed = list(names) if isinstance(names, list | tuple) else [names]
    require(all(isinstance(name, str) for name in listed), f"{argument} is the name of a column, or a list of names.")
    return listed


def grouped(source: Source, group_by: Any, grouping: Grouping) -> Source:
    """Choose a table's columns to compare by.

    Args:
        source: The table, with any that its folder had.
        group_by: A column's name, or a list of them; or None to keep those.
        grouping: What the user says of dates. What is not said stays as the folder had it.

    Returns:
        The same table.
    """
    columns = source.group_by if group_by is None else as_column_names(group_by, "group_by")
    said = {name: value for name, value in asdict(grouping).items() if value is not None}
    return source.grouped_by(columns, replace(source.grouping, **said), WHERE)


def with_given_columns(columns: dict[str, list[str]], by: Any, adjust: Any) -> tuple[dict, str, list[str]]:
    """Accept columns by name or by value.

    Args:
        columns: The texts' own.
        by: A name, or a value for each text.
        adjust: A name, a list of names, or a frame or series with a row for each text.

    Returns:
        The columns, with any that were given by value; the name of `by`; and those of `adjust`.
    """
    given: dict[str, list[str]] = {}
    if isinstance(adjust, pd.DataFrame | pd.Series):
        given = _cells(pd.DataFrame(adjust))
        adjust = list(given)
    if not isinstance(by, str):
        require(_is_list(by) and getattr(by, "ndim", 1) == 1, "by is a column's name, or a value for each text.")
        name = str(getattr(by, "name", None) or "by")
        given, by = given | _cells(pd.DataFrame({name: list(by)})), name
    rows = len(next(iter(columns.values())))
    for name, cells in given.items():
        require(
            len(cells) == rows, f"There are {len(cells):,} values of {name!r} for {rows:,} texts. Give one for each."
        )
    return columns | given, by, as_column_names(() if adjust is None else adjust, "adjust")


def comparison_frame(comparison: Comparison) -> pd.DataFrame:
    """A comparison's table as a frame.

    Args:
        comparison: Of one column.

    Returns:
        A row for each topic at each level, with the findings in its `attrs`.
    """
    frame = pd.DataFrame(comparison.rows(), columns=HEADER)
    frame.attrs["findings"] = [f"“{name}” {sentence}" for _, name, sentence in list_findings(comparison)]
    return frame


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
