"""JSON and Parquet: formats whose rows name their own cells."""

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from jaxtopics.errors import InputError, require
from jaxtopics.readers.columns import TEXT, Row, as_cell, is_familiar, is_text_name
from jaxtopics.readers.lines import read_lines
from jaxtopics.settings import Reading


def _record(item: Any) -> Row:
    return {key: as_cell(value) for key, value in item.items()} if isinstance(item, dict) else {TEXT: as_cell(item)}


def _parse(text: str, path: Path, line: int = 1) -> Any:
    try:
        return json.loads(text, parse_float=Decimal)
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON at line {line + error.lineno - 1}: {error.msg}.") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply to read. Save it as a list of records.") from error


def line_records(lines: Iterable[str], path: Path) -> Iterator[Row]:
    return (_record(_parse(line.strip(), path, number)) for number, line in enumerate(lines, 1) if line.strip())


def json_lines_rows(path: Path, options: Reading) -> Iterator[Row]:
    return line_records(read_lines(path, options.encoding), path)


def _unwrap(content: dict, wanted: str | None) -> list | None:
    """The rows of one record, of a list under one key, or of a mapping of columns as pandas writes."""
    if content.keys() - {"index"} == {"columns", "data"}:
        return [dict(zip(map(str, content["columns"]), cells, strict=False)) for cells in content["data"]]
    lists = [value for value in content.values() if isinstance(value, list) and value]
    if len(lists) == 1 and all(isinstance(item, dict) for item in lists[0]):
        return lists[0]
    if any((is_text_name(name, wanted) or is_familiar(name)) and isinstance(x, str) for name, x in content.items()):
        return [content]
    if len(lists) == 1 < len(content):
        return lists[0]
    if len(lists) == len(content) and len(set(map(len, lists))) == 1:
        return [dict(zip(content, cells, strict=True)) for cells in zip(*lists, strict=True)]
    if all(isinstance(column, dict) and all(map(str.isdigit, column)) for column in content.values()):
        keys = dict.fromkeys(chain(*content.values()))
        return [{name: column.get(key) for name, column in content.items()} for key in keys]
    return None


def json_rows(path: Path, options: Reading) -> Iterator[Row]:
    text = "".join(read_lines(path, options.encoding))
    first, _, rest = text.strip().partition("\n")
    if first.startswith("{") and first.rstrip().endswith("}") and rest:
        return line_records(text.split("\n"), path)
    content = _parse(text, path)
    rows: Any = _unwrap(content, options.text_column) if isinstance(content, dict) else content
    require(isinstance(rows, list), f"{path} holds no list of documents. Save it as a list of records or strings.")
    return map(_record, rows)


def parquet_rows(path: Path, options: Reading) -> Iterator[Row]:
    """A file, or a folder of them as Spark writes."""
    from pyarrow import ArrowException, dataset

    try:
        for batch in dataset.dataset(path, partitioning="hive").to_batches(batch_size=4096, fragment_readahead=1):
            yield from map(_record, batch.to_pylist())
    except ArrowException as error:
        raise InputError(f"{path} is not a Parquet file that can be read: {error}") from error
