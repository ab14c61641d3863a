"""CSV files that a spreadsheet opens as text, never as formulas."""

import csv
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from jaxtopics.io.readers.columns import FORMULA
from jaxtopics.terminal import inert

_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


def _cell(value: object) -> object:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.6g}"
    if isinstance(value, str) and FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value
    return value


def write_csv(path: Path | None, rows: Iterable[Sequence[object]]) -> None:
    """Write a table. A text that could start a formula gets an apostrophe before it.

    Args:
        path: The file, or None for stdout.
        rows: The header, and then the others. None and NaN are blank.
    """
    if path is None and sys.stdout.isatty():
        rows = ([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    with path.open("w", encoding="utf-8", errors="replace", newline="") if path else nullcontext(sys.stdout) as stream:
        csv.writer(stream).writerows(map(_cell, row) for row in rows)


def with_input_columns(ours: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Make a header that loses none of the input's columns.

    Args:
        ours: The columns that we add.
        columns: The input's.

    Returns:
        Ours and then the input's, with `input_` before any whose name is taken.
    """
    header = list(ours)
    for name in columns:
        renamed = name
        while renamed in header or (renamed != name and renamed in columns):
            renamed = f"input_{renamed}"
        header.append(renamed)
    return header
