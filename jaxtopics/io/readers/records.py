"""JSON and Parquet: formats whose rows name their own cells."""

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jaxtopics.errors import InputError, require
from jaxtopics.io.readers.columns import TEXT, Row, as_cell, is_familiar, is_text_name
from jaxtopics.io.readers.lines import Lines
from jaxtopics.settings import Reading

MAX_JSON = 10**9  # bytes. One JSON value is parsed whole, in memory
HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def _record(item: Any) -> Row:
    return {key: as_cell(value) for key, value in item.items()} if isinstance(item, dict) else {TEXT: as_cell(item)}


def _number(text: str) -> int | Decimal | str:
    """Numbers keep their digits. One that is longer than any real number stays text."""
    if len(text) > 400 or len(text.lower().partition("e")[2]) > 4:
        return text
    return int(text) if text.lstrip("-").isdigit() else Decimal(text)


def _parse(text: str, path: Path, line: int = 1) -> Any:
    try:
        return json.loads(text, parse_float=_number, parse_int=_number)
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON at line {line + error.lineno - 1}: {error.msg}.") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply to read. Save it as a list of records.") from error


def line_records(lines: Iterable[str], path: Path) -> Iterator[Row]:
    """Parse JSON Lines.

    Args:
        lines: A JSON value on each. Blank ones are passed over.
        path: The file, for messages.

    Returns:
        A row for each value, parsed as it is asked for. One that is no object goes in the column "text".
    """
    return (_record(_parse(line.strip(), path, number)) for number, line in enumerate(lines, 1) if line.strip())


def json_lines_rows(path: Path, options: Reading) -> Iterator[Row]:
    """Read a JSON Lines file.

    Args:
        path: The file, gzipped or not.
        options: Only `encoding` is used.

    Returns:
        The rows, as from `line_records`.
    """
    return line_records(Lines(path, options.encoding), path)


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _unwrap(content: dict, wanted: str | None) -> list | None:
    """The rows of one record, of a list under one key, or of a mapping of columns as pandas writes."""
    listed = {key: value for key, value in content.items() if isinstance(value, list) and value}
    lists, tables = list(listed.values()), [listed[key] for key in listed if key not in ("columns", "index")]
    if "columns" in listed and len(tables) == 1:
        names = list(map(str, listed["columns"]))
        rows = [row if isinstance(row, dict | list) else [row] for row in tables[0]]
        if any(isinstance(row, list) and len(row) > len(names) for row in rows):
            return None
        return [row if isinstance(row, dict) else dict(zip(names, row, strict=False)) for row in rows]
    if "columns" in listed and not tables and [] in content.values():
        return []
    if len(lists) == len(content) > 1 and len(set(map(len, lists))) == 1:
        return [dict(zip(content, cells, strict=True)) for cells in zip(*lists, strict=True)]
    inner = content["data"].values() if isinstance(content.get("data"), dict) else ()
    records = list(filter(_is_records, lists)) or list(filter(_is_records, inner))
    if len(records) == 1:
        return records[0]
    if any((is_text_name(name, wanted) or is_familiar(name)) and isinstance(x, str) for name, x in content.items()):
        return [content]
    if len(lists) == 1 < len(content):
        return lists[0]
    if len(lists) == len(content) == 1:
        return [{name: cell} for name, cells in content.items() for cell in cells]
    if all(isinstance(column, dict) and all(map(str.isdigit, column)) for column in content.values()):
        keys = dict.fromkeys(chain(*content.values()))
        return [{name: column.get(key) for name, column in content.items()} for key in keys]
    return None


def json_rows(path: Path, options: Reading) -> Iterator[Row]:
    """Read a JSON file whole, unless it proves to be JSON Lines.

    Args:
        path: A list of records or strings, alone or under one key; one record; or a mapping of columns.
        options: `encoding`, and `text_column`, by which a single record is recognised.

    Returns:
        A row for each document.
    """
    lines = Lines(path, options.encoding, max_line=MAX_JSON)
    require(lines.size < MAX_JSON, f"{path} is over the limit of 1 GB for one JSON value. Save it as .jsonl.")
    opening = [line.strip() for line in islice(filter(str.strip, lines), 2)]
    if len(opening) == 2 and opening[0].startswith("{") and opening[0].endswith("}"):
        return line_records(lines, path)
    content = _parse("".join(lines), path)
    rows: Any = _unwrap(content, options.text_column) if isinstance(content, dict) else content
    require(isinstance(rows, list), f"{path} holds no list of documents. Save it as a list of records or strings.")
    return map(_record, rows)


def parquet_rows(path: Path, options: Reading) -> Iterator[Row]:
    """Read Parquet, a batch at a time.

    Args:
        path: A file, or a folder of them as Spark writes.
        options: Unused: every reader takes them.

    Yields:
        The rows, with a further column for each `key=value` folder above their file.
    """
    from pyarrow import ArrowException, dataset

    try:
        for file in dataset.dataset(path).get_fragments():
            # Read as Arrow reads them, folders such as zip=007 would lose their zeros.
            folders = (folder.partition("=") for folder in Path(file.path).relative_to(path).parts[:-1])
            partition = {key: unquote(value).replace(HIVE_NULL, "") for key, equals, value in folders if equals}
            for batch in file.to_batches(batch_size=4096):
                yield from (_record(row) | partition for row in batch.to_pylist())
    except (ArrowException, OSError, ValueError) as error:
        raise InputError(f"{path} is not a Parquet file that can be read: {error}") from error
