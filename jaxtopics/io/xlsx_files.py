"""Write a workbook. Every text goes in as a string, so that none is read as a formula, a number or a link.

This takes only plain values and imports little, so that another process can start on it at once.
"""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_575, 16_384, 32_767  # Excel's limits, below a header
CELLS_IN_MEMORY = 2_000_000  # past so many, rows go to a scratch file as they come, which is slower
CUT = " [cut: the CSV file has the rest]"
MEASURED, WIDTHS = 200, (8, 80)  # rows that a column's width is judged by; the least and the most, in characters
SUMMARY_WIDTHS = 48, 9, 9, 9, 9
PERCENT, COUNT, DECIMALS, TEXT = "0.0%", "#,##0", "0.000", "@"

Section = tuple[str, list[str]]  # a heading, and its paragraphs


class Sheet(NamedTuple):
    """A table."""

    name: str
    rows: list[Sequence[Any]]  # the header first. None, NaN and "" are left empty
    formats: dict[str, str]  # by heading. TEXT is for a column that people type in, so that it stays text
    whole: str  # where to find whatever does not fit


class Summary(NamedTuple):
    """The first sheet: some words, a small table that a chart draws, and more words."""

    title: str
    before: list[Section]
    subject: str  # of the table's rows
    bars: list[tuple[str, int, float, float, float]]  # each one's name, count, share, and interval below and above
    after: list[Section]


def _fitting(text: str) -> str:
    """Excel counts a character outside Unicode's first plane as two, and XML has no half of one."""
    if text.isascii() and len(text) <= MOST_CHARACTERS:
        return text
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * MOST_CHARACTERS:
        return units.decode("utf-16-le")
    return units[: 2 * (MOST_CHARACTERS - len(CUT))].decode("utf-16-le", "ignore") + CUT


def _write_row(sheet: Any, place: int, cells: Sequence[Any], formats: Sequence[Any]) -> int:
    """Gives how many cells were cut."""
    cut = 0
    for column, (cell, form) in enumerate(zip(cells, formats, strict=False)):
        if isinstance(cell, str):
            if cell:
                sheet.write_string(place, column, text := _fitting(cell))
                cut += len(text) != len(cell)
        elif cell is not None and cell == cell:
            sheet.write_number(place, column, cell, form)
    return cut


def _add_table(book: Any, table: Sheet, heading: Any) -> list[str]:
    """A sheet with a frozen header and filters. Gives a sentence on each thing that it left out."""
    sheet, header, rows = book.add_worksheet(table.name), table.rows[0][:MOST_COLUMNS], table.rows[1 : MOST_ROWS + 1]
    formats = [
        book.add_format({"num_format": table.formats[title]}) if title in table.formats else None for title in header
    ]
    for column, title in enumerate(header):
        lengths = [len(cell) for row in rows[:MEASURED] if isinstance(cell := row[column], str)]
        width = min(max(WIDTHS[0], len(title) + 4, max(lengths, default=0) + 1), WIDTHS[1])
        sheet.set_column(column, column, width, formats[column] if table.formats.get(title) == TEXT else None)
        sheet.write_string(0, column, _fitting(title), heading)
    cut = sum(_write_row(sheet, place, row, formats) for place, row in enumerate(rows, 1))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(header) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    losses = {
        "row(s) past Excel's last": len(table.rows) - 1 - len(rows),
        "column(s) past Excel's last": len(table.rows[0]) - len(header),
        "cell(s)' text past Excel's longest": cut,
    }
    return [f"The sheet {table.name} leaves {lost:,} {what} to {table.whole}." for what, lost in losses.items() if lost]


