"""What a model's documents are: the input's rows, or their passages."""

from typing import Any, NamedTuple, Self

import numpy as np
from jaxtyping import Float, Int

from jaxtopics.corpus.passages import Passages
from jaxtopics.errors import require
from jaxtopics.features.order import canonical_order, composed, reorder_in_place
from jaxtopics.features.supplied import supplied_embeddings
from jaxtopics.settings import Settings


def read_units(texts: list[str], embeddings: Any, settings: Settings) -> tuple[list[str], Passages | None]:
    """Split the rows, if the model's unit is the sentence.

    Args:
        texts: One for each row.
        embeddings: The user's own, which are refused if the rows are split; or None.
        settings: The model's.

    Returns:
        A text for each document; and if those are passages, where they stand.
    """
    if settings.unit == "row":
        return texts, None
    require(
        embeddings is None,
        "With --unit=sentence each passage is embedded, so embeddings of whole rows are of no use. Leave them out.",
    )
    passages = Passages.of(texts)
    return passages.texts(texts), passages


class Units(NamedTuple):
    """The documents that a fit or an update learns from, in one order and one spelling."""

    texts: list[str]
    vectors: Float[np.ndarray, "documents width"] | None  # the user's own embeddings
    order: Int[np.ndarray, " documents"]  # each one's place in the input
    written: list[str]  # in the input's order and spelling
    passages: Passages | None

    @classmethod
    def of(cls, texts: list[str], embeddings: Any, settings: Settings, rules: int, width: int | None = None) -> Self:
        """Split, compose and sort an input.

        Args:
            texts: One for each row.
            embeddings: The user's own, or None.
            settings: The model's.
            rules: The version of its text rules.
            width: What a fitted model needs of the embeddings.

        Returns:
            The documents.
        """
        written, passages = read_units(texts, embeddings, settings)
        texts, vectors = composed(written, settings, rules), supplied_embeddings(embeddings, written, settings, width)
        order = canonical_order(texts, vectors) if settings.sort_rows else np.arange(len(texts))
        if vectors is not None:
            reorder_in_place(vectors, order)
        return cls([texts[row] for row in order], vectors, order, written, passages)
