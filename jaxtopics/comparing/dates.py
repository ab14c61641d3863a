"""A column of dates as people spell them, and the calendar periods that they fall in."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import date, datetime, timedelta
from typing import NamedTuple

from dateutil import parser

from jaxtopics.errors import InputError, require
from jaxtopics.settings import PERIODS

DAY, WEEK, MONTH, QUARTER, YEAR = PERIODS
LONGEST = 80  # characters. A longer cell is no date

_TIME = re.compile(
    r"(?:T|\b)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?i:[ap]\.?m\b\.?)?\s*(?:Z\b|[A-Z]{3,4}\b)?(?:\s*[+-]\d\d:?\d\d)?"
    r"(?:\s*\(.*\))?"
)
_YEAR = r"(?P<year>(?:1[6-9]|2[01])\d\d)"
_PLAIN_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日?",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_YEAR}[-/年](?P<month>\d\d?)月?",
        rf"(?P<month>\d\d?)[-/]{_YEAR}",
        rf"{_YEAR}[-/ ]?Q(?P<quarter>[1-4])",
        rf"Q(?P<quarter>[1-4])[-/ ]?{_YEAR}",
    )
]
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_SCHOOL_YEAR = re.compile(r"\d\d(\d\d)[-/](\d\d)")
_MONTH_AND_SHORT_YEAR = re.compile(r"([^\W\d]+)-(\d\d)")  # Mar-24, as Excel shows a month


class _Words(parser.parserinfo):
    """Months in German, French, Spanish, Portuguese, Italian and Dutch too."""

    JUMP = [*parser.parserinfo.JUMP, "de", "er", "um", "à"]
    MONTHS = [
        (*english, *others.split())
        for english, others in zip(
            parser.parserinfo.MONTHS,
            [
                "januar janvier janv enero ene janeiro gennaio januari",
                "februar février févr febrero fevereiro febbraio februari",
                "märz mär mars marzo março maart",
                "avril avr abril abr aprile",
                "mai mayo maio maggio mei",
                "juni juin junio junho giugno",
                "juli juillet juil julio julho luglio",
                "août agosto ago augustus",
                "septembre septiembre setembro settembre",
                "oktober okt octobre octubre outubro ottobre",
                "novembre noviembre novembro",
                "dezember dez décembre déc diciembre dic dezembro dicembre",
            ],
            strict=True,
        )
    ]


_WORDS = _Words()
_PARSER = parser.parser(_WORDS)


class Dated(NamedTuple):
    """What a cell says of when."""

    day: date  # the first that it may mean
    period: str  # the shortest that it names


def month_number(word: str) -> int | None:
    """Look a month up.

    Args:
        word: Such as "March", "mar" or "März".

    Returns:
        From 1 to 12; or None if it is no month's name.
    """
    return _WORDS.month(word)


def _in_words(cell: str) -> Dated | None:
    """dateutil fills what a cell lacks from a default, so two defaults show what it has."""
    if not any(map(month_number, re.findall(r"[^\W\d]+", cell))):
        return None
    if short := _MONTH_AND_SHORT_YEAR.fullmatch(cell):
        cell = f"{short[1]} {_WORDS.convertyear(int(short[2]))}"
    first, second = (_PARSER.parse(cell, datetime(year, 1, day), True) for year, day in ((2000, 1), (2004, 2)))
    return Dated(first.date(), DAY if first == second else MONTH) if first.year == second.year else None


def _read(cell: str, day_first: Mapping[str, bool]) -> Dated | None:
    if parts := _YEAR_LAST.fullmatch(cell):
        month, day = (parts[3], parts[1]) if day_first[parts[2]] else (parts[1], parts[3])
        return Dated(date(_WORDS.convertyear(int(parts[4])), int(month), int(day)), DAY)
    for form in _PLAIN_FORMS:
        if parts := form.fullmatch(cell):
            known = {name: int(digits) for name, digits in parts.groupdict().items()}
            start = date(known["year"], known.get("month", 3 * known.get("quarter", 1) - 2), known.get("day", 1))
            return Dated(start, DAY if "day" in known else MONTH if "month" in known else QUARTER)
    return _in_words(cell)


def _is_day_first(dates: list[re.Match[str]], column: str) -> bool:
    """The column itself shows the order, if one side passes 12 somewhere and the other never does."""
    proofs = [
        next((parts[0] for parts in dates if int(parts[side]) > 12 >= int(parts[4 - side])), "") for side in (1, 3)
    ]
    require(
        not all(proofs),
        f"The column {column!r} has the day first in {proofs[0]}, and the month first in {proofs[1]}. "
        "Write its dates one way, such as 2024-03-25.",
    )
    firsts, lasts = ({parts[side] for parts in dates} for side in (1, 4))
    require(
        len(lasts) <= 12 or len(firsts) > 3 or max(map(len, lasts)) > 2 or not proofs[0],
        f"In the column {column!r}, {proofs[0]} may start or end with its year. Write the years with four digits.",
    )
    unclear = [parts[0] for parts in dates if int(parts[1]) != int(parts[3]) and int(parts[1]) <= 12]
    if unclear and not any(proofs):
        raise InputError(
            f"In the column {column!r}, day and month cannot be told apart in dates such as {', '.join(unclear[:2])}. "
            "Pass --day_first or --noday_first, or write them as 2024-03-25."
        )
    return bool(proofs[0])


def read_dates(cells: Collection[str], column: str, day_first: bool | None = None) -> dict[str, Dated]:
    """Read a column's dates. It is an error if their order of day and month is in doubt.

    Args:
        cells: Its distinct cells, with no space around them.
        column: Its name, for messages.
        day_first: Whether 03/04/2024 is in April, where the column does not show that itself.

    Returns:
        Those cells that are dates. A time of day, and its zone, are passed over.
    """
    days = {cell: _TIME.sub(" ", cell).strip(" ,") if ":" in cell else cell for cell in cells if len(cell) <= LONGEST}
    distinct = sorted(set(days.values()))
    spans = [parts for cell in distinct if (parts := _SCHOOL_YEAR.fullmatch(cell))]
    if spans and all(int(parts[2]) == (int(parts[1]) + 1) % 100 for parts in spans):
        return {}
    by_separator = defaultdict(list)
    for parts in filter(None, map(_YEAR_LAST.fullmatch, distinct)):
        by_separator[parts[2]].append(parts)
    orders = {}
    for separator, dates in by_separator.items():
        is_settled = any(max(int(parts[1]), int(parts[3])) > 12 for parts in dates)
        orders[separator] = _is_day_first(dates, column) if is_settled or day_first is None else day_first
    found = {}
    for cell in distinct:
        try:
            found[cell] = _read(cell, orders)
        except (ValueError, OverflowError):  # such as 31/02/2024
            found[cell] = None
    return {cell: dated for cell, day in days.items() if (dated := found[day])}


def period_name(day: date, period: str) -> str:
    """Name the period that a day falls in, so that the names sort as the periods do.

    Args:
        day: Any.
        period: One of `PERIODS`.

    Returns:
        Such as "2024-03-25", "Week of 2024-03-25" from its Monday, "2024-03", "2024-Q1" or "2024".
    """
    if period == WEEK:
        return f"Week of {day - timedelta(day.weekday())}"
    if period == QUARTER:
        return f"{day.year}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: {DAY: 10, MONTH: 7, YEAR: 4}[period]]
