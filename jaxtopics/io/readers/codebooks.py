"""The user's own themes, as people save such a list."""

import json
import re
from collections.abc import Iterable, Mapping
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from jaxtopics.corpus.private import has_control
from jaxtopics.corpus.words import normalize
from jaxtopics.errors import InputError, require
from jaxtopics.io.readers.columns import Nested, fold, unguarded
from jaxtopics.io.readers.header import PREAMBLE
from jaxtopics.io.readers.table import is_table, read_rows
from jaxtopics.settings import MAX_TOPICS, Reading

LONGEST_NAME = 200  # characters. More is likely to be a file of texts, given in the wrong place
# What each column may be called, the likeliest first. A plural, or a number after the word, makes no difference.
HEADINGS = {
    "name": "name|theme name|code name|topic name|theme|label|category|categories|code|topic|codebook".split("|"),
    "description": ["description", "definition"],
    "keywords": ["keyword", "key word"],
    "examples": ["example", "example text", "example quote"],
}

_BULLET = re.compile(r"(?:[-*•–]|\d{1,3}[.)])\s+")
_BETWEEN_KEYWORDS, _BETWEEN_EXAMPLES = re.compile(r"[,;|\n，、]"), re.compile(r"[|\n;]")
_EXPLAINED = re.compile(r"(.+?)(?::\s|\s[-–—]\s|\t)\s*(\S+(?:\s+\S+){3,})")  # a name, and four words or more


class Theme(NamedTuple):
    """One of the user's themes. Only its name is needed."""

    name: str
    description: str = ""
    keywords: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


def _heading(cell: str) -> tuple[str, int] | None:
    """The field that a column holds, and how likely its heading is."""
    plain = re.sub(r"\W*\(.*\)$|[\W\d]+$", "", fold(cell.replace("_", " ")))
    for field, headings in HEADINGS.items():
        for rank, heading in enumerate(headings):
            if plain in (heading, f"{heading}s") and not (field == "name" and cell.strip()[-1].isdigit()):
                return field, rank
    return None


def _items(cells: Iterable[str], separator: re.Pattern[str]) -> tuple[str, ...]:
    items: list[str] = []
    for cell in cells:
        items += map(str, json.loads(cell)) if isinstance(cell, Nested) else separator.split(cell)
    return tuple(filter(None, map(str.strip, items)))


def _record(cells: Mapping[str, str], where: object) -> Theme:
    """A record's keys are its columns' headings."""
    by_field: dict[str, list[tuple[int, str]]] = {field: [] for field in HEADINGS}
    for key, cell in cells.items():
        if heading := _heading(key):
            by_field[heading[0]].append((heading[1], cell))
    require(by_field["name"], f"{where} has no column `name`. Its columns are: {', '.join(map(repr, cells))}.")
    name, description, keywords, examples = (
        [cell for _, cell in sorted(by_field[field], key=itemgetter(0))] for field in HEADINGS
    )
    require(not isinstance(name[0], Nested), f"{where} has {name[0][:60]} for a name. Give each as one string.")
    return Theme(
        " ".join(unguarded(name[0]).split()),
        " ".join(" ".join(description).split()),
        _items(keywords, _BETWEEN_KEYWORDS),
        _items(examples, _BETWEEN_EXAMPLES),
    )


def checked_themes(records: Iterable[Mapping[str, str]], where: object) -> list[Theme]:
    """Read a codebook's rows. A theme may go on over several, which repeat its name or leave it blank.

    Args:
        records: Each row's cells, by their columns' headings.
        where: The codebook, for messages.

    Returns:
        At least one theme, in order. No two have one name.
    """
    themes: dict[str, Theme] = {}
    key = None
    for theme in filter(any, (_record(cells, where) for cells in records)):
        require(
            theme.name or (key and not theme.description), f"{where} has a row with no name. Name it, or delete it."
        )
        require(len(theme.name) <= LONGEST_NAME, f"{where} has a name of over {LONGEST_NAME} characters. Shorten it.")
        require(not has_control(theme.name), f"{where} has a control character in {theme.name!r}. Take it out.")
        key = normalize(theme.name) or key or ""
        if earlier := themes.get(key):
            require(
                (theme.keywords or theme.examples) and theme.description in ("", earlier.description),
                f"{where} has the theme {theme.name!r} twice. Keep one.",
            )
            theme = Theme(*earlier[:2], earlier.keywords + theme.keywords, earlier.examples + theme.examples)
        themes[key] = theme
        require(len(themes) <= MAX_TOPICS, f"{where} is over the limit of {MAX_TOPICS:,} themes.")
    require(themes, f"{where} has no themes. Put a name on each line.")
    return list(themes.values())


def _listed(lines: list[str], may_explain: bool) -> list[dict[str, str]]:
    """Bullets are no part of a name. A description follows the name only if most lines are so."""
    lines = [line for line in lines if line and not line.startswith(("# ", "```"))]
    bullets = list(map(_BULLET.match, lines))
    if any(bullets) and not bullets[0] and (all(bullets[1:]) or lines[0].endswith(":")):  # the list's title
        lines, bullets = lines[1:], bullets[1:]
    lines = [line[bullet.end() :] if bullet else line for line, bullet in zip(lines, bullets, strict=True)]
    explained = list(map(_EXPLAINED.fullmatch, lines))
    is_explained = may_explain and 2 * sum(map(bool, explained)) > len(lines)
    return [
        {"name": parts[1], "description": parts[2]} if parts and is_explained else {"name": line}
        for line, parts in zip(lines, explained, strict=True)
    ]


def read_codebook(path: Path) -> list[Theme]:
    """Read a name on each line, or a table with `name` and any of `description`, `keywords` and `examples`.

    Args:
        path: A file in any format that texts may have.

    Returns:
        The themes, in order.
    """
    require(path.is_file(), f"There is no codebook {path}.")
    try:
        rows = list(read_rows(path, Reading(header=False)))
    except InputError as error:
        raise InputError(f"The codebook cannot be read. {error}") from error
    if any(map(_heading, rows[0] if rows else ())):  # records, which have keys of their own
        return checked_themes(rows, path)
    grid = [[cell.strip() for cell in row.values()] for row in rows]
    for place, cells in enumerate(grid[:PREAMBLE]):
        if len(cells) == 1 and sum(map(bool, map(_heading, re.split("[,;\t]", cells[0])))) > 1:
            raise InputError(f"{path} has the header {cells[0]!r}, but is no plain table. Delete what is around it.")
        is_name = [(heading or "")[:1] == ("name",) for heading in map(_heading, cells)]
        is_header = len(cells) > 1 or not any(above[0] for above in grid[max(0, place - 1) : place])
        if any(is_name) and is_header:
            header = [cell + " " * column for column, cell in enumerate(cells)]  # so that a heading may be repeated
            return checked_themes((dict(zip(header, row, strict=True)) for row in grid[place + 1 :]), path)
    require(
        all(len(cells) == 1 for cells in grid),
        f"{path} has several columns, and none is headed `name`. Add a header, or put one name on each line of a .txt.",
    )
    return checked_themes(_listed([cells[0] for cells in grid], not is_table(path)), path)
