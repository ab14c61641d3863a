"""Pairs of words that go together often enough to be one term, such as "credit_card"."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Int

from jaxtopics.corpus.tokens import JOINER, UNSPACED, Tokens

MIN_DOCUMENTS = 4
MIN_NPMI = 0.55
MIN_SHARE = 0.25  # of the rarer word's uses


def _pair_codes(tokens: Tokens) -> tuple[Int[np.ndarray, " pairs"], Int[np.ndarray, " pairs"]]:
    places = np.flatnonzero(tokens.joins)
    return places, tokens.ids[places].astype(np.int64) * len(tokens.words) + tokens.ids[places + 1]


def find_phrases(tokens: Tokens) -> list[str]:
    """The phrases of a corpus whose stop words are out, commonest first."""
    places, codes = _pair_codes(tokens)
    order = np.argsort(codes, kind="stable")
    codes, documents = codes[order], tokens.documents[places[order]]
    pairs, firsts, uses = np.unique(codes, return_index=True, return_counts=True)
    if not len(pairs):
        return []
    new_document = np.diff(documents, prepend=-1) != 0
    new_document[firsts] = True
    spread = np.add.reduceat(new_document, firsts)
    left, right = np.divmod(pairs, len(tokens.words))
    alone, total = np.bincount(tokens.ids).astype(float), len(tokens.ids)
    npmi = np.log(uses * total / (alone[left] * alone[right])) / np.log(total / uses)
    bound = uses >= MIN_SHARE * np.minimum(alone[left], alone[right])
    chosen = np.flatnonzero((spread >= MIN_DOCUMENTS) & (npmi >= MIN_NPMI) & bound & (left != right))
    phrases = (
        tokens.words[left[i]] + JOINER + tokens.words[right[i]]
        for i in chosen[np.argsort(-uses[chosen], kind="stable")]
    )
    return [phrase for phrase in phrases if not UNSPACED.search(phrase)]


def join_phrases(tokens: Tokens, phrases: Sequence[str]) -> Tokens:
    """Make each phrase one token. Where two overlap, the earlier in `phrases` wins."""
    ranks = {
        tokens.index[first] * len(tokens.words) + tokens.index[second]: rank
        for rank, (first, second) in enumerate(phrase.split(JOINER) for phrase in phrases)
        if first in tokens.index and second in tokens.index
    }
    if not ranks:
        return tokens
    known, known_ranks = np.array(sorted(ranks.items())).T
    places, codes = _pair_codes(tokens)
    at = np.searchsorted(known, codes).clip(max=len(known) - 1)
    rank = np.full(len(tokens.ids) + 2, len(phrases))  # with one spare place at each end
    rank[places + 1] = np.where(known[at] == codes, known_ranks[at], len(phrases))
    starts = (rank[1:-1] < rank[:-2]) & (rank[1:-1] < rank[2:])
    ids = np.where(starts, len(tokens.words) + rank[1:-1], tokens.ids).astype(np.int32)
    return Tokens([*tokens.words, *phrases], ids, tokens.pointers, tokens.joins).keep(~np.roll(starts, 1))