def _write_sections(book: Any, sheet: Any, place: int, sections: list[Section]) -> int:
    """Gives the next free row. Excel does not fit a merged row to its text, so each has its height set."""
    bold, wrapped = (
        book.add_format({"bold": True, "font_size": 12}),
        book.add_format({"text_wrap": True, "valign": "top"}),
    )
    for heading, paragraphs in sections:
        if paragraphs:
            sheet.write_string(place + 1, 0, _fitting(heading), bold)
            for row, paragraph in enumerate(paragraphs, place + 2):
                sheet.set_row(row, min(400, 15 * (1 + len(paragraph) // (sum(SUMMARY_WIDTHS) - 4))))
                sheet.merge_range(row, 0, row, len(SUMMARY_WIDTHS) - 1, "", wrapped)
                sheet.write_string(row, 0, _fitting(paragraph), wrapped)
            place += 2 + len(paragraphs)
    return place


def _chart(book: Any, sheet: str, first: int, summary: Summary) -> Any:
    names, _, shares, below, above = zip(*summary.bars, strict=True)
    chart, last = book.add_chart({"type": "bar"}), first + len(names) - 1
    intervals = {"type": "custom", "minus_data": list(below), "plus_data": list(above)}
    intervals |= {
        "minus_values": f"={sheet}!$D${first + 1}:$D${last + 1}",
        "plus_values": f"={sheet}!$E${first + 1}:$E${last + 1}",
    }
    cells = {"categories": [sheet, first, 0, last, 0], "values": [sheet, first, 2, last, 2]}
    copies = {
        "categories_data": list(map(_fitting, names)),
        "values_data": list(shares),
    }  # for viewers that do not calculate
    chart.add_series(cells | copies | {"gap": 40, "x_error_bars": intervals})
    chart.set_x_axis(
        {"name": "Share of the rows, with its 95% interval", "num_format": "0%", "min": 0, "label_position": "high"}
    )
    chart.set_y_axis({"name": summary.subject, "reverse": True})
    chart.set_legend({"none": True})
    chart.set_size({"width": 680, "height": 140 + 24 * len(names)})
    return chart


def _close(book: Any) -> None:
    """XlsxWriter has no option for zlib's level. The lowest takes a third of the time, and a seventh more room."""
    xlsxwriter.workbook.ZipFile = partial(ZipFile, compresslevel=1)
    try:
        book.close()
    except FileCreateError as error:  # as on a full disk
        raise OSError(f"could not write the workbook: {error}") from error
    finally:
        xlsxwriter.workbook.ZipFile = ZipFile


def write_xlsx(path: Path, summary: Summary, tables: list[Sheet]) -> None:
    """Write a workbook.

    Args:
        path: The file. Scratch files are kept beside it.
        summary: Its first sheet, which also says what the others had to leave out.
        tables: The other sheets.
    """
    is_large = sum(len(table.rows) * len(table.rows[0]) for table in tables) > CELLS_IN_MEMORY
    book = xlsxwriter.Workbook(path, {"constant_memory": is_large, "tmpdir": path.parent, "use_zip64": True})
    book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same results are the same file
    sheet, heading = book.add_worksheet("Summary"), book.add_format({"bold": True, "bg_color": "#E4ECFB", "bottom": 1})
    left_out = [sentence for table in tables for sentence in _add_table(book, table, heading)]

    for column, width in enumerate(SUMMARY_WIDTHS):
        sheet.set_column(column, column, width)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.write_string(0, 0, _fitting(summary.title), book.add_format({"bold": True, "font_size": 16}))
    first = 2 + _write_sections(book, sheet, 1, [*summary.before, ("What did not fit in Excel", left_out)])
    sheet.write_row(first - 1, 0, [summary.subject, "Rows", "Share", "95%: less", "95%: plus"], heading)
    formats = [None, *(book.add_format({"num_format": form}) for form in (COUNT, PERCENT, PERCENT, PERCENT))]
    for place, bar in enumerate(summary.bars, first):
        _write_row(sheet, place, bar, formats)
    sheet.insert_chart(2, len(SUMMARY_WIDTHS) + 1, _chart(book, sheet.name, first, summary))
    _write_sections(book, sheet, first + len(summary.bars), summary.after)
    _close(book)
