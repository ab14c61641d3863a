"""Where a theme lies among the texts: by the encoder, or with none, by the texts that have its words."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from jaxtopics.corpus.cues import name_cues, stem_cues
from jaxtopics.corpus.words import JOINER
from jaxtopics.features.documents import Features, unit_rows
from jaxtopics.features.encoder import embed
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.io.readers.codebooks import Theme

EXAMPLE_WEIGHT, MOST_WEIGHT = 0.5, 2.5  # beside the name's 1: of each example, and of them all
# An encoder gives even unrelated words some likeness. Some give them a great deal, in some languages more than others.
PROBES = 150  # terms of the corpus that measure it
COMMON_PART = (
    0.6  # the length of their mean over that of the rest, at most, where the bars of `matching.py` were chosen
)


def embed_units(texts: list[str], featurizer: Featurizer) -> Float[np.ndarray, "texts width"]:
    """Embed some names or words.

    Args:
        texts: At least one.
        featurizer: The fit's, with its encoder.

    Returns:
        [texts, width]. At length 1, less any excess of what all words have in common, so that a cosine means the same
        by any encoder.
    """
    words = featurizer.vocabulary.words[: 10 * PROBES]
    probes = [word.replace(JOINER, " ") for word in words[:: 1 + len(words) // PROBES]]
    vectors = unit_rows(embed([*texts, *probes], featurizer.encoder, featurizer.settings)[0])
    common = vectors[len(texts) :].mean(axis=0)
    ratio = np.sqrt(common @ common / max(1 - common @ common, 1e-6))
    return unit_rows(vectors[: len(texts)] - max(0, 1 - COMMON_PART / ratio) * common)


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


class Meanings(NamedTuple):
    """A codebook's themes, as the encoder reads them."""

    wholes: Float[np.ndarray, "themes width"]  # all that the user wrote of each, at length 1
    parts: list[Float[np.ndarray, "parts width"]]  # that, and then each thing that its name lists, and each keyword

    def likeness(self, vectors: Float[np.ndarray, "vectors width"]) -> Float[np.ndarray, "vectors themes"]:
        """Compare with each theme's nearest part, so that "Pay and benefits" takes what "Pay" would.

        Args:
            vectors: [vectors, width].

        Returns:
            [vectors, themes]. The products.
        """
        return np.column_stack([(vectors @ own.T).max(axis=1) for own in self.parts])


def embed_themes(themes: list[Theme], featurizer: Featurizer) -> Meanings:
    """Embed what the user wrote. A name and a description count alike; many keywords or examples count for more.

    Args:
        themes: The codebook.
        featurizer: The fit's, with its encoder.

    Returns:
        Their meanings.
    """
    weighted, listed = [], []
    for theme in themes:
        name, keywords, examples = theme.name.replace("_", " "), theme.keywords, theme.examples
        weights = {example: min(EXAMPLE_WEIGHT, MOST_WEIGHT / len(examples)) for example in examples}
        weights |= {keyword: len(keywords) ** -0.75 for keyword in keywords}
        weighted.append(weights | {text: 1.0 for text in (name, theme.description) if text})
        listed.append([name, *(part.strip() for part in name_cues(name) if part.strip()), *keywords])
    texts = list(dict.fromkeys(chain(*weighted, *listed)))
    vector_of = dict(zip(texts, embed_units(texts, featurizer), strict=True))
    wholes = unit_rows(np.array([sum(weight * vector_of[text] for text, weight in own.items()) for own in weighted]))
    return Meanings(
        wholes, [np.array([whole, *map(vector_of.get, own)]) for whole, own in zip(wholes, listed, strict=True)]
    )


def place_by_cues(features: Features, has_cue: Bool[np.ndarray, "rows themes"]) -> Float[np.ndarray, "themes features"]:
    """Place themes where there is no encoder.

    Args:
        features: [rows, features]. The texts'.
        has_cue: [rows, themes]. Which have each theme's words.

    Returns:
        [themes, features]. The mean direction of those; zeros if there are none.
    """
    return unit_rows(np.asarray(has_cue.T.astype(np.float32) @ features))
