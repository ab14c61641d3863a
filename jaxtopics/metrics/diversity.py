"""How much topics differ from one another."""

from collections.abc import Sequence

import numpy as np


def topic_uniqueness(topics: Sequence[Sequence[str]]) -> float:
    """TU: the share of all the topics' words that are distinct."""
    words = [word for topic in topics for word in topic]
    return len(set(words)) / max(1, len(words))


def inverted_rbo(topics: Sequence[Sequence[str]], persistence: float = 0.9) -> float:
    """I-RBO: 1 - the mean extrapolated rank-biased overlap (Webber et al. 2010) over pairs of topics.

    Topics of unequal length are compared down to the shortest, leaving out any with no words.
    """
    topics = [topic for topic in topics if len(topic)]
    if len(topics) < 2:
        return 1.0
    depth = min(map(len, topics))
    _, ids = np.unique([topic[:depth] for topic in topics], return_inverse=True)
    ids, pairs = ids.reshape(-1, depth), len(topics) * (len(topics) - 1)
    # A word that n topics hold by some rank adds 1 to the overlap of n (n - 1) ordered pairs.
    holders = (np.bincount(ids[:, :rank].ravel()) for rank in range(1, depth + 1))
    ranks = np.arange(1, depth + 1)
    agreement = np.array([np.sum(n * (n - 1)) for n in holders]) / pairs / ranks
    overlap = (1 - persistence) * np.sum(agreement * persistence ** (ranks - 1)) + agreement[-1] * persistence**depth
    return float(1 - overlap)
