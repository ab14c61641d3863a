"""CSV and TSV as people save them, whatever the separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from jaxtopics.corpus.columns import PREAMBLE, SAMPLE, Row, is_text_name, named_rows
from jaxtopics.corpus.texts import MAX_CHARACTERS
from jaxtopics.errors import InputError

SEPARATORS = ",;\t|"
NONE = "\0"  # a separator that never occurs: the table has one column


def _shapes(lines: list[str], separator: str) -> list[list[str]]:
    return [
        cells
        for cells in islice(csv.reader(lines, delimiter=separator), SAMPLE)
        if any(map(str.strip, cells))
    ]


def _choose_separator(lines: list[str], wanted: str | None) -> str:
    """The one that sets the text column's name apart, and cuts the most rows into the same number of cells."""

    def merit(separator: str) -> tuple[bool, float, int]:
        rows = _shapes(lines, separator)
        cells, number = Counter(map(len, rows[1:] or rows)).most_common(1)[0] if rows else (1, 0)
        named = any(
            len(row) > 1 and any(is_text_name(cell, wanted) for cell in row) for row in rows[:PREAMBLE]
        )
        heads = bool(rows) and len(rows[0]) > 1
        regular = number / max(1, len(rows) - 1) if cells > 1 else 0.0
        # A first line with no separator is a title only if the rows below agree beyond chance.
        return (
            named,
            regular + heads
            if heads or (regular > 0.9 or number >= len(rows) - 4 >= 3) and cells > 1
            else 0.0,
            cells,
        )

    best = max(SEPARATORS, key=merit)
    alone = _shapes(lines, NONE)[:1]
    named, score, _ = merit(best)
    return best if named or (score and not is_text_name(alone[0][0], wanted)) else NONE


def _is_quoted(lines: list[str]) -> bool:
    """Whether quotes enclose cells. Many programs write TSV with no quoting, where a quote is only a character."""
    rows = [line for line in lines if line.strip()]
    with suppress(csv.Error):
        if len(list(csv.reader(rows, delimiter="\t", strict=True))) == len(rows):
            return True
    return len({line.count("\t") for line in rows}) > 1


def _numbered(
    lines: Iterable[str], path: Path, separator: str, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        lines, delimiter=separator, strict=True, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    )
    line = 1
    try:
        for cells in reader:
            yield line, [cell.replace("\r\n", "\n") for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"The row at line {line} of {path} cannot be read ({error}). A quoted cell must end with its quote, "
            'and a quote inside it is written "".'
        ) from error


def delimited_rows(lines: Iterator[str], path: Path, wanted: str | None) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    head = list(islice(lines, 5 * SAMPLE))
    if head and (declared := re.fullmatch(r'"?sep=(.)"?[\r\n]*', head[0])):  # Excel's own hint
        separator, head[0] = declared[1], "\n"
    else:
        try:
            separator = _choose_separator(head, wanted)
        except csv.Error as error:
            raise InputError(f"{path} cannot be read as a table ({error}).") from error
    quoted = separator != "\t" or _is_quoted(head)
    return named_rows(_numbered(chain(head, lines), path, separator, quoted), path, wanted)
