"""CSV files that a spreadsheet opens as text, never as formulas."""

import csv
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np
from jaxtyping import Float

from jaxtopics.metrics import main_topics
from jaxtopics.terminal import inert

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


def _cell(value: object) -> object:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.6g}"
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value
    return value


def write_csv(path: Path | None, rows: Iterable[Sequence[object]]) -> None:
    """Write to `path`, or to stdout. A text that could start a formula gets an apostrophe before it."""
    if path is None and sys.stdout.isatty():
        rows = ([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    with path.open("w", encoding="utf-8", errors="replace", newline="") if path else nullcontext(sys.stdout) as stream:
        csv.writer(stream).writerows(map(_cell, row) for row in rows)


def with_input_columns(own: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Our columns and then the input's, with `input_` before any whose name is taken."""
    header = list(own)
    for name in columns:
        renamed = name
        while renamed in header or (renamed != name and renamed in columns):
            renamed = f"input_{renamed}"
        header.append(renamed)
    return header


def document_rows(
    weights: Float[np.ndarray, "rows topics"], names: Sequence[str], rows: Sequence[dict[str, str]]
) -> Iterator[Sequence[object]]:
    """documents.csv: each input row after its main topic, which is blank where it had no usable text."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    yield with_input_columns(["row", "topic", "topic_name", "weight"], columns)
    mains = zip(main_topics(weights).tolist(), weights.max(axis=1).tolist(), rows, strict=True)
    for number, (topic, weight, row) in enumerate(mains):
        yield [
            number,
            *((topic, names[topic], weight) if topic >= 0 else ("", "", 0)),
            *(row.get(name, "") for name in columns),
        ]
