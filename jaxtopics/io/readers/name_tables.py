"""A table of topics' names, as a spreadsheet saves it."""

import re
from collections.abc import Iterable
from pathlib import Path

from jaxtopics.errors import InputError, require
from jaxtopics.io.readers.columns import find_column, unguarded
from jaxtopics.io.readers.table import read_table
from jaxtopics.settings import Reading

_NUMBER = re.compile(r"(\d{1,9})(?:[.,]0*)?", re.ASCII)  # a sheet may show 3 as 3.0


def names_by_topic(cells: Iterable[tuple[str, str]], where: object) -> dict[int, str]:
    """Check a table's two columns.

    Args:
        cells: Each row's topic and name, as text.
        where: The table's name, for an error's message.

    Returns:
        The names by number, less surrounding space. A row with neither cell filled is passed over.
    """
    names: dict[int, str] = {}
    for topic, cell in cells:
        name, found = unguarded(cell).strip(), _NUMBER.fullmatch(topic.strip())
        if not (name or topic.strip()):
            continue
        if not found:
            raise InputError(f"{where} has {topic!r} for a topic, beside the name {name!r}. Give the topic's number.")
        number = int(found[1])
        require(names.setdefault(number, name) == name, f"{where} gives topic {number} two names. Keep one row for it.")
    return names


def read_names(path: Path, options: Reading | None = None) -> dict[int, str]:
    """Read the columns `topic` and `name` of any table, such as topics.csv.

    Args:
        path: The file.
        options: Its encoding, sheet or format, if they must be given.

    Returns:
        The names by number. A blank one is "".
    """
    options = options or Reading()
    table = read_table(path, Reading("name", options.encoding, options.sheet, None, options.format))
    topic = find_column(table.columns, "topic", path)
    rows = list(table.rows)
    # A record that lacks the key says nothing, and must not drop its topic as a blank would.
    return names_by_topic(((row.get(topic, ""), table.text(row)) for row in rows if table.text_column in row), path)
