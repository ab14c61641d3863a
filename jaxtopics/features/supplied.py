"""Embeddings that the user brings, as an array or a `.npy` file."""

import logging
from os import PathLike
from typing import Any

import numpy as np
from jaxtyping import Float

from jaxtopics.errors import InputError, require
from jaxtopics.features.documents import has_text
from jaxtopics.settings import Settings

logger = logging.getLogger(__name__)

BLOCK = 16_384  # rows that are copied at once, so that a large file is never in memory twice


def _open(supplied: Any) -> np.ndarray:
    try:
        array = np.load(supplied, mmap_mode="r") if isinstance(supplied, str | PathLike) else np.asarray(supplied)
    except (FileNotFoundError, IsADirectoryError) as error:
        raise InputError(f"There is no file {supplied}.") from error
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


def supplied_embeddings(
    supplied: Any, texts: list[str], settings: Settings, width: int | None = None
) -> Float[np.ndarray, "rows width"] | None:
    """Check and copy the user's embeddings.

    Args:
        supplied: An array or a `.npy` file with a row for each text; or None.
        texts: One for each row. A blank one's embedding may hold anything.
        settings: The model's.
        width: What a fitted model needs.

    Returns:
        [rows, width], in float32, with zeros for blank texts. None if there are none, or the model reads none.
    """
    if supplied is None:
        return None
    supplied = supplied if isinstance(supplied, str | PathLike) else _open(supplied)
    rows, columns = _open(supplied).shape
    require(
        rows == len(texts),
        f"There are {rows:,} embeddings for {len(texts):,} documents. Give one for each row, blank rows too.",
    )
    require(width in (None, columns), f"The embeddings have {columns} columns; the model was fitted on {width}.")
    if settings.model == "prodlda":
        logger.warning("ProdLDA reads no embeddings, so those given are not used.")
        return None
    filled = np.flatnonzero(has_text(texts))
    vectors = np.zeros((rows, columns), np.float32)
    for first in range(0, len(filled), BLOCK):
        block = filled[first : first + BLOCK]
        vectors[block] = _open(supplied)[block]  # mapped anew, as what was read of an open file counts as memory
        for row in block[~np.isfinite(vectors[block]).all(axis=1)]:
            raise InputError(f"The embedding in row {row} has NaN or infinity. Embed that text again.")
    return vectors
