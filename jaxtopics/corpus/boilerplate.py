"""Passages that many documents repeat word for word: signatures, disclaimers and templates."""

import numpy as np

from jaxtopics.corpus.tokens import Tokens

LENGTH = 8  # words in a row
MIN_USES = 4
MIN_OWN_WORDS, MIN_OWN_SHARE = 6, 0.2  # a document with less of its own is a copy, and the passage is its content
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # of a polynomial hash


def without_boilerplate(tokens: Tokens) -> Tokens:
    """The same documents, less the repeated passages of those that also say something of their own."""
    starts = np.flatnonzero(np.arange(len(tokens.ids)) + LENGTH <= tokens.pointers[1:][tokens.documents])
    hashes = np.zeros(len(starts), np.uint64)
    for step in range(LENGTH):
        hashes = (hashes + tokens.ids[starts + step].astype(np.uint64)) * MULTIPLIER
    ordered = np.sort(hashes)
    common = ordered[MIN_USES - 1 :][ordered[MIN_USES - 1 :] == ordered[: 1 - MIN_USES]]
    repeated = np.zeros(len(tokens.ids), bool)
    if len(common):
        starts = starts[common[np.searchsorted(common, hashes).clip(max=len(common) - 1)] == hashes]
        for step in range(LENGTH):
            repeated[starts + step] = True
    own = np.bincount(tokens.documents[~repeated], minlength=len(tokens))
    original = own >= np.maximum(MIN_OWN_WORDS, MIN_OWN_SHARE * np.diff(tokens.pointers))
    dropped = repeated & original[tokens.documents]
    return tokens.keep(~dropped) if dropped.any() else tokens
