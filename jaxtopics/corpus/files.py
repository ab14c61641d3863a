"""The one reader behind every command: any supported input as a stream of rows whose cells are text."""

import gzip
import io
import json
import logging
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from jaxtopics.corpus.columns import SAMPLE, Row, choose_column, named_rows
from jaxtopics.corpus.delimited import delimited_rows
from jaxtopics.corpus.texts import cell_text
from jaxtopics.errors import InputError, require
from jaxtopics.settings import Reading

logger = logging.getLogger(__name__)

TEXT = "text"  # the one column of a file that has none
FOLDER_SUFFIXES = (".txt", ".md", ".text")
OTHER_FORMATS = (".pdf", ".doc", ".docx", ".zip", ".npy", ".pkl", ".bz2", ".xz", ".rtf", ".feather")


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Lines with their endings. `-` is standard input. Without `encoding`, the text is UTF-8, -16 or -32."""
    number = 0
    try:
        opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
        raw: Any = sys.stdin.buffer if str(path) == "-" else opener(path, "rb")
        encoding = encoding or json.detect_encoding(raw.peek(4)[:4])
        with io.TextIOWrapper(raw, encoding, newline="") as stream:
            for number, line in enumerate(stream, 1):
                require(
                    "\0" not in line,
                    f"Line {number} of {path} has a NUL byte, so it is not text in {encoding}. Pass --encoding.",
                )
                yield line.removeprefix("\ufeff") if number == 1 else line
    except UnicodeError as error:
        raise InputError(
            f"{path} is not in the {encoding} encoding, at or after line {number + 1}. Save it as UTF-8, or name its "
            "encoding: Excel on Western Windows writes --encoding=cp1252."
        ) from error
    except LookupError as error:
        raise InputError(f"There is no encoding called {encoding}.") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is damaged or is not gzip: {error}.") from error


def _cell(value: Any) -> str:
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return value.isoformat() if isinstance(value, date | time) else cell_text(value)


def _record(item: Any) -> Row:
    return {key: _cell(value) for key, value in item.items()} if isinstance(item, dict) else {TEXT: _cell(item)}


def _parse_json(text: str, path: Path, line: int = 1) -> Any:
    try:
        return json.loads(text, parse_float=str, parse_int=str)
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON at line {line + error.lineno - 1}: {error.msg}.") from error


def _text_file(path: Path, options: Reading) -> Iterator[Row]:
    return ({TEXT: line.rstrip("\r\n")} for line in read_lines(path, options.encoding))


def _delimited(path: Path, options: Reading) -> Iterator[Row]:
    return delimited_rows(read_lines(path, options.encoding), path, options.text_column)


def _json_lines(path: Path, options: Reading) -> Iterator[Row]:
    lines = enumerate(read_lines(path, options.encoding), 1)
    return (_record(_parse_json(line.strip(), path, number)) for number, line in lines if line.strip())


def _json(path: Path, options: Reading) -> Iterator[Row]:
    """A list of records or strings, alone or under one key; or a mapping of columns, as pandas writes."""
    text = "".join(read_lines(path, options.encoding))
    if (
        text.lstrip().startswith("{")
        and text.lstrip().partition("\n")[0].rstrip().endswith("}")
        and "\n" in text.strip()
    ):
        return _json_lines(path, options)
    content = _parse_json(text, path)
    if isinstance(content, dict):
        lists = [value for value in content.values() if isinstance(value, list)]
        if len(lists) == 1 and (len(content) > 1 or all(isinstance(item, dict) for item in lists[0])):
            content = lists[0]
        elif len(lists) == len(content) and len(set(map(len, lists))) == 1:
            content = [dict(zip(content, cells, strict=True)) for cells in zip(*lists, strict=True)]
        elif all(isinstance(column, dict) and all(map(str.isdigit, column)) for column in content.values()):
            keys = dict.fromkeys(chain(*content.values()))
            content = [{name: column.get(key) for name, column in content.items()} for key in keys]
    require(isinstance(content, list), f"{path} holds no list of documents. Save it as a list of records or strings.")
    return map(_record, content)


def _spreadsheet(path: Path, options: Reading) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
    except CalamineError as error:
        raise InputError(f"{path} is not a spreadsheet that can be opened: {error}.") from error
    filled = [name for name, sheet in sheets.items() if sheet.height]
    chosen = [name for name in filled if options.sheet is None or name.casefold() == options.sheet.casefold()]
    require(
        len(chosen) == 1, f"Choose a sheet of {path} with --sheet. Those with cells are: {', '.join(filled) or 'none'}."
    )
    cells = ([_cell(value) for value in row] for row in sheets[chosen[0]].to_python(skip_empty_area=False))
    return named_rows(enumerate(cells, 1), path, options.text_column)


def _parquet(path: Path, options: Reading) -> Iterator[Row]:
    from pyarrow import ArrowException, parquet

    try:
        for batch in parquet.ParquetFile(path).iter_batches(4096):
            yield from map(_record, batch.to_pylist())
    except ArrowException as error:
        raise InputError(f"{path} is not a Parquet file that can be read: {error}") from error


def _folder(path: Path, options: Reading) -> Iterator[Row]:
    files = [file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file()]
    files = [file for file in files if not any(part.startswith(".") for part in file.parts)]
    wanted = [file for file in files if _suffix(file) in FOLDER_SUFFIXES]
    require(wanted, f"The folder {path} has no {' or '.join(FOLDER_SUFFIXES)} files.")
    if len(wanted) < len(files):
        logger.warning("%d file(s) in %s are not text files, and are not read.", len(files) - len(wanted), path)
    for file in wanted:
        lines = (line.rstrip("\r\n") for line in read_lines(path / file, options.encoding))
        yield {"file": file.as_posix(), TEXT: "\n".join(lines)}


READERS: dict[str, Callable[[Path, Reading], Iterator[Row]]] = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], _delimited),
    **dict.fromkeys([".jsonl", ".ndjson"], _json_lines),
    ".json": _json,
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], _spreadsheet),
    **dict.fromkeys([".parquet", ".pq"], _parquet),
}


def is_table(path: Path) -> bool:
    return _suffix(path) in READERS and not path.name.startswith(".")


@dataclass(frozen=True)
class Table:
    """`rows` can be read once. `columns` are those of its first rows: later JSON records may add more."""

    columns: list[str]
    text_column: str
    rows: Iterator[Row]

    def text(self, row: Row) -> str:
        return row.get(self.text_column, "")

    def cells(self, row: Row) -> list[str]:
        late = row.keys() - set(self.columns)
        require(
            not late,
            f"The key {min(late, default='')!r} first appears after {SAMPLE} records. Give it to the first record too.",
        )
        return [row.get(name, "") for name in self.columns]


def read_table(path: str | Path, options: Reading | None = None) -> Table:
    """Open a file, a folder of text files, or `-` for standard input, and find its text column."""
    path, options = Path(path), options or Reading()
    require(str(path) == "-" or path.exists(), f"There is no file or folder {path}.")
    suffix = f".{options.format}" if options.format else _suffix(path)
    require(suffix not in OTHER_FORMATS, f"jaxtopics does not read {suffix} files. Save {path} as text, CSV or XLSX.")
    reader = _folder if path.is_dir() else READERS.get(suffix, _text_file)
    if reader is _text_file and options.text_column and options.text_column.casefold() != TEXT:
        reader = _delimited  # Excel's "Unicode text" is a table in a .txt
    rows = reader(path, options)
    head = list(islice(rows, SAMPLE))
    require(head, f"{path} has no rows.")
    columns = list(dict.fromkeys(chain(*head)))
    return Table(columns, choose_column(columns, head, options.text_column, path), chain(head, rows))
