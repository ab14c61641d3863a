"""Where a theme lies among the texts: by the encoder, or with none, by the texts that have its words."""

import numpy as np
from jaxtyping import Bool, Float
from scipy import sparse

from jaxtopics.corpus.cues import name_cues, stem_cues
from jaxtopics.features.documents import Features, unit_rows
from jaxtopics.features.encoder import embed
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.io.readers.codebooks import Theme

EXAMPLE_WEIGHT, MOST_WEIGHT = 0.5, 2.5  # beside the name's 1: of each example, and of them all


def embed_units(texts: list[str], featurizer: Featurizer) -> Float[np.ndarray, "texts width"]:
    """Embed some names or words.

    Args:
        texts: At least one.
        featurizer: The fit's, with its encoder.

    Returns:
        [texts, width]. At length 1, and not centred.
    """
    return unit_rows(embed(texts, featurizer.encoder, featurizer.settings)[0])


def theme_cues(theme: Theme, featurizer: Featurizer) -> list[list[str]]:
    """Choose the words that mark a theme's texts.

    Args:
        theme: The user's.
        featurizer: The fit's.

    Returns:
        The stems of each keyword; and with no encoder, of all else that the user wrote of it.
    """
    others = [] if featurizer.encoder else [*name_cues(theme.name), theme.description, *theme.examples]
    return stem_cues([*theme.keywords, *others], featurizer.vocabulary, featurizer.settings.pretokenized)


def embed_themes(themes: list[Theme], featurizer: Featurizer) -> Float[np.ndarray, "themes width"]:
    """Embed what the user wrote. A name, a description and all the keywords count alike, and examples for more.

    Args:
        themes: The codebook.
        featurizer: The fit's, with its encoder.

    Returns:
        [themes, width]. At length 1.
    """
    parts: list[tuple[int, str, float]] = []
    for place, theme in enumerate(themes):
        parts += [(place, text, 1.0) for text in (theme.name.replace("_", " "), theme.description) if text]
        parts += [(place, keyword, len(theme.keywords) ** -0.75) for keyword in theme.keywords]
        parts += [(place, text, min(EXAMPLE_WEIGHT, MOST_WEIGHT / len(theme.examples))) for text in theme.examples]
    places, texts, weights = zip(*parts, strict=True)
    adding = sparse.csr_array((np.array(weights, np.float32), (places, range(len(parts)))))
    return unit_rows(adding @ embed_units(list(texts), featurizer))


def place_by_cues(features: Features, has_cue: Bool[np.ndarray, "rows themes"]) -> Float[np.ndarray, "themes features"]:
    """Place themes where there is no encoder.

    Args:
        features: [rows, features]. The texts'.
        has_cue: [rows, themes]. Which have each theme's words.

    Returns:
        [themes, features]. The mean direction of those; zeros if there are none.
    """
    return unit_rows(np.asarray(has_cue.T.astype(np.float32) @ features))
