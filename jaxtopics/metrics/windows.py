"""Which sliding windows hold which words: the one place where `exact` and `gensim` counting differ.

A document shorter than the window is one window. Windows are numbered through the whole corpus, and a word's
presence is a set of runs of them that do not overlap.
"""

from typing import NamedTuple

import numpy as np
from jaxtyping import Int

from jaxtopics.corpus.tokens import Tokens
from jaxtopics.errors import require


class Presence(NamedTuple):
    """The runs of windows that hold each word, in order of word and then of window."""

    words: Int[np.ndarray, " runs"]
    starts: Int[np.ndarray, " runs"]
    stops: Int[np.ndarray, " runs"]
    windows: int  # in the corpus


class Occurrences(NamedTuple):
    """Where words stand among a corpus's tokens, in order of word and then of place."""

    words: Int[np.ndarray, " occurrences"]
    places: Int[np.ndarray, " occurrences"]

    @classmethod
    def of(cls, ids: Int[np.ndarray, " tokens"]) -> "Occurrences":
        """Group a corpus's tokens by word.

        Args:
            ids: [tokens]. Each one's word number, or -1 for a word that is not wanted.

        Returns:
            The occurrences of the wanted words.
        """
        places = np.flatnonzero(ids >= 0)
        words = ids[places]
        narrow = words.astype(np.min_scalar_type(words.max(initial=0)))  # 16 bits sort by radix
        order = np.argsort(narrow, kind="stable")
        return cls(words[order].astype(np.int64), places[order])


def find_presence(tokens: Tokens, occurrences: Occurrences, window: int, counting: str = "exact") -> Presence:
    """Find the windows that hold each word.

    Args:
        tokens: The corpus, for where its documents begin and end.
        occurrences: Of the wanted words in it.
        window: Its length in tokens.
        counting: `exact`; or `gensim`, which marks a word absent when one copy of it leaves the window, though
            another is still inside, and counts an empty document as a window.

    Returns:
        Runs of windows, each from its start up to but not including its stop.
    """
    require(counting in ("exact", "gensim"), f"counting must be exact or gensim, not {counting!r}.")
    words, places = occurrences
    lengths = np.diff(tokens.pointers)
    sizes = np.where(lengths > 0, np.maximum(lengths - window + 1, 1), int(counting == "gensim"))
    ends, documents = np.cumsum(sizes), tokens.documents[places]
    shift = (ends - sizes - tokens.pointers[:-1])[documents]  # from a place to the window that starts there
    enters = np.maximum(places - window + 1, tokens.pointers[documents])
    leaves = places
    if counting == "gensim":  # the first copy to leave, of those inside when this one enters
        offsets = words * len(tokens.ids)
        leaves = places[np.searchsorted(offsets + places, offsets + enters)]
    starts, stops = enters + shift, np.minimum(leaves + shift + 1, ends[documents])
    starts[1:] = np.maximum(starts[1:], np.where(words[1:] == words[:-1], stops[:-1], 0))
    kept = starts < stops
    return Presence(words[kept], starts[kept], stops[kept], int(sizes.sum()))
