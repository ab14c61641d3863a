"""Texts as the networks read them. Every array has one row for each input row, blank ones too."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import sparse

from jaxtopics.corpus import Tokens
from jaxtopics.features.order import reorder_in_place

Features: TypeAlias = Float[np.ndarray, "rows width"] | sparse.csr_array


def has_text(texts: list[str]) -> Bool[np.ndarray, " rows"]:
    """Find the rows that are not blank.

    Args:
        texts: One for each row.

    Returns:
        [rows]. False where a text is empty or only white space.
    """
    return np.array([bool(text) and not text.isspace() for text in texts], bool)


def unit_rows(vectors: Features) -> Features:
    """Scale rows to length 1, as scikit-learn's `normalize` would, without its second of importing.

    Args:
        vectors: [rows, features], dense or sparse.

    Returns:
        A copy of the same kind. A row of zeros stays so.
    """
    is_dense = isinstance(vectors, np.ndarray)
    squares = np.einsum("rf,rf->r", vectors, vectors) if is_dense else (vectors * vectors).sum(axis=1)
    scaled = vectors / np.sqrt(squares).clip(1e-12)[:, None]
    return scaled if is_dense else sparse.csr_array(scaled)


@dataclass(frozen=True)
class Documents:
    """A collection's texts, with what has been worked out from each."""

    texts: list[str]
    tokens: Tokens  # every word, as coherence is counted in them
    terms: Tokens  # the vocabulary's alone, under its numbers
    counts: sparse.csr_array  # [rows, words], of the terms
    usable: Bool[np.ndarray, " rows"]  # those that get weights: not the blank, nor non-answers
    trained: Bool[np.ndarray, " rows"]  # those that a fit learns from: the usable, less mass copies
    embeddings: Float[np.ndarray, "rows width"] | None = None  # scaled

    def unit_features(self, rows: np.ndarray | slice = slice(None)) -> Features:
        """What tells documents of one topic apart: their embeddings, or for ProdLDA their damped counts.

        Args:
            rows: Which. By default all.

        Returns:
            [rows, features]. Each has length 1, or 0 if it is empty.
        """
        return unit_rows(self.counts[rows].log1p() if self.embeddings is None else self.embeddings[rows])

    def narrowed(self, words: int) -> "Documents":
        """Leave out the counts of the words that updates have added since something was fitted.

        Args:
            words: How many there were then.

        Returns:
            The same documents.
        """
        return self if words >= self.counts.shape[1] else replace(self, counts=self.counts[:, :words])

    def reordered(self, order: Int[np.ndarray, " rows"], texts: list[str]) -> "Documents":
        """Move the rows. The embeddings move in place, so these documents are of no use afterwards.

        Args:
            order: [rows]. The row that is to come to each place.
            texts: Those of the result, as the user wrote them.

        Returns:
            The same documents in that order.
        """
        if self.embeddings is not None:
            reorder_in_place(self.embeddings, order)
        tokens, terms, counts = self.tokens.take(order), self.terms.take(order), self.counts[order]
        return Documents(texts, tokens, terms, counts, self.usable[order], self.trained[order], self.embeddings)

    def among_trained(self, features: Features) -> Features:
        """Take the rows that are trained on.

        Args:
            features: [rows, features]. The counts or the embeddings.

        Returns:
            [trained, features]. A copy, unless that is every row.
        """
        return features if self.trained.all() else features[self.trained]
