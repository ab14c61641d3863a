"""topics.xlsx. Every text is written as a string, so that none is read as a formula, a number or a link."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from jaxtopics.comparing.comparison import HEADER
from jaxtopics.comparing.findings import list_findings
from jaxtopics.io.readers.name_tables import TOPICS_SHEET
from jaxtopics.report.charts import share_chart
from jaxtopics.report.files import DOCUMENTS, PASSAGES, TOPICS
from jaxtopics.report.overview import Overview

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_575, 16_384, 32_767  # Excel's limits, below a header
CUT = " [cut: the CSV file has the rest]"
CHARTED, FINDINGS = 20, 5  # bars in the chart; sentences for each comparison
MEASURED, WIDTHS = 200, (8, 80)  # rows that a column's width is judged by; the least and the most, in characters
SUMMARY_WIDTHS = 56, 11, 11
PERCENT, DECIMALS = "0.0%", "0.000"
NUMBER_FORMATS = dict.fromkeys(["share", "low", "high", "difference"], PERCENT) | {"documents": "#,##0"}
NUMBER_FORMATS |= dict.fromkeys(["npmi", "stability", "weight", "q_value"], DECIMALS)

Rows = Iterable[Sequence[Any]]


def _fitting(text: str) -> str:
    """Excel counts a character outside Unicode's first plane as two, and XML has no half of one."""
    if text.isascii() and len(text) <= MOST_CHARACTERS:
        return text
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * MOST_CHARACTERS:
        return units.decode("utf-16-le")
    return units[: 2 * (MOST_CHARACTERS - len(CUT))].decode("utf-16-le", "ignore") + CUT


class _Book:
    """A workbook that is written a row at a time, and remembers what it had to leave out."""

    def __init__(self, path: Path) -> None:
        self.book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
        self.book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same results are the same file
        self.heading = self.book.add_format({"bold": True, "bg_color": "#E4ECFB", "bottom": 1})
        self.formats = {name: self.book.add_format({"num_format": form}) for name, form in NUMBER_FORMATS.items()}
        self.as_text = self.book.add_format({"num_format": "@"})  # so that what is typed there stays text too
        self.left_out: list[str] = []

    def write_row(self, sheet: Any, place: int, cells: Sequence[Any], formats: Sequence[Any]) -> int:
        """Write one row.

        Args:
            sheet: Where.
            place: Its number, from 0.
            cells: None, NaN and "" are left empty.
            formats: For each column's numbers.

        Returns:
            How many cells were cut.
        """
        cut = 0
        for column, (cell, form) in enumerate(zip(cells, formats, strict=False)):
            if isinstance(cell, str):
                if cell:
                    sheet.write_string(place, column, text := _fitting(cell))
                    cut += len(text) != len(cell)
            elif cell is not None and cell == cell:
                sheet.write_number(place, column, cell, form)
        return cut

    def add_table(self, name: str, table: Rows, file: str, typed: str | None = None) -> None:
        """Add a sheet with a frozen header and filters.

        Args:
            name: The sheet's.
            table: The header, and then the rows.
            file: Where to find whatever does not fit.
            typed: A column that people will type in.
        """
        sheet, rows = self.book.add_worksheet(name), iter(table)
        whole_header, first = list(next(rows)), list(islice(rows, MEASURED))
        header = whole_header[:MOST_COLUMNS]
        for column, title in enumerate(header):
            lengths = [len(cell) for row in first if isinstance(cell := row[column], str)]
            width = min(max(WIDTHS[0], len(title) + 4, max(lengths, default=0) + 1), WIDTHS[1])
            sheet.set_column(column, column, width, self.as_text if title == typed else None)
            sheet.write_string(0, column, _fitting(title), self.heading)
        formats, last, cut = [self.formats.get(title) for title in header], 0, 0
        for last, row in enumerate(islice(rows := chain(first, rows), MOST_ROWS), 1):
            cut += self.write_row(sheet, last, row, formats)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, last, len(header) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        if more := sum(1 for _ in rows):
            self.left_out.append(f"The sheet {name} stops at Excel's last row. {file} has the other {more:,}.")
        if len(whole_header) > len(header):
            self.left_out.append(f"The sheet {name} stops at Excel's last column. {file} has the others.")
        if cut:
            self.left_out.append(
                f"In the sheet {name}, {cut:,} cell(s) are cut at Excel's limit. {file} has them whole."
            )


