"""Whatever a caller passes as documents, read by position into strings."""

from collections.abc import Iterable, Iterator, Mapping, Set
from numbers import Number
from typing import Any

import numpy as np

from jaxtopics.errors import InputError, require

MAX_CHARACTERS = 10_000_000  # of one text: more is likely to be a whole corpus that was never split


def cell_text(value: Any) -> str:
    """A cell as text.

    Args:
        value: A string, a number or a missing value.

    Returns:
        Blank for None, NaN and their pandas kin. A whole float has no ".0".
    """
    if isinstance(value, str):
        return value
    if value is None or type(value).__name__ == "NAType" or value != value:
        return ""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def iter_texts(texts: Any) -> Iterator[str]:
    """Check a caller's documents, and read them by position.

    Args:
        texts: A list, an iterator, a Series, an Arrow array or a table of one column. Not a set or a mapping.

    Yields:
        One valid string for each document, blank where it is missing.
    """
    require(not isinstance(texts, str | bytes), "Got one string, not a list of documents. Pass [text].")
    texts = texts.to_pylist() if hasattr(texts, "to_pylist") else texts  # Arrow's own nulls would read as "None"
    if getattr(texts, "ndim", 1) == 2:
        require(texts.shape[1] == 1, f"Got a table of {texts.shape[1]} columns. Pass the one with the text.")
        texts = np.asarray(texts)[:, 0]
    require(
        isinstance(texts, Iterable) and not isinstance(texts, Mapping | Set),
        f"Got a {type(texts).__name__}. Pass the documents in order, as a list or Series of strings.",
    )
    for row, value in enumerate(texts):
        if not isinstance(value, str | Number) and isinstance(value, Iterable):
            raise InputError(f"Document {row} is a {type(value).__name__}. Pass each document as one string.")
        text = cell_text(value)
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"Document {row} is over the limit of {MAX_CHARACTERS:,} characters. Split it.")
        # Half of an emoji, as JSON exports that cut texts short leave behind, is no valid character.
        yield text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def as_texts(texts: Any) -> list[str]:
    """`iter_texts`, all at once.

    Args:
        texts: Anything that `iter_texts` takes.

    Returns:
        One string for each document.
    """
    return list(iter_texts(texts))
