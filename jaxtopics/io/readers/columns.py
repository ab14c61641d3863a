"""A table's cells, and which of its columns holds the text."""

import json
import logging
import re
from collections.abc import Sequence
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any

from jaxtopics.corpus.texts import cell_text
from jaxtopics.errors import require

logger = logging.getLogger(__name__)

Row = dict[str, str]
SAMPLE = 200  # rows that guesses rest on
TEXT = "text"  # the usual name of the text column, and that of a file that has no columns
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")  # how a cell starts, if a spreadsheet might run it
FAMILIAR = frozenset(
    "text texts comment comments review reviews answer response feedback body message abstract".split()
)


class Nested(str):
    """A list or an object, as JSON. It is copied to the output, but is no document."""


def as_cell(value: Any) -> str:
    """A typed value as text.

    Args:
        value: From JSON, Parquet or a workbook.

    Returns:
        Its text: ISO 8601 for a date or time, `Nested` for a list or an object, and blank for a missing value.
    """
    if isinstance(value, dict | list):
        return Nested(
            json.dumps(value, ensure_ascii=False, default=lambda x: float(x) if isinstance(x, Decimal) else str(x))
        )
    if isinstance(value, bytes):  # how some databases write text to Parquet
        return value.decode(errors="backslashreplace")
    if isinstance(value, bool):
        return json.dumps(value)
    return value.isoformat() if isinstance(value, date | time) else cell_text(value)


def unguarded(cell: str) -> str:
    """Undo what our CSV files do to a text that could start a formula.

    Args:
        cell: From such a file.

    Returns:
        The text, less the apostrophe that was put before it.
    """
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def fold(name: str) -> str:
    """A name in the form in which names are compared.

    Args:
        name: A column's, or a question's wording.

    Returns:
        The name in lower case, with single spaces and none at the ends.
    """
    return " ".join(name.casefold().split())


def is_text_name(name: str, wanted: str | None) -> bool:
    """Whether a name is the text column's.

    Args:
        name: A key, or a cell that may be in the header.
        wanted: The column that the user named, or None for "text".

    Returns:
        True if the two differ at most in case and spacing.
    """
    return fold(name) == fold(wanted or TEXT)


def is_familiar(name: str) -> bool:
    """Whether a name is one that text columns often have, such as "comment".

    Args:
        name: A key, or a cell that may be in the header.

    Returns:
        True if it is in FAMILIAR, in any case.
    """
    return fold(name) in FAMILIAR


def find_column(columns: Sequence[str], wanted: str, path: Path) -> str:
    """Look a column up by name. It is an error if there is none, or more than one.

    Args:
        columns: The table's names.
        wanted: In any case, though an exact match wins.
        path: The file, for messages.

    Returns:
        The name as the table spells it.
    """
    found = [name for name in columns if name == wanted] or [name for name in columns if fold(name) == fold(wanted)]
    require(found, f"{path} has no column {wanted!r}. Its columns are: {', '.join(map(repr, columns))}.")
    require(
        len(found) == 1 and f"{found[0]} (2)" not in columns,
        f"{path} has several columns called {wanted!r}. Rename one.",
    )
    return found[0]


def find_columns(columns: Sequence[str], wanted: Sequence[str], path: Path) -> list[str]:
    """Look several columns up.

    Args:
        columns: The table's names.
        wanted: Each is a column's name, commas and all; or else several, separated by commas.
        path: The file, for messages.

    Returns:
        The names as the table spells them, each once.
    """
    known = set(map(fold, columns))
    names = [
        name for entry in wanted for name in ([entry] if fold(entry) in known else entry.split(",")) if name.strip()
    ]
    return list(dict.fromkeys(find_column(columns, name, path) for name in names))


def choose_column(columns: Sequence[str], sample: Sequence[Row], wanted: str | None, path: Path) -> str:
    """Decide which column holds the text. It is an error if that is not clear.

    Args:
        columns: The table's names.
        sample: Its first rows.
        wanted: The column that the user named, if any.
        path: The file, for messages.

    Returns:
        The column asked for; else the only one, the one called "text", or the one with by far the most prose.
    """
    if wanted or any(is_text_name(name, None) for name in columns):
        return find_column(columns, wanted or TEXT, path)

    def prose(name: str) -> int:
        cells = {cell for row in sample if not isinstance(cell := row.get(name, ""), Nested)}
        return sum(sum(map(str.isalpha, cell)) for cell in cells if " " in cell.strip() or not cell.isascii())

    best, *rest = sorted(columns, key=prose, reverse=True) or [""]
    starts_late = any(is_familiar(name) and not any(row.get(name) for row in sample) for name in rest)
    has_rival = bool(rest) and prose(best) <= 3 * prose(rest[0])
    require(
        columns and not has_rival and (is_familiar(best) or not starts_late),
        f"Choose the text column of {path} with --text_column. Its columns are: {', '.join(map(repr, columns))}.",
    )
    logger.info("Reading the column %r of %s.", best, path)
    return best
