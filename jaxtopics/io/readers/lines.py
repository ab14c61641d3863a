"""A text file in any encoding, gzipped or not, as lines."""

import gzip
import io
import logging
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from jaxtopics.errors import InputError, require

logger = logging.getLogger(__name__)

MAX_LINE = 250_000_000  # characters, so that a file with no line breaks cannot fill the memory
MAX_EXPANSION, SMALL = 200, 16_000_000  # text packs about 4 to 1; under SMALL bytes, any ratio is harmless
BLOCK = 2**16  # bytes that join the sample, or are passed over as ASCII, together
SAMPLE_BYTES = 16_000_000  # bounds the time that detecting the encoding takes


def suffix(path: Path) -> str:
    """The ending that tells a file's format.

    Args:
        path: It need not exist.

    Returns:
        The suffix in lower case, and under any `.gz`: ".csv" for "A.CSV.gz".
    """
    return Path(path.name.lower().removesuffix(".gz")).suffix


def check_expansion(path: Path, unpacked: int) -> None:
    """Refuse a packed file that has grown more than any real text would.

    Args:
        path: The file, whose size on disk is the measure.
        unpacked: The bytes that it has given so far, or says that it holds.
    """
    require(
        unpacked <= SMALL or unpacked <= MAX_EXPANSION * path.stat().st_size,
        f"{path} unpacks to over {MAX_EXPANSION} times its size, which is the limit. Pass it as plain text or CSV.",
    )


class Lines:
    """A file's lines with their endings, which can be read again and again.

    Args:
        path: A file, gzipped if it ends in `.gz`; a pipe; or `-` for standard input.
        encoding: None to detect it.
        max_line: A line of so many characters is an error.
    """

    def __init__(self, path: Path, encoding: str | None = None, max_line: int = MAX_LINE) -> None:
        require(str(path) == "-" or path.exists(), f"There is no file {path}.")
        require(not path.is_dir(), f"{path} is a folder, where a file is needed.")
        self.path, self.max_line, self.size, self._copy = path, max_line, 0, None
        if not path.is_file() or str(path) == "-":  # a pipe can be read only once
            self._copy = TemporaryFile()  # noqa: SIM115
            shutil.copyfileobj(sys.stdin.buffer if str(path) == "-" else path.open("rb"), self._copy)
            self._copy.flush()
        try:
            sample = self._sample()
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{path} is damaged or is not gzip: {error}.") from error
        self.encoding = encoding or _detect(sample, path)

    def _open(self) -> IO[bytes]:
        if self._copy:
            os.lseek(self._copy.fileno(), 0, os.SEEK_SET)
            return open(self._copy.fileno(), "rb", closefd=False)
        opener: Any = gzip.open if self.path.suffix.lower() == ".gz" else open
        return opener(self.path, "rb")

    def _sample(self) -> bytes:
        """Check the file's size, and give what tells its encoding: its start, and the parts that are not ASCII."""
        sample = bytearray()
        with self._open() as stream:
            while block := stream.read(BLOCK):
                while not block.endswith(b"\n") and len(block) < SAMPLE_BYTES and (more := stream.readline(len(block))):
                    block += more
                self.size += len(block)
                if not self._copy:
                    check_expansion(self.path, self.size)
                if not sample or (len(sample) < SAMPLE_BYTES and not block.isascii()):
                    sample += block
        return bytes(sample)

    def __iter__(self) -> Iterator[str]:
        number = 0
        try:
            with self._open() as raw, io.TextIOWrapper(raw, self.encoding, newline="") as stream:
                for number, line in enumerate(iter(partial(stream.readline, self.max_line), ""), 1):
                    if "\0" in line:
                        raise InputError(
                            f"Line {number} of {self.path} has a NUL byte. Check the file, and --encoding."
                        )
                    if len(line) == self.max_line:
                        raise InputError(f"Line {number} of {self.path} is over the limit of {len(line):,} characters.")
                    yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError as error:
            raise InputError(
                f"{self.path} is not in the {self.encoding} encoding, at or after line {number + 1}. "
                "Save it as UTF-8, or name its --encoding."
            ) from error
        except LookupError as error:
            raise InputError(f"There is no encoding called {self.encoding}.") from error


def _detect(raw: bytes, path: Path) -> str:
    import chardet

    encoding = chardet.detect(raw, max_bytes=len(raw) or 1, prefer_superset=True)["encoding"] or "utf-8"
    if not (encoding.lower().startswith("utf") or raw.isascii()):
        logger.warning("%s seems to be in %s. If its letters come out wrong, name its --encoding.", path, encoding)
    return encoding
