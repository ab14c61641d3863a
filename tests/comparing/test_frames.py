"""What Python's callers say of dates, beside what a folder remembers."""

import pytest

from jaxtopics.frames import grouped
from jaxtopics.report.source import Source
from jaxtopics.settings import Grouping


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (Grouping(), Grouping("month", True)),
        (Grouping(period="quarter"), Grouping("quarter", True)),
        (Grouping(day_first=False), Grouping("month", False)),
    ],
)
def test_what_is_not_said_of_dates_stays_as_the_folder_had_it(said, expected):
    columns = {"text": ["a", "b"] * 20, "when": ["03/04/2024", "07/08/2024"] * 20}
    source = Source("replies", columns, "text", ("when",), Grouping("month", True))
    assert grouped(source, None, said).grouping == expected
