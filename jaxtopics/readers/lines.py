"""A text file, gzipped or not, as lines."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jaxtopics.errors import InputError, require


def suffix(path: Path) -> str:
    """In lower case, and under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Lines with their endings. `-` is standard input. Without `encoding`, the text is UTF-8, -16 or -32."""
    require(str(path) == "-" or path.exists(), f"There is no file {path}.")
    require(not path.is_dir(), f"{path} is a folder, where a file is needed.")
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
