"""The encoder that a model remembers, and the scaling of the embeddings that it reads."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from jaxtyping import Float

from jaxtopics.errors import InputError, require
from jaxtopics.settings import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, PAPER_ENCODER, Settings

if TYPE_CHECKING:
    from jaxtopics.bert import Embedder

logger = logging.getLogger(__name__)

SAMPLE = 16_384  # rows that the spread is measured on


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