def _comparison_rows(overview: Overview) -> Iterator[Sequence[Any]]:
    yield ["by", *HEADER]
    for comparison in overview.all_comparisons:
        yield from ([comparison.levels.column, *row] for row in comparison.rows())


def _write_summary(book: _Book, sheet: Any, overview: Overview) -> None:
    """The findings on the left, with the table that the chart beside them draws."""
    title, bold = (book.book.add_format({"bold": True, "font_size": size}) for size in (16, 12))
    wrapped, place = book.book.add_format({"text_wrap": True, "valign": "top"}), 1
    for column, width in enumerate(SUMMARY_WIDTHS):
        sheet.set_column(column, column, width)
    sheet.hide_gridlines(2)
    sheet.write_string(0, 0, _fitting(f"Topics of {overview.title}"), title)

    def write_section(heading: str, paragraphs: Sequence[str]) -> None:
        nonlocal place
        if paragraphs:
            sheet.write_string(place := place + 1, 0, _fitting(heading), bold)
            for place, paragraph in enumerate(paragraphs, place + 1):  # noqa: B020
                sheet.set_row(place, min(400, 15 * (1 + len(paragraph) // (sum(SUMMARY_WIDTHS) - 4))))
                sheet.merge_range(place, 0, place, len(SUMMARY_WIDTHS) - 1, "", wrapped)
                sheet.write_string(place, 0, _fitting(paragraph), wrapped)
            place += 1

    write_section("What was read", [overview.what_was_read(), overview.what_is_unclear()])
    write_section("What did not fit in Excel", book.left_out)
    subject, records = ("Group", overview.largest_groups) if overview.groups else ("Topic", overview.largest_topics)
    first = place + 2
    sheet.write_row(first - 1, 0, [f"Largest {subject.lower()}s", "Rows", "Share"], book.heading)
    for place, record in enumerate(records[:CHARTED], first):
        cells = record["name"], record["documents"], record["share"]
        book.write_row(sheet, place, cells, [None, book.formats["documents"], book.formats["share"]])

    chart = book.book.add_chart({"type": "bar"})
    names, shares = ([record[key] for record in records[:CHARTED]] for key in ("name", "share"))
    bars = share_chart(subject, records[:CHARTED], overview.counted).bars
    chart.add_series(
        {
            "categories": [sheet.name, first, 0, place, 0],
            "values": [sheet.name, first, 2, place, 2],
            "categories_data": list(map(_fitting, names)),
            "values_data": shares,
            "gap": 40,
            "y_error_bars": {
                "type": "custom",
                "plus_values": [bar.high - bar.share for bar in bars],
                "minus_values": [bar.share - bar.low for bar in bars],
            },
        }
    )
    chart.set_x_axis({"name": "Share of the rows, with its 95% interval", "num_format": "0%", "min": 0})
    chart.set_y_axis({"name": subject, "reverse": True})
    chart.set_legend({"none": True})
    chart.set_size({"width": 680, "height": 140 + 24 * len(bars)})
    sheet.insert_chart(2, len(SUMMARY_WIDTHS) + 1, chart)
    place += 1
    for comparison in overview.all_comparisons:
        findings = [f"“{name}” {sentence}" for _, name, sentence in list_findings(comparison)[:FINDINGS]]
        write_section(
            f"What differs by {comparison.levels.column}", findings or ["No topic differs by more than chance."]
        )
    write_section("What to distrust", overview.cautions())


def write_workbook(path: Path, overview: Overview, documents: Rows, passages: Rows | None) -> None:
    """Write the workbook.

    Args:
        path: The file.
        overview: The numbers.
        documents: The rows of documents.csv, under their header.
        passages: Those of passages.csv, if there are any.
    """
    book, topics = _Book(path), overview.topics
    summary = book.book.add_worksheet("Summary")  # it is written last, since it says what the others left out
    book.add_table(TOPICS_SHEET, [list(topics[0]), *(list(topic.values()) for topic in topics)], TOPICS, typed="name")
    book.add_table("Documents", documents, DOCUMENTS)
    if passages:
        book.add_table("Passages", passages, PASSAGES)
    if overview.all_comparisons:
        book.add_table("Comparisons", _comparison_rows(overview), "jaxtopics compare --out")
    _write_summary(book, summary, overview)
    try:
        book.book.close()
    except FileCreateError as error:  # as on a full disk
        raise OSError(f"could not write {path.name}: {error}") from error
