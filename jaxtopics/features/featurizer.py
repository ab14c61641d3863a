"""The one way from texts to `Documents`."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from jaxtyping import Bool, Float

from jaxtopics.corpus import Tokens, count_words, tokenize
from jaxtopics.corpus.boilerplate import without_boilerplate
from jaxtopics.corpus.language import EMOJI_ONLY
from jaxtopics.corpus.non_answers import find_non_answers
from jaxtopics.corpus.vocabulary import Vocabulary
from jaxtopics.corpus.words import EMOJI
from jaxtopics.errors import require
from jaxtopics.features.documents import Documents, Features, has_text, unit_rows
from jaxtopics.features.encoder import Encoder, embed
from jaxtopics.features.order import composed
from jaxtopics.features.supplied import supplied_embeddings
from jaxtopics.settings import Settings

SPREAD_SAMPLE = 16_384  # rows that the spread is measured on: plenty for one number, and a small copy
SPREAD = 0.25  # of a scaled embedding's entries. The default learning rate was chosen with it


def has_content(texts: list[str], settings: Settings, emoji_speak: bool) -> Bool[np.ndarray, " rows"]:
    """Find the rows that say something.

    Args:
        texts: One for each row.
        settings: The model's. With `pretokenized` no text is a non-answer, as its tokens may be codes.
        emoji_speak: Whether the fitted texts were mostly emoji, so that a text with no letter is no non-answer.

    Returns:
        [rows]. False for a blank, and for a non-answer.
    """
    if settings.pretokenized or not settings.skip_non_answers:
        return has_text(texts)
    answers = ~find_non_answers(texts)
    return answers | np.array([bool(EMOJI.search(text)) for text in texts], bool) if emoji_speak else answers


def content_tokens(tokens: Tokens, settings: Settings) -> Tokens:
    """Choose the tokens that words and names come from.

    Args:
        tokens: Every word of some documents.
        settings: The model's.

    Returns:
        Those, less signatures and templates if the settings skip them.
    """
    return without_boilerplate(tokens) if settings.skip_boilerplate and not settings.pretokenized else tokens


class Scaling(NamedTuple):
    """Centres embeddings and gives them one size, so that the defaults suit any encoder."""

    centre: Float[np.ndarray, " width"]
    factor: Float[np.ndarray, ""]

    @classmethod
    def of(cls, embeddings: Float[np.ndarray, "rows width"], usable: Bool[np.ndarray, " rows"]) -> Self:
        """Measure a corpus's embeddings.

        Args:
            embeddings: [rows, width]. As the encoder gave them.
            usable: [rows]. Those to measure.

        Returns:
            The scaling that gives those a mean of 0 and a spread of `SPREAD`.
        """
        centre = embeddings.mean(axis=0, dtype=float, where=usable[:, None])
        sample = np.random.default_rng(0).permutation(np.flatnonzero(usable))[:SPREAD_SAMPLE]
        spread = np.std(embeddings[sample] - centre)
        require(spread > 0, "Every document has the same embedding, so there are no topics to tell apart.")
        return cls(centre.astype(np.float32), np.array(SPREAD / spread, np.float32))

    @classmethod
    def identity(cls, width: int) -> Self:
        """The scaling that changes nothing.

        Args:
            width: Of the embeddings, which a model checks later ones against.

        Returns:
            A centre of 0 and a factor of 1.
        """
        return cls(np.zeros(width, np.float32), np.ones((), np.float32))


@dataclass(frozen=True)
class Featurizer:
    """What a fit has settled about reading texts: the text rules, the vocabulary, the encoder and the scaling."""

    settings: Settings
    vocabulary: Vocabulary
    encoder: Encoder | None = None  # None for ProdLDA, and for embeddings of unknown origin
    scaling: Scaling | None = None  # None for ProdLDA

    def count(self, texts: list[str], tokens: Tokens | None = None, answers: np.ndarray | None = None) -> Documents:
        """Count the texts' terms.

        Args:
            texts: One for each row.
            tokens: Theirs, if they are tokenised already.
            answers: [rows]. From `has_content`, if that is known already.

        Returns:
            The documents, with no embeddings yet. Those with content are usable; for ProdLDA, if they have a term.
        """
        if tokens is None:
            tokens = tokenize(texts, self.settings.pretokenized, self.vocabulary.text_rules, self.vocabulary.words)
        terms = self.vocabulary.select(tokens)
        counts = count_words(terms)
        usable = (
            has_content(texts, self.settings, EMOJI_ONLY in self.vocabulary.languages) if answers is None else answers
        )
        if self.settings.model == "prodlda":
            usable = usable & (np.diff(counts.indptr) > 0)
        return Documents(texts, tokens, terms, counts, usable, trained=usable)

    def embed(self, documents: Documents, embeddings: Any = None) -> Documents:
        """Give documents their embeddings, if the model reads any.

        Args:
            documents: From `count`.
            embeddings: The user's array or `.npy` file, with a row for each text. By default the encoder runs.

        Returns:
            The documents, as the networks read them.
        """
        width = len(self.scaling.centre) if self.scaling else None
        vectors = supplied_embeddings(embeddings, documents.texts, self.settings, width)
        if self.scaling is None or not documents.usable.any():
            return documents
        if vectors is None:
            texts = composed(documents.texts, self.settings, self.vocabulary.text_rules)
            vectors, _ = embed(texts, self.encoder, self.settings)
        return self.with_vectors(documents, vectors)

    def with_vectors(self, documents: Documents, vectors: Float[np.ndarray, "rows width"]) -> Documents:
        """The last step of `embed`, for a fit that has run the encoder itself.

        Args:
            documents: From `count`.
            vectors: [rows, width]. They are scaled in place, since a large corpus has no room for a copy.

        Returns:
            The documents, holding them.
        """
        assert self.scaling is not None
        vectors -= self.scaling.centre
        vectors *= self.scaling.factor
        return replace(documents, embeddings=vectors)

    def directions(self, documents: Documents, rows: np.ndarray) -> Features:
        """Ready documents to be compared by cosine. They are not centred, as that makes a stray text look like any.

        Args:
            documents: With their embeddings, if the model reads any.
            rows: Which.

        Returns:
            [rows, features]. The embeddings as the encoder gave them, or ProdLDA's damped counts, at length 1.
        """
        if self.scaling is None or documents.embeddings is None:
            return documents.unit_features(rows)
        return unit_rows(documents.embeddings[rows] + self.scaling.centre * self.scaling.factor)
