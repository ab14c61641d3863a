"""CSV and TSV as people save them, whatever the separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from jaxtopics.corpus.texts import MAX_CHARACTERS
from jaxtopics.errors import InputError
from jaxtopics.readers.columns import SAMPLE, Row, is_familiar, is_text_name
from jaxtopics.readers.grid import named_rows
from jaxtopics.readers.header import PREAMBLE, is_document
from jaxtopics.settings import Reading

SEPARATORS = ",;\t|"
NONE = "\0"  # a separator that never occurs: the table has one column


def _shapes(lines: list[str], separator: str) -> list[list[str]]:
    return [cells for cells in islice(csv.reader(lines, delimiter=separator), SAMPLE) if any(map(str.strip, cells))]


def _merit(rows: list[list[str]], wanted: str | None) -> tuple[bool, float, int]:
    """Whether a separator sets the text column's name apart, and how regular a table it makes."""
    named = any(len(row) > 1 and any(is_text_name(cell, wanted) for cell in row) for row in rows[:PREAMBLE])
    cells, agreeing = Counter(map(len, rows[1:] or rows)).most_common(1)[0]
    regular = agreeing / max(1, len(rows) - 1) if cells > 1 else 0.0
    if len(rows[0]) > 1:
        return named, 1 + regular, cells
    # A first line with no separator is a title only if the rest agree, and the separator is not prose's comma.
    header = next(row for row in rows[1:] or rows if len(row) == cells)
    titled = (regular > 0.9 or agreeing >= len(rows) - 4 >= 3) and not any(cell[:1] == " " for cell in header)
    return named, regular * (titled and not is_text_name(rows[0][0], wanted)), cells


def _choose_separator(lines: list[str], wanted: str | None) -> str:
    merits = {sign: _merit(rows, wanted) for sign in SEPARATORS if (rows := _shapes(lines, sign))}
    best = max(merits, key=merits.__getitem__, default=NONE)
    return best if merits and any(merits[best][:2]) else NONE


def _is_quoted(lines: list[str]) -> bool:
    """Whether quotes enclose cells. Many programs write TSV with no quoting, where a quote is only a character."""
    rows = [line for line in lines if line.strip()]
    with suppress(csv.Error):
        if len(list(csv.reader(rows, delimiter="\t", strict=True))) == len(rows):
            return True
    return len({line.count("\t") for line in rows}) > 1 or any(line.rstrip("\r\n").endswith('\t"') for line in rows)


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell has the row with the next number in it, or whole rows of tabs."""
    following = f"\n{int(cells[0]) + 1}{separator}" if cells[0].isdecimal() and len(cells[0]) < 20 else NONE
    return any(
        following in cell
        or (separator == "\t" and cell.count("\t") == cell.count("\n") * (len(cells) - 1) and len(cell) > 40)
        for cell in cells
        if "\n" in cell
    )


def _numbered(lines: Iterable[str], path: Path, separator: str, dialect: dict) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, strict=True, **dialect)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and len(cells) > 1 and _holds_rows(cells, separator):
                raise csv.Error("a quote seems to swallow the rows below it")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"The row at line {line} of {path} cannot be read ({str(error).replace(NONE, ',')}). "
            "A quoted cell must end with its quote, "
            'and a quote inside it is written "".'
        ) from error


def has_header(lines: list[str]) -> bool:
    """Whether a text file is a table: with names between tabs, as Excel saves `.txt`, or a usual name among others."""
    first, *rest = [line.split("\t") for line in lines]
    if len(first) == 1:
        names = [name.strip('"\r\n') for name in re.split("[,;]", lines[0])]
        return len(names) > 1 and any(map(is_familiar, names)) and not any(name.startswith(" ") for name in names)
    short = all(cell.strip()[:1].isalpha() and len(cell.split()) <= 2 for cell in first[not first[0] :])
    named = (short or any(map(is_familiar, first))) and not is_document(first, rest)
    return named and 2 * sum(len(cells) == len(first) for cells in rest) > len(rest)


def delimited_rows(lines: Iterator[str], path: Path, options: Reading) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    head = list(islice(lines, 5 * SAMPLE))
    if head and (declared := re.fullmatch(r'"?sep=(.)"?[\r\n]*', head[0])):  # Excel's own hint
        separator, head[0] = declared[1], "\n"
    else:
        try:
            separator = _choose_separator(head, options.text_column)
        except csv.Error as error:
            raise InputError(f"{path} cannot be read as a table ({error}).") from error
    first = next((cells for cells in _shapes(head[:PREAMBLE], separator) if len(cells) > 1), ["", ""])
    dialect = {
        "quoting": csv.QUOTE_MINIMAL if separator != "\t" or _is_quoted(head) else csv.QUOTE_NONE,
        "skipinitialspace": all(cell.startswith(" ") for cell in first[1:]),
    }
    return named_rows(_numbered(chain(head, lines), path, separator, dialect), path, options)
