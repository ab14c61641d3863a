"""Cut a text into the fixed-size arrays that the network reads."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Int
from tokenizers import Tokenizer

from jaxtopics.titlepath.words import Words

WIDTH = 256  # tokens in a whole window, its two special ones included
MAX_PIECES = 12  # of one word, so that no long string fills a window
CASES = 4  # none or lower, Capitalised, UPPER, miXed


class Window(NamedTuple):
    """Word 0 is the opening token, which ends a title when pointed at. The text's words follow from 1."""

    ids: Int[np.ndarray, "*rows width"]  # by token
    cases: Int[np.ndarray, "*rows width"]  # by token: what an uncased vocabulary hides
    length: Int[np.ndarray, "*rows"]
    first_piece: Int[np.ndarray, "*rows width"]  # by word
    last_piece: Int[np.ndarray, "*rows width"]
    kinds: Int[np.ndarray, "*rows width"]  # by word: equal where the spelling is, ignoring case
    is_word: Bool[np.ndarray, "*rows width"]  # by word: false for marks and padding
    sentences: Int[np.ndarray, "*rows width"]  # by word


def _case(form: str) -> int:
    if form == form.lower():
        return 0
    return 2 if form.isupper() and len(form) > 1 else 1 if form[0].isupper() else 3


class WindowCutter:
    """Cuts documents into windows at whole words. It remembers how recent words were tokenised.

    Args:
        tokenizer: The span model's, which must neither pad nor truncate.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.opening, self.closing = tokenizer.encode("").ids
        self.pieces = lru_cache(100_000)(self._pieces)

    def __reduce__(self) -> tuple:
        return WindowCutter, (self.tokenizer,)

    def _pieces(self, form: str) -> tuple[list[int], int]:
        ids = self.tokenizer.encode(form[:200], add_special_tokens=False).ids
        return ids[:MAX_PIECES] or [self.closing], _case(form)

    def cut(self, words: Words, width: int = WIDTH) -> Iterator[range]:
        """Divide a document among windows. A window ends with a sentence, if one ends in its last quarter.

        Args:
            words: The document.
            width: The most tokens in a window, its two special ones included.

        Yields:
            Each window's range of words. They cover the document and do not overlap.
        """
        ends = np.cumsum([0] + [len(self.pieces(form)[0]) for form in words.forms])
        first = 0
        while first < len(words):
            stop = int(np.searchsorted(ends, ends[first] + width - 2, side="right")) - 1
            if stop < len(words):
                stop = next((i for i in range(stop, stop - (stop - first) // 4, -1) if words.opens[i]), stop)
            yield range(first, stop)
            first = stop

    def window(self, words: Words, part: range, widths: tuple[int, ...] = (WIDTH,)) -> Window:
        """Make the arrays that the network reads.

        Args:
            words: The document.
            part: One of the ranges from `cut`.
            widths: In tokens, narrowest first. The first that holds `part` is used, and one must.

        Returns:
            One window, padded with zeros, with no axis of rows.
        """
        place = slice(part.start, part.stop)
        pieces, cases = zip(*map(self.pieces, words.forms[place]), strict=True)
        sizes = np.array([len(ids) for ids in pieces])
        ids = [self.opening, *(piece for ids in pieces for piece in ids), self.closing]
        width = next(width for width in widths if width >= len(ids))
        kinds: dict[str, int] = {}

        def padded(values: list | np.ndarray, start: int = 1) -> np.ndarray:
            array = np.zeros(width, np.int32)
            array[start : start + len(values)] = values
            return array

        return Window(
            ids=padded(ids, start=0),
            cases=padded(np.repeat(cases, sizes)),
            length=np.array(len(ids), np.int32),
            first_piece=padded(sizes.cumsum() - sizes + 1),
            last_piece=padded(sizes.cumsum()),
            kinds=padded([kinds.setdefault(form.lower(), len(kinds) + 1) for form in words.forms[place]]),
            is_word=padded(words.is_word[place]) > 0,
            sentences=padded(np.cumsum(words.opens[place]) + 1),
        )
