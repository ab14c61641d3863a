"""Describe a topic that is several base topics, from their descriptions alone. So merging needs no text."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float

from jaxtopics.corpus.vocabulary import NEVER_SHOWN, Vocabulary
from jaxtopics.ensemble import topic_stability
from jaxtopics.topics.names import is_word_name, joined_name, word_names
from jaxtopics.topics.pairs import WordPairs
from jaxtopics.topics.topics import Description

RANK_OFFSET = 0.5  # Sainte-Laguë's, with which parts get words in proportion to their sizes, as parties get seats


def _fuse(
    rankings: Sequence[Sequence[int] | np.ndarray], shares: np.ndarray, words: int
) -> Float[np.ndarray, " words"]:
    """Reciprocal rank fusion: a word scores share / (rank + 0.5) in each ranking, and so under 2 in all.

    It keeps what W_D chose for each part, and favours the words that the parts have in common.
    """
    scores = np.zeros(words, np.float32)
    for ranking, share in zip(rankings, shares, strict=True):
        scores[np.asarray(ranking, int)] += share / (np.arange(len(ranking)) + RANK_OFFSET)
    return np.where(scores > 0, scores, np.float32(NEVER_SHOWN))


def _ranking(scores: Float[np.ndarray, " words"]) -> np.ndarray:
    return np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > NEVER_SHOWN)]


def _name(parts: Sequence[Description], words: list[str]) -> str:
    if all(is_word_name(part.name, part.words) for part in parts):
        return word_names([words])[0]
    return joined_name([part.name for part in parts])


def describe_merged(parts: Sequence[Description], vocabulary: Vocabulary, pairs: WordPairs | None) -> Description:
    """Work out a merged topic's words, name, scores and centre.

    Args:
        parts: Its base topics, the largest first.
        vocabulary: The model's.
        pairs: The co-occurrence of the parts' words. Without it, NPMI is NaN.

    Returns:
        The description.
    """
    sizes = np.array([part.documents for part in parts])
    shares, size = sizes.clip(1) / sizes.clip(1).sum(), len(vocabulary.words)

    def numbered(words: list[str]) -> list[int]:
        return [vocabulary.index[word] for word in words]

    word_scores = _fuse([_ranking(part.word_scores) for part in parts], shares, size)
    word_scores[numbered([word for part in parts for word in part.words])] += 1 / RANK_OFFSET  # `pairs` has only these
    (words,) = vocabulary.top_words(word_scores[None])

    by_seed = zip(*(part.seed_words for part in parts), strict=True)
    seed_words = vocabulary.top_words(np.stack([_fuse(list(map(numbered, lists)), shares, size) for lists in by_seed]))
    centres = [part.centre for part in parts if part.centre is not None]
    centre = (shares @ np.array(centres)).astype(np.float32) if len(centres) == len(parts) else None
    agreement = np.nan if centre is None else np.linalg.norm(centre)  # a mean of unit vectors is short if they differ
    stability = float(topic_stability([[version] for version in seed_words])[0])
    return Description(
        name=_name(parts, words),
        documents=int(sizes.sum()),
        words=words,
        word_scores=word_scores,
        seed_words=seed_words,
        npmi=pairs.npmi(words) if pairs else np.nan,
        stability=stability if all(part.stability >= 0 for part in parts) else np.nan,
        centre=centre,
        cohesion=float(agreement * (shares @ [part.cohesion for part in parts])),
    )
