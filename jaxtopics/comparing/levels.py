"""Turn a column's cells into a few levels: groups, ranges of numbers, or calendar periods."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import compress
from typing import NamedTuple

import numpy as np
from jaxtyping import Int

from jaxtopics.comparing.dates import DAY, MONTH, WEEK, YEAR, Dated, month_number, period_name, read_dates
from jaxtopics.errors import require
from jaxtopics.io.readers.columns import fold
from jaxtopics.settings import PERIODS, Grouping

OTHERS, BLANK = "(others)", "(blank)"
RARE, RARE_SHARE = (3, 10), 0.02  # a label with fewer rows than this share, kept between those bounds, is pooled
ROWS_IN_PERIOD = 20  # on average, or longer periods are taken

_NUMBER = re.compile(r"[$£€]? ?(?P<digits>[+-]?(?!0\d)\d[\d.,]*(?:e[+-]?\d+)?) ?[%€]?")  # 007 is a code
_THOUSANDS = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+([^{mark}\d]\d+)?") for mark in ",."}


class Detail(NamedTuple):
    """How many levels a column may have."""

    steps: int  # distinct numbers or periods, past which they are gathered
    ranges: int  # that numbers are gathered into
    labels: int


TO_SHOW = Detail(24, 6, 60)  # two years of months; a country's regions
TO_HOLD_FIXED = Detail(60, 20, 500)  # what varies within a level is not held fixed, so these are finer


class Levels(NamedTuple):
    """A column's levels, in the order shown: its numbers or periods, its labels, the pooled labels, and the blanks."""

    column: str
    names: list[str]
    codes: Int[np.ndarray, " rows"]  # each row's place in `names`
    num_ordered: int  # how many of the first are numbers or periods
    is_time: bool


def _read_numbers(cells: Iterable[str]) -> dict[str, float]:
    """A comma marks thousands if it does so wherever the column has one. Otherwise it marks decimals."""
    digits = {cell: found["digits"] for cell in cells if (found := _NUMBER.fullmatch(cell))}
    thousands = "," if all(_THOUSANDS[","].fullmatch(text) for text in digits.values() if "," in text) else "."
    numbers = {}
    for cell, text in digits.items():
        plain = (text.replace(thousands, "") if _THOUSANDS[thousands].fullmatch(text) else text).replace(",", ".")
        if plain.count(".") <= 1:
            numbers[cell] = float(plain)
    return numbers


def _ranges(numbers: Mapping[str, float], uses: Counter[str], detail: Detail) -> dict[str, str]:
    """Each number's level, in order. Many become ranges with about as many rows each."""
    cells = sorted(numbers, key=lambda cell: (numbers[cell], len(cell), cell))
    values, firsts, places = np.unique([numbers[cell] for cell in cells], return_index=True, return_inverse=True)
    range_of = np.arange(len(values))
    if len(values) > detail.steps:
        rows = np.bincount(places, [uses[cell] for cell in cells])
        range_of = ((np.cumsum(rows) - rows / 2) / rows.sum() * detail.ranges).astype(int)
    names = {}
    for number in np.unique(range_of):
        low, high = (cells[first] for first in firsts[range_of == number][[0, -1]])
        names[number] = low if low == high else f"{low}{' to ' if '-' in low else '–'}{high}"
    return {cell: names[range_of[place]] for cell, place in zip(cells, places, strict=True)}


def _periods(dates: Mapping[str, Dated], rows: int, column: str, asked: str | None, detail: Detail) -> dict[str, str]:
    """Each date's level, in order. Unless the user says, they are the shortest that leave few, and enough rows."""
    vaguest = max(dates, key=lambda cell: PERIODS.index(dates[cell].period))
    possible = list(PERIODS[PERIODS.index(dates[vaguest].period) :])
    require(
        asked in (None, *possible), f"The column {column!r} has {vaguest}, which names no {asked}. Change --period."
    )
    days = {dated.day for dated in dates.values()}
    counts = {period: len({period_name(day, period) for day in days}) for period in possible}
    usual = [period for period in possible if period not in (DAY, WEEK) or counts[MONTH] == 1]
    parting = [period for period in usual if counts[period] > 1] or usual[-1:]
    most = min(detail.steps, rows / ROWS_IN_PERIOD)
    period = asked or next((period for period in parting if counts[period] <= most), parting[-1])
    names = {day: period_name(day, period) for day in days}
    if not asked and counts[period] > detail.steps:
        assert period == YEAR
        names = {day: f"{day.year // 10}0s" for day in days}
    require(
        len(set(names.values())) <= TO_HOLD_FIXED.labels,
        f"The column {column!r} spans over {TO_HOLD_FIXED.labels} {period}s. Choose a longer --period.",
    )
    return {cell: names[dates[cell].day] for cell in sorted(dates, key=dates.__getitem__)}


