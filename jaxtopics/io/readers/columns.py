"""A table's cells, and which of its columns holds the text."""

import json
import logging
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
FAMILIAR = frozenset(
    "text texts comment comments review reviews answer response feedback body message abstract".split()
)


class Nested(str):
    """A list or an object, as JSON. It is copied to the output, but is no document."""


def as_cell(value: Any) -> str:
    """A typed value from JSON, Parquet or a workbook, as text."""
    if isinstance(value, dict | list):
        return Nested(
            json.dumps(value, ensure_ascii=False, default=lambda x: float(x) if isinstance(x, Decimal) else str(x))
        )
    if isinstance(value, bytes):  # how some databases write text to Parquet
        return value.decode(errors="backslashreplace")
    if isinstance(value, bool):
        return json.dumps(value)
    return value.isoformat() if isinstance(value, date | time) else cell_text(value)


def fold(name: str) -> str:
    return " ".join(name.casefold().split())


def is_text_name(name: str, wanted: str | None) -> bool:
    return fold(name) == fold(wanted or TEXT)


def is_familiar(name: str) -> bool:
    return fold(name) in FAMILIAR


def find_column(columns: Sequence[str], wanted: str, path: Path) -> str:
    """The column of that name, in any case."""
    found = [name for name in columns if name == wanted] or [name for name in columns if fold(name) == fold(wanted)]
    require(found, f"{path} has no column {wanted!r}. Its columns are: {', '.join(map(repr, columns))}.")
    require(
        len(found) == 1 and f"{found[0]} (2)" not in columns,
        f"{path} has several columns called {wanted!r}. Rename one.",
    )
    return found[0]


def choose_column(columns: Sequence[str], sample: Sequence[Row], wanted: str | None, path: Path) -> str:
    """The column asked for; else the only one, the one called "text", or the one with by far the most prose."""
    if wanted or any(is_text_name(name, None) for name in columns):
        return find_column(columns, wanted or TEXT, path)

    def prose(name: str) -> int:
        cells = {cell for row in sample if not isinstance(cell := row.get(name, ""), Nested)}
        return sum(sum(map(str.isalpha, cell)) for cell in cells if " " in cell.strip() or not cell.isascii())

    best, *rest = sorted(columns, key=prose, reverse=True) or [""]
    starts_late = any(is_familiar(name) and not any(row.get(name) for row in sample) for name in rest)
    require(
        columns
        and not any(prose(best) <= 3 * prose(name) for name in rest[:1])
        and (is_familiar(best) or not starts_late),
        f"Choose the text column of {path} with --text_column. Its columns are: {', '.join(map(repr, columns))}.",
    )
    logger.info("Reading the column %r of %s.", best, path)
    return best
