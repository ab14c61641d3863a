"""Documents as the network reads them."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float
from scipy import sparse

from jaxtopics.settings import Settings


def has_text(texts: list[str]) -> Bool[np.ndarray, " rows"]:
    return np.array([bool(text) and not text.isspace() for text in texts], bool)


def usable_rows(texts: list[str], counts: sparse.csr_array, settings: Settings) -> Bool[np.ndarray, " rows"]:
    """ProdLDA needs a known word; the others, any text at all."""
    return np.diff(counts.indptr) > 0 if settings.model == "prodlda" else has_text(texts)


class Documents(NamedTuple):
    usable: Bool[np.ndarray, " rows"]  # of the input; the rest has only these
    counts: sparse.csr_array
    embeddings: Float[np.ndarray, "documents width"] | None

    def among(self, rows: Bool[np.ndarray, " rows"]) -> "Documents":
        """Those in some of the input's rows."""
        kept = rows[self.usable]
        if kept.all():
            return self
        return Documents(
            self.usable & rows, self.counts[kept], None if self.embeddings is None else self.embeddings[kept]
        )

    def spread(self, weights: Float[np.ndarray, "documents topics"]) -> Float[np.ndarray, "rows topics"]:
        """One row for each input row: zeros where there was no usable text."""
        if self.usable.all():
            return weights
        rows = np.zeros((len(self.usable), weights.shape[1]), np.float32)
        rows[self.usable] = weights
        return rows
