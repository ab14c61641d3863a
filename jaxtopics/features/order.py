"""One order and one spelling for a corpus, so that a fit depends only on which texts it has."""

import unicodedata
import zlib
from collections import Counter

import numpy as np
from jaxtyping import Float, Int

from jaxtopics.corpus.line_breaks import mend_line_breaks
from jaxtopics.corpus.words import FIRST_RULES, WHOLE_RULES, without_stacks
from jaxtopics.settings import Settings

COLUMNS = 32  # that are moved at once, since a large corpus has no room for a second copy of its arrays


def composed(texts: list[str], settings: Settings, rules: int) -> list[str]:
    """Write an accented letter as one character, however it was saved. Some encoders read the two ways differently.

    Args:
        texts: One for each row.
        settings: The model's. With `pretokenized`, texts stay as they are.
        rules: The version of the model's text rules. So they do with the first.

    Returns:
        The texts in Unicode's form NFC; and by the whole rules, with no word broken across lines.
    """
    if settings.pretokenized or rules == FIRST_RULES:
        return texts
    texts = [text if text.isascii() else unicodedata.normalize("NFC", without_stacks(text)) for text in texts]
    return list(map(mend_line_breaks, texts)) if rules == WHOLE_RULES else texts


def canonical_order(texts: list[str], embeddings: Float[np.ndarray, "rows width"] | None) -> Int[np.ndarray, " rows"]:
    """Sort the rows by what they hold.

    Args:
        texts: One for each row.
        embeddings: [rows, width]. The user's own, which may tell copies of one text apart; or None.

    Returns:
        [rows]. The rows, in an order that no shuffling of them changes, except among rows that are just alike.
    """
    rows = list(range(len(texts)))
    if embeddings is not None:
        uses = Counter(texts)
        rows.sort(key=lambda row: zlib.crc32(embeddings[row]) if uses[texts[row]] > 1 else 0)
    return np.array(sorted(rows, key=texts.__getitem__), int)


def reorder_in_place(array: Float[np.ndarray, "rows columns"], order: Int[np.ndarray, " rows"]) -> None:
    """Do `array[:] = array[order]` in little memory.

    Args:
        array: [rows, columns].
        order: [rows]. The row that is to come to each place.
    """
    for first in range(0, array.shape[1], COLUMNS):
        array[:, first : first + COLUMNS] = array[order, first : first + COLUMNS]
