"""A codebook's themes, as a model keeps them: linear rules that say which texts are theirs."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from jaxtopics.corpus.cues import find_cues
from jaxtopics.features.documents import Documents, Features, unit_rows
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.reach import blocks

NEVER = -1e4  # as a bias. It is finite, so that differences of scores are too
WIDEST = 100.0  # bounds a margin, far past where the weights are 0 and 1
FOR_KEYWORD = 1.0  # added to a theme's score where a text has one of its keywords: as much as a cosine of 0.125
FOR_WORDS = 1e3  # and where there is no encoder, so that the words decide


class Linear(NamedTuple):
    """Scores that are linear in a document's features. A difference of 1 is a factor of e between two weights."""

    directions: Float[np.ndarray, "classes features"]
    biases: Float[np.ndarray, " classes"]

    def __call__(self, features: Features) -> Float[np.ndarray, "rows classes"]:
        """Score some documents, in float64, so that no batch rounds a row across."""
        return features.astype(float) @ self.directions.T + self.biases


def centred_features(documents: Documents, rows: np.ndarray, middle: Float[np.ndarray, " features"]) -> Features:
    """What a theme's rules read.

    Args:
        documents: With their embeddings, if the model reads any.
        rows: Which.
        middle: [features]. The fitted embeddings' mean.

    Returns:
        [rows, features]. The embeddings less that, or ProdLDA's damped counts, at length 1.
    """
    if documents.embeddings is None:
        return documents.narrowed(len(middle)).unit_features(rows)
    return unit_rows(documents.embeddings[rows] - middle)


class Claims(NamedTuple):
    """What some topics that are not the networks' say of each row."""

    margins: Float[np.ndarray, "rows topics"]  # the largest takes the row, if it is above 0
    is_sure: Bool[np.ndarray, " rows"]  # taken by a theme's own name or words, however far it lies from any centre

    @property
    def is_taken(self) -> Bool[np.ndarray, " rows"]:
        """The rows that belong to one of these topics."""
        return self.margins.max(axis=1) > 0


class Themes(NamedTuple):
    """The first base topics of a fit with a codebook."""

    names: list[str]
    descriptions: list[str]
    cues: list[list[list[str]]]  # each theme's keywords, as stems; with no encoder, its name's words too
    middle: Float[np.ndarray, " features"]
    classes: Linear  # the themes that have a centre, and then their rivals: the clusters of the other texts
    by_name: Linear  # for the themes that are too small to have one. Above 0 where a text is near enough
    leanings: Linear  # which theme a text would have, if it had to have one

    def _margins(self, features: Features, has_cue: np.ndarray, bonus: float) -> tuple[np.ndarray, np.ndarray]:
        themes = len(self.names)
        scores, by_name, leanings = self.classes(features), self.by_name(features), self.leanings(features)
        rival = scores[:, themes:].max(axis=1, keepdims=True, initial=-WIDEST)
        margins = (scores[:, :themes] - rival).clip(-WIDEST, 2 * WIDEST)
        # A small theme's rule is a bar to pass, so one that is passed must outdo every large theme.
        lead = margins.max(axis=1, keepdims=True).clip(0)
        margins = np.maximum(margins, by_name + lead * (by_name + bonus * has_cue > 0)) + bonus * has_cue
        best, chosen = margins.max(axis=1, keepdims=True), (np.arange(len(margins)), margins.argmax(axis=1))
        is_sure = (best[:, 0] > 0) & (has_cue[chosen] | (by_name[chosen] > 0))
        return np.where(best > 0, margins, best + leanings - leanings.max(axis=1, keepdims=True)), is_sure

    def claims(self, featurizer: Featurizer, documents: Documents) -> Claims:
        """Apply the rules.

        Args:
            featurizer: The model's.
            documents: Any texts, with their embeddings if it reads any.

        Returns:
            The themes' claims. Where none takes a row, their order is that of their nearness to it.
        """
        has_cue = find_cues(self.cues, documents.tokens, featurizer.vocabulary.languages)
        margins, is_sure = np.full(has_cue.shape, NEVER, np.float32), np.zeros(len(has_cue), bool)
        for rows in blocks(documents.usable):
            features, bonus = (
                centred_features(documents, rows, self.middle),
                FOR_KEYWORD if featurizer.encoder else FOR_WORDS,
            )
            margins[rows], is_sure[rows] = self._margins(features, has_cue[rows], bonus)
        return Claims(margins, is_sure)
