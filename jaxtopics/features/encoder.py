"""The encoder that a model remembers."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from jaxtyping import Float

from jaxtopics.errors import InputError, require
from jaxtopics.settings import PRESETS, Settings

if TYPE_CHECKING:
    from jaxtopics.encoders import Embedder, Pretrained


class Encoder(NamedTuple):
    """What a model remembers of its encoder."""

    name: str
    digest: str  # of its weights
    revision: str | None = None  # on the hub
    recipe: dict | None = None  # as in `Pretrained`; None for a model that was first saved in format 1


def _pretrained(name: str, revision: str | None) -> "Pretrained":
    """Opened once; but a folder is opened again if a file in it has been written since."""
    folder = Path(name).expanduser().resolve()
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    return _opened(name, revision, tuple((file, file.stat().st_mtime_ns) for file in files))


@lru_cache(2)
def _opened(name: str, revision: str | None, stamp: tuple) -> "Pretrained":
    from jaxtopics.encoders import Pretrained

    return Pretrained(name, revision)


@lru_cache(2)
def _embedder(pretrained: "Pretrained", max_tokens: int, cache: bool) -> "Embedder":
    from jaxtopics.encoders import Embedder

    return Embedder(pretrained, max_tokens, cache=cache)


def encoder_name(settings: Settings, languages: Sequence[str]) -> str:
    """Choose a fit's encoder.

    Args:
        settings: The fit's.
        languages: The corpus's.

    Returns:
        The name that was asked for, or else the preset's for these languages.
    """
    preset = PRESETS[settings.preset]
    return settings.encoder or (preset.english_encoder if list(languages) == ["en"] else preset.other_encoder)


def open_encoder(name: str, supplied_width: int | None = None) -> Encoder:
    """Open an encoder for a fit.

    Args:
        name: A hub name or a folder.
        supplied_width: Of the user's embeddings, if they say that this encoder made those.

    Returns:
        What the model is to remember of it.
    """
    pretrained = _pretrained(name, None).checked()
    require(
        supplied_width in (None, pretrained.config.width),
        f"The embeddings have {supplied_width} columns, so {name} did not make them.",
    )
    return Encoder(pretrained.name, pretrained.digest, pretrained.revision, pretrained.recipe)


def _reopen(encoder: Encoder) -> "Pretrained":
    """The files that a model was fitted with, or an error if they have changed."""
    require(
        not Path(encoder.name).is_absolute() or Path(encoder.name).is_dir(),
        f"This model's encoder was in {encoder.name}. Say where it is now, with --encoder (encoder= in load).",
    )
    pretrained = _pretrained(encoder.name, encoder.revision)
    remedy = "Name the right encoder with --encoder, or fit again."
    require(
        pretrained.digest == encoder.digest,
        f"{encoder.name} has other weights than this model was fitted with. {remedy}",
    )
    if encoder.recipe is not None:  # otherwise the model goes on as it was fitted, with no such checks
        for key, now in pretrained.checked().recipe.items():
            require(
                now == encoder.recipe[key],
                f"{encoder.name} has {key} = {now}, but this model was fitted with {encoder.recipe[key]}. {remedy}",
            )
    return pretrained


def relocate(encoder: Encoder | None, name: str | Path) -> Encoder:
    """Find a model's encoder in another place.

    Args:
        encoder: What the model remembers.
        name: A hub name or a folder, which must hold the same weights and recipe.

    Returns:
        What the model is to remember now.
    """
    if encoder is None:
        raise InputError(
            "This model was not fitted with a known encoder, so there is none to find. Leave --encoder out."
        )
    pretrained = _pretrained(str(name), None)
    moved = encoder._replace(name=pretrained.name, revision=pretrained.revision)
    _reopen(moved)
    return moved


def embed(
    texts: list[str], encoder: Encoder | None, settings: Settings
) -> tuple[Float[np.ndarray, "texts width"], int]:
    """Run a model's encoder.

    Args:
        texts: One for each row.
        encoder: What the model remembers of it. None is an error, which asks for the user's embeddings.
        settings: Says how much of a text to read, and whether to cache.

    Returns:
        The embeddings as [texts, width], and how many of the texts were longer than the encoder read.
    """
    if encoder is None:
        raise InputError(
            "This model was fitted on embeddings of unknown origin. Pass --embeddings (embeddings= in Python) made "
            "the same way, or name their --encoder when you fit."
        )
    embedder = _embedder(_reopen(encoder), settings.max_tokens, settings.cache)
    return embedder.embed(texts), embedder.num_cut
