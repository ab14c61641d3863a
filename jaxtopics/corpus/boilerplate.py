"""Passages that many documents repeat word for word: signatures, disclaimers and templates."""

import numpy as np

from jaxtopics.corpus.tokens import Tokens

LENGTH = 8  # words in a row: more than an everyday phrase has
MIN_USES = 4  # fewer may be a text and the replies that quote it
# A document with less than this outside the passages is a copy, and the passage is its content.
MIN_ORIGINAL_WORDS, MIN_ORIGINAL_SHARE = 6, 0.2
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # of a polynomial hash


def without_boilerplate(tokens: Tokens) -> Tokens:
    """Take the repeated passages out of the documents that also say something of their own.

    Args:
        tokens: The corpus, with its stop words still in.

    Returns:
        The same documents and word numbers; `tokens` itself if nothing was taken out.
    """
    document_ends = tokens.pointers[1:][tokens.documents]
    starts = np.flatnonzero(np.arange(len(tokens.ids)) + LENGTH <= document_ends)
    hashes = np.zeros(len(starts), np.uint64)
    for step in range(LENGTH):
        hashes = (hashes + tokens.ids[starts + step].astype(np.uint64)) * MULTIPLIER
    ordered = np.sort(hashes)
    common = ordered[MIN_USES - 1 :][ordered[MIN_USES - 1 :] == ordered[: 1 - MIN_USES]]
    repeated = np.zeros(len(tokens.ids), bool)
    if len(common):
        is_common = common[np.searchsorted(common, hashes).clip(max=len(common) - 1)] == hashes
        starts = starts[is_common]
        for step in range(LENGTH):
            repeated[starts + step] = True
    original_words = np.bincount(tokens.documents[~repeated], minlength=len(tokens))
    is_original = original_words >= np.maximum(MIN_ORIGINAL_WORDS, MIN_ORIGINAL_SHARE * np.diff(tokens.pointers))
    dropped = repeated & is_original[tokens.documents]
    return tokens.keep(~dropped) if dropped.any() else tokens
