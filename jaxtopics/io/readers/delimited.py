"""CSV and TSV as people save them, whatever the separator."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from jaxtopics.corpus.texts import MAX_CHARACTERS
from jaxtopics.errors import InputError
from jaxtopics.io.readers.columns import SAMPLE, Row, is_familiar, is_text_name
from jaxtopics.io.readers.grid import named_rows
from jaxtopics.io.readers.header import PREAMBLE, is_document
from jaxtopics.io.readers.lines import Lines
from jaxtopics.settings import Reading

logger = logging.getLogger(__name__)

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
    rest_agree = regular > 0.9 or agreeing >= len(rows) - 4 >= 3
    titled = rest_agree and not any(cell[:1] == " " for cell in header)
    return named, regular * (titled and not is_text_name(rows[0][0], wanted)), cells


def _choose_separator(lines: list[str], wanted: str | None) -> str:
    merits = {sign: _merit(rows, wanted) for sign in SEPARATORS if (rows := _shapes(lines, sign))}
    best = max(merits, key=merits.__getitem__, default=NONE)
    return best if merits and any(merits[best][:2]) else NONE


def _is_quoted(lines: Lines) -> bool:
    """Whether quotes enclose cells. Many programs write TSV with no quoting, where a quote is only a character.

    The reading that leaves fewer rows of an unusual width wins. If that is a tie, no line is joined to another.
    """
    unquoted: Counter[int] = Counter()
    for line in filter(str.strip, lines):
        if line.rstrip("\r\n").endswith('\t"'):
            return True
        unquoted[line.count("\t") + 1] += 1
    try:
        quoted = Counter(map(len, csv.reader(filter(str.strip, lines), delimiter="\t", strict=True)))
    except csv.Error:
        return len(unquoted) > 1  # and then reading it names the line
    width = quoted.most_common(1)[0][0]
    if quoted.total() == unquoted.total() or quoted.total() - quoted[width] < unquoted.total() - unquoted[width]:
        return True
    logger.warning("Each line of %s is read as a row, though some quotes could join several.", lines.path)
    return False


def _numbered(lines: Iterable[str], path: Path, separator: str, dialect: dict) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, strict=True, **dialect)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"The row at line {line} of {path} cannot be read ({str(error).replace(NONE, ',')}). "
            "A quoted cell must end with its quote, "
            'and a quote inside it is written "".'
        ) from error


def has_header(lines: list[str]) -> bool:
    """Whether a text file is a table, and not a document on each line.

    Args:
        lines: Its first lines, of which there is at least one.

    Returns:
        True if it has names between tabs, as Excel saves `.txt`, or a usual name among others.
    """
    rows = [line.rstrip("\r\n").split("\t") for line in lines]
    wide = [number for number, cells in enumerate(rows[:PREAMBLE]) if len(cells) > 2]
    first, *rest = rows[wide[0] :] if wide and len(rows[0]) == 1 else rows  # below any title
    if len(first) == 1:
        names = [name.strip('"\r\n') for name in re.split("[,;]", lines[0])]
        return len(names) > 1 and any(map(is_familiar, names)) and not any(name.startswith(" ") for name in names)
    names = [cell.strip().strip('"') for cell in first if cell.strip()]
    # Among many columns some names are long. The one over the documents must not be like them.
    columns = zip(*(cells for cells in rows if len(cells) == len(first)), strict=True)
    over_documents = max(columns, key=lambda column: sum(map(len, column)))[0].strip('"')
    is_name = len(over_documents.split()) <= 3 or over_documents.endswith("?")
    like_names = is_name if len(names) > 2 else all(len(name.split()) <= 2 for name in names)
    is_named = any(map(is_familiar, first)) or (like_names and all(name[:1].isalpha() or name == "#" for name in names))
    is_regular = 2 * sum(len(cells) == len(first) for cells in rest) > len(rest)
    return bool(names) and is_named and is_regular and not is_document(first, rest)


def delimited_rows(lines: Lines, options: Reading) -> Iterator[Row]:
    """Read a table, working out its separator and its quoting.

    Args:
        lines: The file, which may be gone through more than once.
        options: `text_column` helps to find the separator and the header, and `header` settles the latter.

    Returns:
        The rows below the header, read as they are asked for.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    path, head, start = lines.path, list(islice(lines, 5 * SAMPLE)), 0
    if head and (declared := re.fullmatch(r'"?sep=(.)"?[\r\n]*', head[0])):  # Excel's own hint
        separator, head, start = declared[1], head[1:], 1
    else:
        try:
            separator = _choose_separator(head, options.text_column)
        except csv.Error as error:
            raise InputError(f"{path} cannot be read as a table ({error}).") from error
    first = next((cells for cells in _shapes(head[:PREAMBLE], separator) if len(cells) > 1), ["", ""])
    dialect = {
        "quoting": csv.QUOTE_MINIMAL if separator != "\t" or _is_quoted(lines) else csv.QUOTE_NONE,
        "skipinitialspace": all(cell.startswith(" ") for cell in first[1:]),
    }
    below_hint = chain(["\n"] * start, islice(lines, start, None))  # the lines keep their numbers
    return named_rows(_numbered(below_hint, path, separator, dialect), path, options)
