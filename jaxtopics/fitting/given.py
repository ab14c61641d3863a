"""Embeddings that the user brings, as an array or a `.npy` file."""

import logging
from os import PathLike
from typing import Any

import numpy as np
from jaxtyping import Float

from jaxtopics.errors import InputError, require
from jaxtopics.fitting.documents import has_text
from jaxtopics.settings import Settings

logger = logging.getLogger(__name__)

BLOCK = 16_384  # rows


def _open(given: Any) -> np.ndarray:
    try:
        array = np.load(given, mmap_mode="r") if isinstance(given, str | PathLike) else np.asarray(given)
    except (FileNotFoundError, IsADirectoryError) as error:
        raise InputError(f"There is no file {given}.") from error
    except (ValueError, EOFError) as error:
        raise InputError("The embeddings are not an array of numbers. Save them with numpy.save.") from error
    require(
        isinstance(array, np.ndarray)
        and array.ndim == 2
        and array.shape[1]
        and np.can_cast(array.dtype, np.longdouble),
        "The embeddings must be one array of numbers, with a row for each document.",
    )
    return array


def given_embeddings(
    given: Any, texts: list[str], settings: Settings, width: int | None = None
) -> Float[np.ndarray, "documents width"] | None:
    """A checked float32 copy of the rows whose text is not blank, if any were given and the model reads them."""
    if given is None:
        return None
    given = given if isinstance(given, str | PathLike) else _open(given)
    rows, columns = _open(given).shape
    require(
        rows == len(texts),
        f"There are {rows:,} embeddings for {len(texts):,} documents. Give one for each row, blank rows too.",
    )
    require(width in (None, columns), f"The embeddings have {columns} columns; the model was fitted on {width}.")
    if settings.model == "prodlda":
        logger.warning("ProdLDA reads no embeddings, so those given are not used.")
        return None
    kept = np.flatnonzero(has_text(texts))
    taken = np.empty((len(kept), columns), np.float32)
    for first in range(0, len(kept), BLOCK):
        block = slice(first, first + BLOCK)
        taken[block] = _open(given)[kept[block]]  # mapped anew, as what was read of an open file counts as memory
        for row in kept[block][~np.isfinite(taken[block]).all(axis=1)]:
            raise InputError(f"The embedding in row {row} has NaN or infinity. Embed that text again.")
    return taken
