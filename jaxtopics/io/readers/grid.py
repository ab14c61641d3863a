"""Put the cells of a sheet or a CSV file under its header's names, with none lost or shifted."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from jaxtopics.errors import InputError, require
from jaxtopics.io.readers.columns import SAMPLE, Row
from jaxtopics.io.readers.header import split_header
from jaxtopics.settings import Reading

logger = logging.getLogger(__name__)

MAX_COLUMNS = 16_384  # as in Excel


def _names(header: list[str], sample: Sequence[list[str]]) -> dict[int, str]:
    """A distinct name for each column that holds anything."""
    names: dict[str, int] = {}
    uses: Counter[str] = Counter()
    for index, cell in enumerate(header):
        if cell.strip() or any(index < len(cells) and cells[index].strip() for cells in sample):
            name = distinct = cell.strip() or f"column {index + 1}"
            while distinct in names:
                uses[name] += 1
                distinct = f"{name} ({uses[name] + 1})"
            names[distinct] = index
    return {index: name for name, index in names.items()}


def _form(cell: str) -> tuple[bool, bool]:
    """Whether it has a letter, and whether a space."""
    return any(map(str.isalpha, cell)), " " in cell.strip()


def named_rows(numbered: Iterator[tuple[int, list[str]]], path: Path, options: Reading) -> Iterator[Row]:
    """Find the header, and put each later row's cells under its names.

    A row with no cell filled is spacing, not a document; but in a table of one column it is a blank document.

    Args:
        numbered: Each row's line number and cells, from the top of the file.
        path: The file, for messages.
        options: `header` and `text_column` say where the header is.

    Yields:
        A record for each row, with every column. Cells that a short row lacks are blank.
    """
    head = list(islice(numbered, SAMPLE))
    require(any(cell.strip() for _, cells in head for cell in cells), f"{path} has no rows.")
    require(
        max(len(cells) for _, cells in head) <= MAX_COLUMNS, f"{path} is over the limit of {MAX_COLUMNS:,} columns."
    )
    header, head = split_header(head, path, options)
    names = _names(header, [cells for _, cells in head])
    last = max(names)
    openings = {_form(cells[0]) for _, cells in head if len(cells) > last}

    blanks = skipped = 0
    for line, cells in chain(head, numbered):
        if not any(map(str.strip, cells)):
            blanks += 1
            continue
        if len(names) == 1:
            yield from (dict.fromkeys(names.values(), "") for _ in range(blanks))
        else:
            skipped += blanks
        blanks = 0
        if any(cell.strip() for index, cell in enumerate(cells) if index not in names):
            raise InputError(
                f"Line {line} of {path} has more cells than its header. "
                "Name the column, or quote a text that holds the separator."
            )
        if len(cells) <= last and openings and (form := _form(cells[0]))[0] and form not in openings:
            raise InputError(
                f"Line {line} of {path} has too few cells, and may be the rest of the row above. "
                "Quote a text that holds a line break, or delete the line."
            )
        yield {name: cells[index].replace("\r\n", "\n") if index < len(cells) else "" for index, name in names.items()}
    if skipped:
        logger.info("%d wholly empty row(s) of %s are not counted as rows.", skipped, path)
