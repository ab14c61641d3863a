"""Read documents.csv back, even if it has been sorted or saved again. This loads no model, and so is quick."""

from itertools import chain
from pathlib import Path

import numpy as np
from scipy import sparse

from jaxtopics.comparing.comparison import Coding
from jaxtopics.errors import InputError, require
from jaxtopics.io.folders import UNFINISHED
from jaxtopics.io.readers import read_table
from jaxtopics.io.readers.columns import unguarded
from jaxtopics.io.readers.name_tables import names_by_topic
from jaxtopics.report.files import DOCUMENTS, FIRST_COLUMNS, LAST_COLUMNS, TOPICS
from jaxtopics.settings import Reading


def read_columns(file: Path, known: str) -> dict[str, list[str]]:
    """Read one of our CSV files.

    Args:
        file: Which.
        known: A column that it has.

    Returns:
        Its cells by column, less any apostrophe that we put before one.
    """
    table = read_table(file, Reading(text_column=known, header=True))
    rows = list(table.rows)
    return {unguarded(name): [unguarded(row.get(name, "")) for row in rows] for name in table.columns}


def input_columns(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """Take our own columns out of documents.csv.

    Args:
        columns: From `read_columns`.

    Returns:
        The input's, with any that the user has added since. One that we renamed has its own name again.
    """
    ours = [*FIRST_COLUMNS, *(LAST_COLUMNS if set(LAST_COLUMNS) <= columns.keys() else ())]
    renamed = {f"input_{name}": name for name in ours}
    return {renamed.get(name, name): cells for name, cells in columns.items() if name not in ours}


def read_coding(folder: Path) -> tuple[Coding, dict[str, list[str]]]:
    """Read which topics a folder's rows have, as they were last edited.

    Args:
        folder: The one that `fit` wrote.

    Returns:
        Their topics, and their other columns.
    """
    require(
        (folder / DOCUMENTS).is_file() and (folder / TOPICS).is_file(),
        f"{folder} has no {DOCUMENTS} and {TOPICS}. Name the whole folder that fit or update wrote.",
    )
    require(not (folder / UNFINISHED).exists(), f"The tables in {folder} are out of date: see {UNFINISHED} there.")
    topics, columns = read_columns(folder / TOPICS, "topic"), read_columns(folder / DOCUMENTS, "row")
    for name in "topic", "topic_name":
        require(name in columns, f"{folder / DOCUMENTS} has lost its column {name!r}. Restore it.")
    # Names that were typed into topics.csv are not the topics' until an edit, which rewrites both files.
    names = names_by_topic(zip(topics["topic"], topics.get("name", topics["topic"]), strict=True), folder / TOPICS)
    names |= names_by_topic(set(zip(columns["topic"], columns["topic_name"], strict=True)), folder / DOCUMENTS)
    numbers = sorted(names)
    place_of = {str(number): place for place, number in enumerate(numbers)}
    listed = [cell.split() for cell in columns.get("all_topics", columns["topic"])]
    try:
        places = [place_of[number.removesuffix(".0")] for number in chain(*listed)]
    except KeyError as error:
        raise InputError(f"{folder / DOCUMENTS} has the topic {error}, which {TOPICS} lacks. Restore them.") from error
    pointers = np.cumsum([0, *map(len, listed)])
    members = sparse.csr_array((np.ones(len(places)), np.array(places, int), pointers), (len(listed), len(numbers)))
    is_counted = np.array(list(map(bool, columns.get("nearest_topic", columns["topic"]))))
    return Coding(numbers, [names[number] for number in numbers], members, is_counted), input_columns(columns)
