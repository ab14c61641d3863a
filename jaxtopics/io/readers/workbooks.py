"""Excel and OpenDocument workbooks."""

import logging
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from jaxtopics.errors import InputError, require
from jaxtopics.io.readers.columns import Row, as_cell, is_familiar, is_text_name
from jaxtopics.io.readers.grid import named_rows
from jaxtopics.io.readers.header import PREAMBLE
from jaxtopics.io.readers.xlsx import check_extent, zero_padded
from jaxtopics.settings import Reading

logger = logging.getLogger(__name__)

Sheet = list[list]
NOTE_CELLS = 5  # a sheet with no more may be only a title, a date and a source


def _with_documents(sheets: dict[str, Sheet], wanted: str | None) -> list[str]:
    """The sheets that name the `wanted` column; or all but notes, which are a few cells unlike the largest's."""
    cells = {
        name: [as_cell(value) for value in chain(*rows[:PREAMBLE]) if value != ""] for name, rows in sheets.items()
    }
    if wanted and (naming := [name for name in sheets if any(is_text_name(cell, wanted) for cell in cells[name])]):
        return naming
    largest = max(sheets, key=lambda name: len(cells[name]))

    def is_note(name: str) -> bool:
        small = len(sheets[name]) <= PREAMBLE and len(cells[name]) <= NOTE_CELLS
        return (
            name != largest
            and small
            and not any(map(is_familiar, cells[name]))
            and set(cells[name][:1]).isdisjoint(cells[largest])
        )

    return [name for name in sheets if not is_note(name)]


def workbook_rows(path: Path, options: Reading) -> Iterator[Row]:
    """Read one sheet of a workbook. It is an error if several could hold the documents.

    Args:
        path: An XLSX, XLSM, XLS or ODS file.
        options: `sheet` chooses the sheet. Without it, the one visible sheet that has documents is read.

    Returns:
        The rows below the header, with their values as text.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    is_xlsx = path.suffix.lower() in (".xlsx", ".xlsm") and zipfile.is_zipfile(path)
    try:
        if is_xlsx:
            check_extent(path)
        book = CalamineWorkbook.from_path(path)
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        asked = [name for name in book.sheet_names if name.casefold() == (options.sheet or "").casefold()]
        require(asked or not options.sheet, f"{path} has no sheet {options.sheet!r}. It has: {', '.join(shown)}.")
        sheets: dict[str, Sheet] = {
            name: sheet.to_python(skip_empty_area=False)
            for name in asked or shown
            if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is not a spreadsheet that can be opened: {error}.") from error
    require(sheets, f"{path} has no rows.")
    chosen, *others = _with_documents(sheets, options.text_column)
    require(not others, f"Choose a sheet of {path} with --sheet. Those with cells are: {', '.join(sheets)}.")
    if len(sheets) > 1:
        logger.warning("Reading only the sheet %r of %s; --sheet chooses another.", chosen, path)
    for row, column, text in zero_padded(path, chosen) if is_xlsx else ():
        sheets[chosen][row][column] = text
    return named_rows(enumerate(([*map(as_cell, row)] for row in sheets[chosen]), 1), path, options)
