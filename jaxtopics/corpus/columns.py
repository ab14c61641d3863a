"""Find a table's header and its text column."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from jaxtopics.errors import InputError, require

logger = logging.getLogger(__name__)

Row = dict[str, str]
SAMPLE = 200  # rows that guesses rest on
FAMILIAR = frozenset("text texts comment comments review reviews answer response feedback body message".split())
PREAMBLE = 12  # rows that may stand above the header


def fold(name: str) -> str:
    return " ".join(name.casefold().split())


def is_text_name(name: str, wanted: str | None) -> bool:
    return fold(name) == fold(wanted or "text")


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
        return find_column(columns, wanted or "text", path)

    def prose(name: str) -> int:
        cells = {row.get(name, "") for row in sample}
        return sum(sum(map(str.isalpha, cell)) for cell in cells if " " in cell.strip() or not cell.isascii())

    best, *rest = sorted(columns, key=prose, reverse=True) or [""]
    require(
        columns and not any(prose(best) <= 3 * prose(name) for name in rest[:1]),
        f"Choose the text column of {path} with --text_column. Its columns are: {', '.join(map(repr, columns))}.",
    )
    logger.info("Reading the column %r of %s.", best, path)
    return best


def width(cells: Sequence[str]) -> int:
    """Up to the last cell that holds something."""
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def _find_header(sample: list[list[str]], wanted: str | None) -> int:
    """The first row that names the text column, or else that fills as many cells as rows usually do."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in sample]
    usual = Counter(number for number in filled[1:] if number).most_common(1)
    least = usual[0][0] if usual else 1
    top = list(enumerate(sample[:PREAMBLE]))
    # One cell may be unnamed: that of a saved index.
    full = (i for i, cells in top if filled[i] >= least or (filled[i] == least - 1 and width(cells) >= least))
    first_full = next(full, next(i for i, number in enumerate(filled) if number))
    named = [i for i, cells in top if any(is_text_name(cell, wanted) for cell in cells) and (wanted or i <= first_full)]
    if not named and least == 1:  # in one column, only a familiar name tells a header from a title
        named = [i for i, cells in top if fold("".join(cells)) in FAMILIAR]
    return named[0] if named and first_full not in named else first_full


def named_rows(numbered: Iterator[tuple[int, list[str]]], path: Path, wanted: str | None) -> Iterator[Row]:
    """Rows of cells, with their line numbers, as records under the header's names.

    A row with no cell filled is spacing, not a document; but in a table of one column it is a blank document.
    """
    head = list(islice(numbered, SAMPLE))
    require(any(width(cells) for _, cells in head), f"{path} has no rows.")
    at = _find_header([cells for _, cells in head], wanted)
    if any(width(cells) for _, cells in head[:at]):
        logger.warning("The header of %s is on line %d; what stands above it is not read.", path, head[at][0])
    seen: Counter[str] = Counter()
    names = {}
    for index, cell in enumerate(head[at][1]):
        if cell.strip() or any(index < len(cells) and cells[index].strip() for _, cells in head[at + 1 :]):
            name = cell.strip() or f"column {index + 1}"
            seen[name] += 1
            names[index] = name if seen[name] == 1 else f"{name} ({seen[name]})"

    blanks = skipped = 0
    for line, cells in chain(head[at + 1 :], numbered):
        if not width(cells):
            blanks += 1
            continue
        if len(names) == 1:
            yield from (dict.fromkeys(names.values(), "") for _ in range(blanks))
        blanks, skipped = 0, skipped + (blanks if len(names) > 1 else 0)
        if any(cell.strip() for index, cell in enumerate(cells) if index not in names):
            raise InputError(
                f"Line {line} of {path} has more cells than its header. Quote a text that holds the separator."
            )
        yield {name: cells[index] if index < len(cells) else "" for index, name in names.items()}
    if skipped:
        logger.info("%d wholly empty row(s) of %s are not counted as rows.", skipped, path)
