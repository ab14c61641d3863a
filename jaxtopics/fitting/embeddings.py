"""The embeddings that a model reads: the user's own, checked, or an encoder's, which the model remembers."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from jaxtopics.errors import InputError, require
from jaxtopics.settings import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, PAPER_ENCODER, Settings

if TYPE_CHECKING:
    from jaxtopics.bert import Embedder

logger = logging.getLogger(__name__)

BLOCK = 16_384  # rows, so that a file of embeddings is never copied whole


class Encoder(NamedTuple):
    name: str
    digest: str  # of its weights


@lru_cache(2)
def _embedder(name: str, max_tokens: int, cache: bool) -> "Embedder":
    from jaxtopics.bert import Embedder

    return Embedder(name, max_tokens, cache=cache)


def choose_encoder(settings: Settings, languages: Sequence[str], given: np.ndarray | None) -> Encoder | None:
    """The encoder to embed with; or that the user says made the `given` embeddings, which is never guessed."""
    name = settings.encoder
    if name is None and given is not None:
        return None
    if name is None and not settings.paper and list(languages) != ["en"]:
        name = MULTILINGUAL_ENCODER
        logger.info("The text is not all English (%s), so the encoder is %s.", ", ".join(languages), name)
    name = name or (PAPER_ENCODER if settings.paper else ENGLISH_ENCODER)
    pretrained = _embedder(name, settings.max_tokens, settings.cache).pretrained
    if given is not None and given.shape[1] != pretrained.config.width:
        raise InputError(f"The embeddings have {given.shape[1]} columns, so {name} did not make them.")
    return Encoder(pretrained.name, pretrained.digest)


def embed(
    texts: list[str], encoder: Encoder | None, settings: Settings
) -> tuple[Float[np.ndarray, "texts width"], int]:
    """The texts' embeddings, and how many of the texts were longer than the encoder read."""
    if encoder is None:
        raise InputError(
            "This model was fitted on embeddings of unknown origin. Pass --embeddings (embeddings= in Python) made "
            "the same way, or name their --encoder when you fit."
        )
    embedder = _embedder(encoder.name, settings.max_tokens, settings.cache)
    require(
        embedder.pretrained.digest == encoder.digest,
        f"{encoder.name} has other weights than this model was fitted with. Restore them, or fit again.",
    )
    return embedder.embed(texts), embedder.num_cut


def check_embeddings(given: Any, texts: list[str], width: int | None = None) -> Float[np.ndarray, "texts width"]:
    """An array, or the path of a `.npy` file, as an array with a finite row for each text that is not blank."""
    try:
        array = np.load(given, mmap_mode="r") if isinstance(given, str | PathLike) else np.asarray(given)
    except FileNotFoundError as error:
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
    require(
        len(array) == len(texts),
        f"There are {len(array):,} embeddings for {len(texts):,} documents. Give one for each row, blank rows too.",
    )
    require(
        width in (None, array.shape[1]),
        f"The embeddings have {array.shape[1]} columns; the model was fitted on {width}.",
    )
    for first in range(0, len(array), BLOCK):
        for row in first + np.flatnonzero(~np.isfinite(array[first : first + BLOCK]).all(axis=1)):
            require(not texts[row].strip(), f"The embedding in row {row} has NaN or infinity. Embed that text again.")
    return array


def take_rows(array: np.ndarray, kept: Bool[np.ndarray, " rows"]) -> Float[np.ndarray, "kept width"]:
    """A float32 copy of some rows."""
    rows = np.flatnonzero(kept)
    taken = np.empty((len(rows), array.shape[1]), np.float32)
    for first in range(0, len(rows), BLOCK):
        taken[first : first + BLOCK] = array[rows[first : first + BLOCK]]
    return taken


class Scaling(NamedTuple):
    """Centres embeddings and gives them one size, so that the defaults suit any encoder."""

    centre: Float[np.ndarray, " width"]
    factor: Float[np.ndarray, ""]

    @classmethod
    def of(cls, embeddings: Float[np.ndarray, "documents width"], settings: Settings) -> "Scaling":
        if settings.paper:
            return cls(np.zeros(embeddings.shape[1], np.float32), np.ones((), np.float32))
        centre = embeddings.mean(axis=0, dtype=float)
        spread = np.std(embeddings[np.random.default_rng(0).permutation(len(embeddings))[:BLOCK]] - centre)
        require(spread > 0, "Every document has the same embedding, so there are no topics to tell apart.")
        return cls(centre.astype(np.float32), np.array(0.25 / spread, np.float32))

    def apply(self, embeddings: Float[np.ndarray, "documents width"]) -> None:
        """In place."""
        embeddings -= self.centre
        embeddings *= self.factor


def given_embeddings(given: Any, texts: list[str], settings: Settings, width: int | None = None) -> np.ndarray | None:
    """The user's embeddings, checked, if there are any and the model reads them."""
    if given is None:
        return None
    array = check_embeddings(given, texts, width)
    if settings.model == "prodlda":
        logger.warning("ProdLDA reads no embeddings, so those given are not used.")
    return None if settings.model == "prodlda" else array
