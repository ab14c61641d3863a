"""Find a grid's header, and put each later row's cells under its names."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from jaxtopics.errors import InputError, require
from jaxtopics.readers.columns import SAMPLE, Row, fold, is_text_name
from jaxtopics.settings import Reading

logger = logging.getLogger(__name__)

FAMILIAR = frozenset("text texts comment comments review reviews answer response feedback body message".split())
PREAMBLE = 12  # rows that may stand above the header


def _width(cells: Sequence[str]) -> int:
    """Up to the last cell that holds something."""
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def _find_header(sample: list[list[str]], wanted: str | None) -> int:
    """The first row that names the text column, or else that fills as many cells as rows usually do."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in sample]
    usual = Counter(number for number in filled[1:] if number).most_common(1)
    least = usual[0][0] if usual else 1
    top = list(enumerate(sample[:PREAMBLE]))
    # One cell may be unnamed: that of a saved index.
    full = (i for i, cells in top if filled[i] >= least or (filled[i] == least - 1 and _width(cells) >= least))
    first_full = next(full, next(i for i, number in enumerate(filled) if number))
    named = [i for i, cells in top if any(is_text_name(cell, wanted) for cell in cells) and (wanted or i <= first_full)]
    if not named and least == 1:  # in one column, only a familiar name tells a header from a title
        named = [i for i, cells in top if fold("".join(cells)) in FAMILIAR]
    return named[0] if named and first_full not in named else first_full


def _has_letter(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def is_document(first: list[str], below: Sequence[list[str]]) -> bool:
    """Whether a first row looks like those below it: prose that stands alone and asks nothing, or beside a value."""
    cells = {index: cell.strip() for index, cell in enumerate(first) if cell.strip()}
    prose = [cell for cell in cells.values() if len(cell.split()) >= 4 or cell.endswith(("!", "。"))]
    if len(cells) == 1:
        return any(not cell.endswith(("?", ":")) for cell in prose)
    numbered = any(cell[0].isdigit() and not _has_letter(cell) for cell in cells.values())
    repeated = any(row[index : index + 1] == [cell] for index, cell in cells.items() for row in below)
    return bool(prose) and (numbered or repeated)


def _split_header(
    head: list[tuple[int, list[str]]], path: Path, options: Reading
) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header's cells, and the rows below it."""
    sample = [cells for _, cells in head]
    if options.header is False:
        return [""] * max(map(len, sample)), head
    at = _find_header(sample, options.text_column)
    if not (options.header or any(is_text_name(cell, options.text_column) for cell in sample[at])):
        require(
            not is_document(sample[at], sample[at + 1 :]),
            f"Line {head[at][0]} of {path} reads like a document, where the header should be. "
            "Pass --noheader if it is one, --header if it is the header, or name the column with --text_column.",
        )
    if any(map(_width, sample[:at])):
        logger.warning("The header of %s is on line %d; what stands above it is not read.", path, head[at][0])
    return sample[at], head[at + 1 :]


def _names(header: list[str], sample: Sequence[list[str]]) -> dict[int, str]:
    """A distinct name for each column that holds anything."""
    seen: Counter[str] = Counter()
    names = {}
    for index, cell in enumerate(header):
        if cell.strip() or any(index < len(cells) and cells[index].strip() for cells in sample):
            name = cell.strip() or f"column {index + 1}"
            seen[name] += 1
            names[index] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return names


def _form(cell: str) -> tuple[bool, bool]:
    return _has_letter(cell), " " in cell.strip()


def named_rows(numbered: Iterator[tuple[int, list[str]]], path: Path, options: Reading) -> Iterator[Row]:
    """Rows of cells, with their line numbers, as records under the header's names.

    A row with no cell filled is spacing, not a document; but in a table of one column it is a blank document.
    """
    head = list(islice(numbered, SAMPLE))
    require(any(_width(cells) for _, cells in head), f"{path} has no rows.")
    header, head = _split_header(head, path, options)
    names = _names(header, [cells for _, cells in head])
    openings = {_form(cells[0]) for _, cells in head if len(cells) > max(names)}

    blanks = skipped = 0
    for line, cells in chain(head, numbered):
        if not _width(cells):
            blanks += 1
            continue
        if len(names) == 1:
            yield from (dict.fromkeys(names.values(), "") for _ in range(blanks))
        blanks, skipped = 0, skipped + (blanks if len(names) > 1 else 0)
        if any(cell.strip() for index, cell in enumerate(cells) if index not in names):
            raise InputError(
                f"Line {line} of {path} has more cells than its header. Quote a text that holds the separator."
            )
        if len(cells) <= max(names) and openings and _has_letter(cells[0]) and _form(cells[0]) not in openings:
            raise InputError(
                f"Line {line} of {path} has too few cells, and may be the rest of the row above. "
                "Quote a text that holds a line break, or delete the line."
            )
        yield {name: cells[index].replace("\r\n", "\n") if index < len(cells) else "" for index, name in names.items()}
    if skipped:
        logger.info("%d wholly empty row(s) of %s are not counted as rows.", skipped, path)
