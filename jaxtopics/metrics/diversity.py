"""How much topics differ from one another."""

import math
from collections.abc import Sequence
from itertools import chain, combinations_with_replacement

import numpy as np
from jaxtyping import Float


def topic_uniqueness(topics: Sequence[Sequence[str]]) -> float:
    """TU: the share of all the topics' words that are distinct.

    Args:
        topics: Each one's top words. All of them count.

    Returns:
        1 if no word is repeated, and 1 / K if all K topics are the same. 0 if there are no words.
    """
    words = [word for topic in topics for word in topic]
    return len(set(words)) / max(1, len(words))


def _extrapolated_rbo(overlaps: Float[np.ndarray, " ranks"], short: int, persistence: float) -> float:
    """Eq. 32 of Webber et al. `overlaps` has the words in common down to each rank of the longer list."""
    long, ranks = len(overlaps), np.arange(1, len(overlaps) + 1)
    unseen = overlaps[short - 1] / short * (ranks - short).clip(0)  # the short list is taken to go on as it began
    agreement = (overlaps + unseen) / ranks
    return (1 - persistence) * np.sum(agreement * persistence ** (ranks - 1)) + agreement[-1] * persistence**long


def inverted_rbo(topics: Sequence[Sequence[str]], persistence: float = 0.9) -> float:
    """I-RBO: 1 - the mean extrapolated rank-biased overlap (Webber et al. 2010) over pairs of topics.

    Args:
        topics: Each one's distinct words, best first. Their lengths may differ; one with no words is left out.
        persistence: p. The nearer to 1, the more that later words count.

    Returns:
        From 0, if all the topics are the same, to 1.
    """
    topics = [topic for topic in topics if len(topic)]
    if len(topics) < 2:
        return 1.0
    # RBO is linear in the overlaps, so all pairs of two given lengths are summed at once.
    index = {word: number for number, word in enumerate(dict.fromkeys(chain(*topics)))}
    holders = {}  # for each length, how many such topics hold each word by each rank
    for length in sorted({len(topic) for topic in topics}):
        ids = np.array([[index[word] for word in topic] for topic in topics if len(topic) == length])
        holders[length] = np.cumsum([np.bincount(rank, minlength=len(index)) for rank in ids.T], axis=0)
    total = 0.0
    for short, long in combinations_with_replacement(holders, 2):
        longer, shorter = holders[long], holders[short][np.arange(long).clip(max=short - 1)]
        pairs = longer * (longer - 1) / 2 if short == long else longer * shorter
        total += _extrapolated_rbo(pairs.sum(axis=1), short, persistence)
    return float(1 - total / math.comb(len(topics), 2))
