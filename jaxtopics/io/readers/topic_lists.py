"""Any model's topics, from a file."""

import re
from itertools import islice
from pathlib import Path

from jaxtopics.errors import require
from jaxtopics.io.readers.columns import fold, unguarded
from jaxtopics.io.readers.delimited import SEPARATORS
from jaxtopics.io.readers.header import PREAMBLE
from jaxtopics.io.readers.lines import Lines, suffix
from jaxtopics.io.readers.table import is_table, read_table
from jaxtopics.settings import Reading

_TOPIC_NUMBER = re.compile(r"(?i)topic|(topic)?[ #]*-?\d+([:.]|: .*)?")


def _has_words_column(path: Path) -> bool:
    """Every table but a CSV file must have one. That may instead hold a word in each cell, with no header."""
    if suffix(path) not in (".csv", ".tsv"):
        return is_table(path)
    rows = (re.split(f"[{SEPARATORS}]", line) for line in islice(Lines(path), PREAMBLE))
    return any(fold(cell).strip('"') == "words" for cells in rows for cell in cells)


def _words(line: str) -> list[str]:
    """Spaces separate words where no comma or semicolon does."""
    if line.lstrip().startswith(("['", '["')):  # a list, as Python prints it
        line = re.sub(r"""^\s*\[['"]|['"]\]\s*$|['"](?=,)|(?<=, )['"]""", "", line)
    parts = re.split("[,;]", line) if re.search("[,;]", line) else line.split()
    return [word.strip() for word in parts if word.strip()]


def read_topics(path: Path) -> list[list[str]]:
    """Read the word lists of any model's topics.

    Args:
        path: A table with a column `words`, or else a file with a line for each topic.

    Returns:
        Each topic's words, in the file's order. A table's row with no words gives an empty list.
    """
    if _has_words_column(path):
        cells = read_table(path, Reading(text_column="words")).texts()
        lines = list(map(unguarded, cells))
    else:
        lines = [line for line in Lines(path) if _words(line)]
    topics = list(map(_words, lines))  # a table's row with no words is a topic too
    worded = list(filter(None, topics))
    require(any(len(topic) > 1 for topic in topics), f"{path} has no topics. Give each topic's words on a line.")
    is_numbered = len(worded) >= 3 and all(_TOPIC_NUMBER.fullmatch(words[0]) for words in worded[1:])
    require(
        not is_numbered,
        f"The lines of {path} start with the topics' numbers. Give words alone, or a table with a column 'words'.",
    )
    return topics
