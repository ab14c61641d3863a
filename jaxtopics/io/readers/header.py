"""Find the header among the first rows of a sheet or a CSV file."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from jaxtopics.errors import require
from jaxtopics.io.readers.columns import is_familiar, is_text_name
from jaxtopics.io.readers.exports import survey_header
from jaxtopics.settings import Reading

logger = logging.getLogger(__name__)

PREAMBLE = 12  # rows that may stand above the header
TITLE_ROWS = 4  # that may fill the columns there, the empty one below them included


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


def _has_sentence(row: Sequence[str]) -> bool:
    """Whether some cell is a sentence that asks nothing."""
    cells = (cell for cell in _filled(row).values() if not cell.endswith(("?", ":")))
    return any(len(cell.split()) >= 4 or cell.endswith(("!", "。")) for cell in cells)


def is_document(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a first row looks like those below it, and so is no header.

    Args:
        first: Its cells.
        below: The cells of the next rows.

    Returns:
        True for a sentence alone that asks nothing, or for words beside a value like those in its column.
    """
    cells = _filled(first)
    if len(first) == 1 or all(len(_filled(row)) <= 1 for row in [first, *below]):
        return _has_sentence(first)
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
        is_label_and_value = [cell.endswith(":") for cell in cells.values()] == [True, False]
        if not cells or is_label_and_value:
            continue
        if not unnamed or (
            rows[number + 1] and max(used) in cells and (len(unnamed) == 1 or max(unnamed) < min(cells))
        ):
            below, about_as_wide = sample[number + 1 :], len(cells) <= len(rows[first]) + 1
            like_data = _has_sentence(sample[number]) or _has_value(cells, below)
            is_data = like_data if about_as_wide else is_document(sample[number], below)
            return first if is_data and len(rows[first]) > 1 else number
    return first


def _find_header(sample: list[list[str]], wanted: str | None) -> int:
    """The first row that fills the columns, unless a row that names the text column plainly takes its place."""
    whole = _first_whole_row(sample)

    def names_text(number: int) -> bool:
        return any(is_text_name(cell, wanted) or (not wanted and is_familiar(cell)) for cell in sample[number])

    def is_header(number: int) -> bool:
        if number < whole:  # it only leaves some columns unnamed
            return any(is_text_name(cell, wanted) for cell in sample[number])
        # What fills the columns above it is a title only if the user says so, or it is set apart and asks nothing.
        above = "".join(sample[number - 1]).strip()
        set_apart = not above or above.startswith("# ")
        below_title = number <= whole + TITLE_ROWS and set_apart and "?" not in "".join(sample[whole])
        may_be_late = bool(wanted) or below_title
        return may_be_late and names_text(number) and not is_document(sample[number], sample[number + 1 :])

    if names_text(whole) or survey_header(sample[whole:], wanted)[1] > 1:
        return whole
    return next(filter(is_header, range(min(PREAMBLE, len(sample)))), whole)


def split_header(
    head: list[tuple[int, list[str]]], path: Path, options: Reading
) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """Part the header from the data. It is an error if what should be the header reads like a document.

    Args:
        head: The first rows' line numbers and cells, not all blank.
        path: The file, for messages.
        options: `header` says whether the first row is the header. If it is None, `text_column` helps to find it.

    Returns:
        The header's cells, which are blank if there is none, and the rows of `head` below it.
    """
    sample = [cells for _, cells in head]
    if options.header is False:
        return [""] * max(map(len, sample)), head
    first = next(number for number, cells in enumerate(sample) if _filled(cells))
    at = first if options.header else _find_header(sample, options.text_column)
    header, rows = survey_header(sample[at:], options.text_column)
    is_named = any(is_text_name(cell, options.text_column) for cell in sample[at])
    # Beside a sentence, "Text" may be only a value.
    is_named &= bool(options.text_column) or not _has_sentence(sample[at])
    if not (options.header or rows > 1 or is_named):
        require(
            not is_document(sample[at], sample[at + 1 :]),
            f"Line {head[at][0]} of {path} reads like a document, where the header should be. Pass --noheader if "
            "there is none, --header if it is the first row, or name the text column with --text_column.",
        )
    if at > first:
        logger.warning("The header of %s is on line %d; what stands above it is not read.", path, head[at][0])
    if rows > 1:
        logger.info("%s is a survey tool's export, whose header takes %d rows.", path, rows)
    return header, head[at + rows :]
