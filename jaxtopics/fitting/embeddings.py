"""The encoder that a model remembers, and the scaling of the embeddings that it reads."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from jaxtyping import Float

from jaxtopics.errors import InputError, require
from jaxtopics.settings import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, PAPER_ENCODER, Settings

if TYPE_CHECKING:
    from jaxtopics.bert import Embedder

SAMPLE = 16_384  # rows that the spread is measured on


class Encoder(NamedTuple):
    name: str
    digest: str  # of its weights


@lru_cache(2)
def _embedder(name: str, max_tokens: int, cache: bool) -> "Embedder":
    from jaxtopics.bert import Embedder

    return Embedder(name, max_tokens, cache=cache)


def encoder_name(settings: Settings, languages: Sequence[str]) -> str:
    """The encoder that was asked for, or else the preset's for these languages."""
    usual = PAPER_ENCODER if settings.paper else ENGLISH_ENCODER if list(languages) == ["en"] else MULTILINGUAL_ENCODER
    return settings.encoder or usual


def open_encoder(name: str, settings: Settings, given_width: int | None = None) -> Encoder:
    """The encoder to embed with; or that the user says made embeddings of `given_width`."""
    pretrained = _embedder(name, settings.max_tokens, settings.cache).pretrained
    require(
        given_width in (None, pretrained.config.width),
        f"The embeddings have {given_width} columns, so {name} did not make them.",
    )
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


class Scaling(NamedTuple):
    """Centres embeddings and gives them one size, so that the defaults suit any encoder."""

    centre: Float[np.ndarray, " width"]
    factor: Float[np.ndarray, ""]

    @classmethod
    def of(cls, embeddings: Float[np.ndarray, "documents width"], settings: Settings) -> "Scaling":
        if settings.paper:
            return cls(np.zeros(embeddings.shape[1], np.float32), np.ones((), np.float32))
        centre = embeddings.mean(axis=0, dtype=float)
        spread = np.std(embeddings[np.random.default_rng(0).permutation(len(embeddings))[:SAMPLE]] - centre)
        require(spread > 0, "Every document has the same embedding, so there are no topics to tell apart.")
        return cls(centre.astype(np.float32), np.array(0.25 / spread, np.float32))

    def apply(self, embeddings: Float[np.ndarray, "documents width"]) -> None:
        """In place."""
        embeddings -= self.centre
        embeddings *= self.factor
