"""Find the header among the first rows of a sheet or a CSV file."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from jaxtopics.errors import require
from jaxtopics.readers.columns import is_familiar, is_text_name
from jaxtopics.settings import Reading

logger = logging.getLogger(__name__)

PREAMBLE = 12  # rows that may stand above the header


def _filled(cells: Sequence[str]) -> dict[int, str]:
    return {index: cell.strip() for index, cell in enumerate(cells) if cell.strip()}


def _has_value(cells: dict[int, str], below: Sequence[Sequence[str]]) -> bool:
    """Whether some cell is one of its column's values, or a number, date or id like most of them."""
    for index, cell in cells.items():
        column, shape = [row[index].strip() for row in below if index < len(row)], re.sub(r"\d+", "0", cell)
        alike = sum(
            re.sub(r"\d+", "0", other) == shape or (" " not in cell and 8 <= len(other) == len(cell))
            for other in column
        )
        if cell in column or ("0" in shape and 2 * alike > len(column)):
            return True
    return False


def is_document(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a first row looks like those below it: a sentence alone that asks nothing, or words beside a value."""
    cells = _filled(first)
    if len(first) == 1 or all(len(_filled(row)) <= 1 for row in [first, *below]):
        return any(
            (len(cell.split()) >= 4 or cell.endswith(("!", "。"))) and not cell.endswith(("?", ":"))
            for cell in cells.values()
        )
    return any(" " in cell for cell in cells.values()) and _has_value(cells, below)


def _first_whole_row(sample: list[list[str]]) -> int:
    """The first row with a cell over each column that is in use, which a title lacks."""
    rows = [*map(_filled, sample), {}]
    first, *rest = (number for number, cells in enumerate(rows) if cells)
    body = rest[len(rest) // 2 :] or [first]
    uses = Counter(index for number in body for index in rows[number])
    used = {index for index, times in uses.items() if 10 * times >= len(body)}
    for number, cells in enumerate(rows[:PREAMBLE]):
        unnamed = used - cells.keys()  # as a saved index is
        if not cells or (len(cells) == 2 and [cell.endswith(":") for cell in cells.values()] == [True, False]):
            continue
        if not unnamed or (
            rows[number + 1] and max(used) in cells and (len(unnamed) == 1 or max(unnamed) < min(cells))
        ):
            is_data = len(rows[first]) > 1 and is_document(sample[number], sample[number + 1 :])
            return first if is_data else number
    return first


def _is_late_header(sample: list[list[str]], number: int, whole: int) -> bool:
    """Whether a row below the first whole one is the header, and does not just hold a word such as "feedback"."""
    cells = _filled(sample[number])
    set_apart = number - whole <= 2 or not _filled(sample[number - 1]) or len(cells) > 1
    wide = len(cells) >= len(_filled(sample[whole]))
    return set_apart and wide and any(map(is_familiar, cells.values())) and not _has_value(cells, sample[number + 1 :])


def _find_header(sample: list[list[str]], wanted: str | None) -> int:
    """The first row that names the text column, as asked or as is usual; or else the first whole one."""
    whole, top = _first_whole_row(sample), range(min(PREAMBLE, len(sample)))
    named = [i for i in top if (wanted or i <= whole) and any(is_text_name(cell, wanted) for cell in sample[i])]
    if not (named or wanted or any(map(is_familiar, sample[whole]))):
        named = [i for i in top[whole + 1 :] if _is_late_header(sample, i, whole)]
    return named[0] if named and whole not in named else whole


def split_header(
    head: list[tuple[int, list[str]]], path: Path, options: Reading
) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header's cells, and the rows below it."""
    sample = [cells for _, cells in head]
    if options.header is False:
        return [""] * max(map(len, sample)), head
    first = next(number for number, cells in enumerate(sample) if _filled(cells))
    at = first if options.header else _find_header(sample, options.text_column)
    if not (options.header or any(is_text_name(cell, options.text_column) for cell in sample[at])):
        require(
            not is_document(sample[at], sample[at + 1 :]),
            f"Line {head[at][0]} of {path} reads like a document, where the header should be. Pass --noheader if "
            "there is none, --header if it is the first row, or name the text column with --text_column.",
        )
    if at > first:
        logger.warning("The header of %s is on line %d; what stands above it is not read.", path, head[at][0])
    if any(cell.startswith('{"ImportId":') for cells in sample[at + 2 : at + 3] for cell in cells):
        logger.info("%s is a Qualtrics export, whose header takes three rows.", path)
        return sample[at], head[at + 3 :]
    return sample[at], head[at + 1 :]
