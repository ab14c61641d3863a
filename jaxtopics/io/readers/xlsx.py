"""The two things that calamine does not tell of an XLSX file: how far its cells reach, and their number formats."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from jaxtopics.errors import require
from jaxtopics.io.readers.lines import check_expansion

EMPTY_CELLS = 5_000_000  # calamine holds every one between A1 and the last that is filled
EMPTY_SHARE = 0.95  # of a sheet's area. More empty cells are allowed up to this, so that a large table may have gaps
FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"[^>/]*><(?!/)')
ZEROS = r"0[-0 \\]*0"  # a format such as 00000 or 000\-00\-0000


def check_extent(path: Path) -> None:
    """Refuse a workbook that would fill the memory with nothing.

    Args:
        path: An XLSX file. Every sheet is checked, whichever is to be read.
    """
    with zipfile.ZipFile(path) as archive:
        check_expansion(path, sum(member.file_size for member in archive.infolist()))
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            filled, height = 0, 0
            columns: set[bytes] = set()
            with archive.open(name) as stream:
                while block := stream.read(2**22):
                    cells = FILLED_CELL.findall(block)
                    filled, height = filled + len(cells), int(cells[-1][1]) if cells else height
                    columns.update(column for column, _ in cells)
            last = max(columns, key=lambda letters: (len(letters), letters), default=b"").decode()
            width = sum(26**place * (ord(letter) - 64) for place, letter in enumerate(reversed(last)))  # A is 1
            area = height * width
            require(
                area - filled <= max(EMPTY_CELLS, EMPTY_SHARE * area),
                f"A sheet of {path} is nearly empty, yet reaches row {height:,} and column {last}. "
                "Delete the stray cells there, or save the sheet as CSV.",
            )


def zero_padded(path: Path, sheet: str) -> Iterator[tuple[int, int, str]]:
    """Find the whole numbers that their format shows with leading zeros, such as postcodes.

    Args:
        path: An XLSX file. Its cells are read only if it has such a format.
        sheet: The sheet's name.

    Yields:
        Each one's row and column, from 0, and its text as Excel shows it.
    """
    with zipfile.ZipFile(path) as archive:
        styles = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    if not re.search(f'formatCode="{ZEROS}"'.encode(), styles):
        return
    import openpyxl  # which is ten times slower

    with path.open("rb") as stream:
        cells = openpyxl.load_workbook(stream, read_only=True, data_only=True)[sheet]
        cells.reset_dimensions()
        for cell in (cell for row in cells.iter_rows() for cell in row):
            if type(cell.value) is int and cell.value >= 0 and re.fullmatch(ZEROS, cell.number_format):
                form = cell.number_format.replace("\\", "")
                digits = str(cell.value).zfill(form.count("0"))
                extra = len(digits) - form.count("0")
                yield cell.row - 1, cell.column - 1, digits[:extra] + form.replace("0", "{}").format(*digits[extra:])
