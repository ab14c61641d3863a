from datetime import date, timedelta

import numpy as np
import pytest

from jaxtopics import InputError
from jaxtopics.comparing.dates import read_dates
from jaxtopics.comparing.levels import find_levels
from jaxtopics.settings import Grouping

SPELLINGS = [
    *"%Y-%m-%d|%Y-%m-%dT23:30:00+05:00|%Y/%m/%d 9:05|%Y%m%d|%Y年%m月%d日|%d/%m/%Y|%m/%d/%Y 1:05 PM|%d.%m.%y".split("|"),
    *"%d-%b-%y|%d %B %Y|%B %d, %Y|%A, %b %d %Y at 10:00|%a %b %d 12:00:00 PST %Y".split("|"),
]
DAYS = [date(2023, 11, 1) + timedelta(3 * step) for step in range(120)]


def levels(cells, **grouping):
    found = find_levels("when", cells, Grouping(**grouping))
    return found.names, [found.names[code] for code in found.codes]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_months_alone_or_among_others(spelling):
    expected = [day.strftime("%Y-%m") for day in DAYS]
    for others in spelling, "%Y-%m-%d":
        cells = [day.strftime(spelling if place % 2 else others) for place, day in enumerate(DAYS)]
        assert levels(cells, period="month") == (sorted(set(expected)), expected)


@pytest.mark.parametrize(
    ("cell", "day"),
    [("3. März 2024", (3, 3)), ("1er août 2024", (8, 1)), ("5 de enero de 2024", (1, 5)), ("Mar-24", (3, 1))]
    + [("March 3rd, 2024", (3, 3)), ("Q3 2024", (7, 1)), ("04/2024", (4, 1)), ("March 3", None), ("31/02/2024", None)],
)
def test_other_ways_to_say_when(cell, day):
    assert [dated.day for dated in read_dates([cell], "when").values()] == ([date(2024, *day)] if day else [])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["03/04/2024", "05/06/2024", "2024-12-25"], "cannot be told apart in dates such as 03/04/2024"),
        (["25.03.2024", "03/04/2024"], "cannot be told apart"),
        (["25/03/2024", "03/25/2024"], "day first in 25/03/2024, and the month first in 03/25/2024"),
        ([f"24/03/{day}" for day in range(10, 28)], "four digits"),
    ],
)
def test_doubtful_dates_are_refused(cells, message):
    with pytest.raises(InputError, match=message):
        levels(cells)


def test_the_user_settles_day_and_month_only_where_the_column_does_not():
    assert levels(["03/04/2024", "05/06/2024"], day_first=True, period="month")[0] == ["2024-04", "2024-06"]
    assert levels(["03/04/2024", "05/06/2024"], day_first=False, period="month")[0] == ["2024-03", "2024-05"]
    assert levels(["03/04/2024", "25/06/2024"], day_first=False, period="month")[0] == ["2024-04", "2024-06"]


def test_a_row_with_no_text_still_shows_the_order_of_day_and_month():
    assert find_levels("when", ["03/04/2024", "25/06/2024"], Grouping("month"), among=[True, False]).names == [
        "2024-04"
    ]


def test_uneven_dates_become_calendar_periods():
    cells = [*[f"2024-03-0{day}" for day in (1, 2, 3)] * 50, *map(str, DAYS), "", "unknown"]
    assert levels(cells)[0][:2] + levels(cells)[0][-2:] == ["2023-11", "2023-12", "unknown", "(blank)"]
    assert levels(cells, period="quarter")[0][:2] == ["2023-Q4", "2024-Q1"]
    assert levels([str(date(2024, 3, day)) for day in range(4, 18)] * 5)[0] == [
        "Week of 2024-03-04",
        "Week of 2024-03-11",
    ]
    with pytest.raises(InputError, match="names no month"):
        levels(["2024-Q1", "2024-Q2"], period="month")


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["10", "9", "9.0", "Not said", ""], ["9", "10", "Not said", "(blank)"]),
        (["1,200", "£900", "30%"], ["30%", "£900", "1,200"]),
        (["1,25", "1,3", "1.000,5"], ["1,25", "1,3", "1.000,5"]),
        (["Ward 10", "Ward 9", "ward  9 ", "Ward 9"], ["Ward 9", "Ward 10"]),
        (["007", "07", "6a"], ["6a", "007", "07"]),
        ([*map(str, range(1985, 2015))], ["1980s", "1990s", "2000s", "2010s"]),
        (["March", "April", "January"], ["January", "March", "April"]),
        (["2010-11", "2011-12", "2012-13"], ["2010-11", "2011-12", "2012-13"]),
    ],
)
def test_levels_are_in_their_natural_order(cells, names):
    assert levels(cells * 3)[0] == names


def test_rare_labels_are_pooled_and_many_numbers_become_ranges_of_like_size():
    assert levels(["a"] * 50 + ["b"] * 50 + ["c", "d", " "])[0] == ["a", "b", "(others)", "(blank)"]
    ages = np.random.default_rng(0).geometric(0.05, 600)
    names, by_row = levels(list(map(str, ages)))
    assert all(
        int(name.split("–")[0]) <= age <= int(name.split("–")[-1]) for name, age in zip(by_row, ages, strict=True)
    )
    assert all(70 < by_row.count(name) < 130 for name in names)
