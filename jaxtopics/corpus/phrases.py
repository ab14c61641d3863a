"""Pairs of words that go together often enough to be one term, such as "credit_card"."""

from collections.abc import Callable, Sequence

import numpy as np
from jaxtyping import Int

from jaxtopics.corpus.tokens import Tokens
from jaxtopics.corpus.words import JOINER, UNSPACED

MIN_DOCUMENTS = 4  # NPMI overrates rare pairs, and one document may repeat any pair
MIN_NPMI = 0.55  # nearer to always together, which is 1, than to chance, which is 0
MIN_SHARE = 0.25  # of the rarer word's uses, so that two words that mostly stand apart stay apart


def _pair_codes(tokens: Tokens) -> tuple[Int[np.ndarray, " pairs"], Int[np.ndarray, " pairs"]]:
    places = np.flatnonzero(tokens.joins)
    return places, tokens.ids[places].astype(np.int64) * len(tokens.words) + tokens.ids[places + 1]


def find_phrases(tokens: Tokens, may_lead: Callable[[str], bool] = bool) -> list[str]:
    """Find the pairs of adjacent words that should be one term.

    Args:
        tokens: A corpus whose stop words are out. A negated word, such as not_clean, may be first in a phrase.
        may_lead: Whether a word may be first. By default any may.

    Returns:
        Phrases such as "credit_card", commonest first. None is in a script that has no spaces.
    """
    places, codes = _pair_codes(tokens)
    order = np.argsort(codes, kind="stable")
    codes, documents = codes[order], tokens.documents[places[order]]
    pairs, firsts, uses = np.unique(codes, return_index=True, return_counts=True)
    if not len(pairs):
        return []
    new_document = np.diff(documents, prepend=-1) != 0
    new_document[firsts] = True
    pair_documents = np.add.reduceat(new_document, firsts)
    left, right = np.divmod(pairs, len(tokens.words))
    word_uses, total = np.bincount(tokens.ids).astype(float), len(tokens.ids)
    npmi = np.log(uses * total / (word_uses[left] * word_uses[right])) / np.log(total / uses)
    keep_together = uses >= MIN_SHARE * np.minimum(word_uses[left], word_uses[right])
    chosen = np.flatnonzero((pair_documents >= MIN_DOCUMENTS) & (npmi >= MIN_NPMI) & keep_together & (left != right))
    words = ((tokens.words[left[i]], tokens.words[right[i]]) for i in chosen[np.argsort(-uses[chosen], kind="stable")])
    phrases = (first + JOINER + second for first, second in words if may_lead(first) and JOINER not in second)
    return [phrase for phrase in phrases if not UNSPACED.search(phrase)]


def join_phrases(tokens: Tokens, phrases: Sequence[str]) -> Tokens:
    """Make each phrase one token.

    Args:
        tokens: The corpus.
        phrases: Of two words each, as from `find_phrases`. Where two overlap, the earlier in this list wins.

    Returns:
        The same documents, with the phrases numbered after the words; `tokens` itself if it has no phrase's words.
    """
    ranks = {
        tokens.index[first] * len(tokens.words) + tokens.index[second]: rank
        for rank, (first, second) in enumerate(phrase.rsplit(JOINER, 1) for phrase in phrases)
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
