"""A table of topics' names, as a spreadsheet saves it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from jaxtopics.errors import InputError, require
from jaxtopics.io.readers.columns import find_column, fold, unguarded
from jaxtopics.io.readers.table import read_table
from jaxtopics.settings import Reading

TOPICS_SHEET = "Topics"  # of topics.xlsx

_NUMBER = re.compile(r"(\d{1,9})(?:[.,]0*)?", re.ASCII)  # a sheet may show 3 as 3.0
_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")  # what a formula that failed is saved as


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
        require(not _ERROR.fullmatch(name), f"{where} has the error {name} for the name of topic {number}. Mend it.")
        require(names.setdefault(number, name) == name, f"{where} gives topic {number} two names. Keep one row for it.")
    return names


def _check_blanks(path: Path, sheet: str | None) -> None:
    """A blank name drops its topic. But an error, a formula with no value and a merged cell are read as blank too."""
    from openpyxl import load_workbook
    from openpyxl.utils import get_column_letter

    book = CalamineWorkbook.from_path(path)
    with path.open("rb") as stream:  # read-only sheets are read as they are asked for, so the others cost little
        as_typed, as_shown = (load_workbook(stream, read_only=True, data_only=shown) for shown in (False, True))
        for cells in as_typed:
            if not (fold(cells.title) == fold(sheet) if sheet else cells.sheet_state == "visible"):
                continue
            both = zip(chain(*cells), chain(*as_shown[cells.title]), strict=True)
            filled = [(cell, shown) for cell, shown in both if cell.value is not None]
            columns = {cell.column for cell, _ in filled if fold(str(cell.value)) == "name"}
            flawed = [
                cell.coordinate for cell, shown in filled if cell.column in columns and _has_no_value(cell, shown)
            ]
            for (top, left), (bottom, right) in (
                book.get_sheet_by_name(cells.title, load_merged_cells=True).merged_cell_ranges or ()
            ):
                if bottom > top:
                    flawed += [f"{get_column_letter(at)}{top + 2}" for at in columns if left < at <= right + 1]
            require(
                not flawed,
                f"Cell {''.join(flawed[:1])} of {path} is an error, a merged cell or a formula with no value. "
                "Type the name there, or clear the cell to drop its topic.",
            )


def _has_no_value(typed: Any, shown: Any) -> bool:
    return shown.data_type == "e" or (typed.data_type == "f" and shown.value is None and shown.data_type != "str")


def _own_sheet(path: Path) -> str | None:
    """topics.xlsx has other sheets with a column `name`."""
    with suppress(CalamineError, OSError):  # the reader says what is wrong
        if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
            return TOPICS_SHEET if TOPICS_SHEET in CalamineWorkbook.from_path(path).sheet_names else None
    return None


def read_names(path: Path, options: Reading | None = None) -> dict[int, str]:
    """Read the columns `topic` and `name` of any table, such as topics.csv.

    Args:
        path: The file.
        options: Its encoding, sheet or format, if they must be given.

    Returns:
        The names by number. A blank one is "".
    """
    options = options or Reading()
    sheet = options.sheet or _own_sheet(path)
    table = read_table(path, Reading("name", options.encoding, sheet, None, options.format))
    topic = find_column(table.columns, "topic", path)
    rows = list(table.rows)
    # A record that lacks the key says nothing, and must not drop its topic as a blank would.
    names = names_by_topic(((row.get(topic, ""), table.text(row)) for row in rows if table.text_column in row), path)
    if "" in names.values() and path.suffix.lower() in (".xlsx", ".xlsm"):
        _check_blanks(path, sheet)
    return names