def natural_order(label: str) -> list:
    """Sort Ward 9 before Ward 10.

    Args:
        label: A cell.

    Returns:
        A key to sort by.
    """
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d{1,18})", fold(label)))]


def _labels(uses: Counter[str], rows: int, detail: Detail) -> dict[str, str]:
    """Each label's level, in order. Case and spacing tell none apart, and the rare are pooled."""
    spellings: dict[str, str] = {}
    sizes: Counter[str] = Counter()
    for cell in sorted(uses, key=lambda cell: (-uses[cell], cell)):
        sizes[spellings.setdefault(fold(cell), cell)] += uses[cell]
    least = np.clip(RARE_SHARE * rows, *RARE)
    shown = [label for label, size in sizes.most_common(detail.labels) if size >= least]
    shown = list(sizes) if len(shown) + 1 == len(sizes) else shown  # one alone is no pool
    shown.sort(key=(lambda label: month_number(label) or 0) if all(map(month_number, shown)) else natural_order)
    places = {label: place for place, label in enumerate(shown)}
    cells = sorted(uses, key=lambda cell: places.get(spellings[fold(cell)], len(shown)))
    return {cell: label if (label := spellings[fold(cell)]) in places else OTHERS for cell in cells}


def find_levels(
    column: str, cells: Sequence[str], grouping: Grouping, detail: Detail = TO_SHOW, among: Iterable | None = None
) -> Levels:
    """Give each row a level. A column is of dates or numbers if most of its filled cells are.

    Args:
        column: Its name.
        cells: One for each row.
        grouping: What the user says of dates.
        detail: How many levels there may be.
        among: Whether each row is to have one; by default all are. The others still show how dates are written.

    Returns:
        The levels. Each has a row.
    """
    cells = [cell.strip() for cell in cells]
    dates = read_dates(set(cells), column, grouping.day_first)
    cells = cells if among is None else list(compress(cells, among))
    uses = Counter(filter(None, cells))

    def is_most(some: Iterable[str]) -> bool:
        return 2 * sum(uses[cell] for cell in some) > uses.total()

    ordered: dict[str, str] = {}
    dates, numbers = {cell: dated for cell, dated in dates.items() if cell in uses}, _read_numbers(uses)
    is_time = is_most(dates)
    if is_time:
        ordered = _periods(dates, len(cells), column, grouping.period, detail)
    elif is_most(numbers):
        is_time = all(number.is_integer() and 1600 <= number < 2200 for number in numbers.values())
        if is_time:
            years = {cell: Dated(date(int(year), 1, 1), YEAR) for cell, year in numbers.items()}
            ordered = _periods(years, len(cells), column, grouping.period, detail)
        else:
            ordered = _ranges(numbers, uses, detail)
    labels = Counter({cell: rows for cell, rows in uses.items() if cell not in ordered})
    level_of = ordered | _labels(labels, len(cells), detail) | ({"": BLANK} if "" in cells else {})
    places = {name: place for place, name in enumerate(dict.fromkeys(level_of.values()))}
    codes = np.array([places[level_of[cell]] for cell in cells], int)
    return Levels(column, list(places), codes, len(set(ordered.values())), is_time)


def check_parting(levels: Levels, may_be_constant: bool = False) -> None:
    """Refuse a column that does not part the rows into groups.

    Args:
        levels: Its levels.
        may_be_constant: Whether to let a column pass that has one value throughout.
    """
    has_own_level = any(name not in (OTHERS, BLANK) for name in levels.names)
    require(
        has_own_level or OTHERS not in levels.names,
        f"Nearly every row has its own value in {levels.column!r}. Choose a column of groups, numbers or dates.",
    )
    require(
        may_be_constant or len(levels.names) > 1,
        f"Every row has {levels.names[0]} for {levels.column!r}, so there is nothing to compare. "
        f"Choose another column{' or --period' * levels.is_time}.",
    )
