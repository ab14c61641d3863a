"""The one reader behind every command: any supported input as a stream of rows whose cells are text."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from jaxtopics.errors import InputError, require
from jaxtopics.io.folders import written_below
from jaxtopics.io.readers.columns import SAMPLE, TEXT, Nested, Row, choose_column, is_text_name
from jaxtopics.io.readers.delimited import delimited_rows, has_header
from jaxtopics.io.readers.exports import bibliography_rows, chat_rows, is_bibliography, is_chat
from jaxtopics.io.readers.lines import Lines, suffix
from jaxtopics.io.readers.records import json_lines_rows, json_rows, line_records, parquet_rows
from jaxtopics.io.readers.workbooks import workbook_rows
from jaxtopics.settings import Reading

logger = logging.getLogger(__name__)

FOLDER_SUFFIXES = (".txt", ".md", ".text")
OTHER_FORMATS = (".pdf", ".doc", ".docx", ".zip", ".npy", ".pkl", ".bz2", ".xz", ".rtf", ".feather")


def _text_file(path: Path, options: Reading) -> Iterator[Row]:
    """A document on each line, unless the flags or the first lines show it to be a table or an export."""
    lines = Lines(path, options.encoding)
    head = list(islice(lines, SAMPLE))
    if head and not options.format:
        if head[0].startswith('{"') and head[0].rstrip().endswith("}"):
            return line_records(lines, path)
        if is_bibliography(head):
            return bibliography_rows(lines, path)
        if is_chat(head):
            return chat_rows(lines, path)
        if options.header or has_header(head) or not is_text_name(TEXT, options.text_column):
            return delimited_rows(lines, options)
    return ({TEXT: line.rstrip("\r\n")} for line in lines)


def _delimited(path: Path, options: Reading) -> Iterator[Row]:
    return delimited_rows(Lines(path, options.encoding), options)


def _folder(path: Path, options: Reading) -> Iterator[Row]:
    files = [file.relative_to(path) for file in sorted(set(path.rglob("*")) - written_below(path)) if file.is_file()]
    files = [file for file in files if not any(part.startswith(".") for part in file.parts)]
    wanted = [file for file in files if suffix(file) in FOLDER_SUFFIXES]
    require(wanted, f"The folder {path} has no {' or '.join(FOLDER_SUFFIXES)} files.")
    if len(wanted) < len(files):
        logger.warning("%d file(s) in %s are not text files, and are not read.", len(files) - len(wanted), path)
    for file in wanted:
        lines = (line.rstrip("\r\n") for line in Lines(path / file, options.encoding))
        yield {"file": file.as_posix(), TEXT: "\n".join(lines)}


READERS: dict[str, Callable[[Path, Reading], Iterator[Row]]] = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], _delimited),
    **dict.fromkeys([".jsonl", ".ndjson"], json_lines_rows),
    ".json": json_rows,
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], workbook_rows),
    **dict.fromkeys([".parquet", ".pq"], parquet_rows),
}


def is_table(path: Path) -> bool:
    """Whether a file's name promises a table.

    Args:
        path: It is not opened.

    Returns:
        True if its suffix is in READERS and it is not hidden.
    """
    return suffix(path) in READERS and not path.name.startswith(".")


@dataclass(frozen=True)
class Table:
    """An open input. `rows` can be read once. `columns` are those of its first rows: later JSON may add more."""

    columns: list[str]
    text_column: str
    rows: Iterator[Row]

    def text(self, row: Row) -> str:
        """A row's document. It is an error if that is a list or an object.

        Args:
            row: One of `rows`.

        Returns:
            Its cell in the text column, or a blank if it has none.
        """
        cell = row.get(self.text_column, "")
        if isinstance(cell, Nested):
            raise InputError(
                f"The column {self.text_column!r} holds lists or objects, such as {cell[:60]}. "
                "Give each document as one string, at the top level of its record."
            )
        return cell

    def texts(self) -> Iterator[str]:
        """Each row's document. Reading them uses up `rows`."""
        return map(self.text, self.rows)

    def cells(self, row: Row) -> list[str]:
        """A row's cells, to copy to an output. It is an error if it has a key that `columns` lacks.

        Args:
            row: One of `rows`.

        Returns:
            A cell for each of `columns`, blank where the row has none.
        """
        late = row.keys() - set(self.columns)
        require(
            not late,
            f"The key {min(late, default='')!r} first appears after {SAMPLE} records. Give it to the first record too.",
        )
        return [row.get(name, "") for name in self.columns]


def read_rows(path: Path, options: Reading) -> Iterator[Row]:
    """Open an input by the reader that its name calls for.

    Args:
        path: A file, a folder of text files, or `-` for standard input.
        options: What the user says of it. The rest is detected.

    Returns:
        Its rows.
    """
    require(str(path) == "-" or path.exists(), f"There is no file or folder {path}.")
    kind = f".{options.format}" if options.format else suffix(path)
    require(kind not in OTHER_FORMATS, f"jaxtopics does not read {kind} files. Save {path} as text, CSV or XLSX.")
    reader = READERS.get(kind, _text_file)
    return _folder(path, options) if path.is_dir() and reader is not parquet_rows else reader(path, options)


def read_table(path: str | Path, options: Reading | None = None) -> Table:
    """Open an input, and find its text column.

    Args:
        path: A file, a folder of text files, or `-` for standard input.
        options: What the user says of it. The rest is detected.

    Returns:
        The table, with at least one row.
    """
    path, options = Path(path), options or Reading()
    rows = read_rows(path, options)
    head = list(islice(rows, SAMPLE))
    require(head, f"{path} has no rows.")
    columns = list(dict.fromkeys(chain(*head)))
    return Table(columns, choose_column(columns, head, options.text_column, path), chain(head, rows))
