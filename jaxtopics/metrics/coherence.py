"""NPMI, C_V and UMass as Röder et al. (2015) define them, counting only the words that the topics hold."""

from collections.abc import Callable, Sequence

import numpy as np
from jaxtyping import Float

from jaxtopics.corpus.tokens import Tokens
from jaxtopics.corpus.words import JOINER
from jaxtopics.metrics.cooccurrence import EPSILON, NPMI_WINDOW, Cooccurrence, count_all_pairs, count_pairs, npmi
from jaxtopics.metrics.windows import Occurrences, find_presence

Joint = Float[np.ndarray, "topics words words"]  # probabilities; the diagonal holds each word's own
Scores = Float[np.ndarray, " topics"]


def _npmi_matrix(joint: Joint) -> Joint:
    alone = joint.diagonal(axis1=1, axis2=2)
    return npmi(joint, alone[:, :, None], alone[:, None, :])


def mean_npmi(joint: Joint) -> Scores:
    """The mean NPMI of a topic's pairs of words.

    Args:
        joint: [topics, words, words]. The probability that a window holds both; on the diagonal, the one.

    Returns:
        [topics].
    """
    return _npmi_matrix(joint)[:, *np.triu_indices(joint.shape[1], 1)].mean(axis=1)


def _cv(joint: Joint) -> Scores:
    """The mean cosine between a word's NPMI with each topic word and the whole topic's. A missing word has 0."""
    seen = joint.diagonal(axis1=1, axis2=2) > 0
    vectors = _npmi_matrix(joint) * (seen[:, :, None] & seen[:, None, :])
    whole = vectors.sum(axis=1, keepdims=True)
    norms = np.linalg.norm(vectors, axis=2) * np.linalg.norm(whole, axis=2)
    return np.mean((vectors * whole).sum(axis=2) / np.where(norms > 0, norms, 1), axis=1)


def _umass(joint: Joint) -> Scores:
    """The mean log-probability of a word given each one before it. A missing word gives log 1e-12."""
    later, earlier = np.tril_indices(joint.shape[1], -1)
    alone = joint[:, earlier, earlier]
    return np.log((joint[:, later, earlier] + EPSILON) / np.where(alone > 0, alone, 1)).mean(axis=1)


# Each measure's window, and its score. UMass's window is the document.
MEASURES: dict[str, tuple[int, Callable[[Joint], Scores]]] = {
    "npmi": (NPMI_WINDOW, mean_npmi),
    "cv": (110, _cv),
    "umass": (2**40, _umass),
}


def _locate(tokens: Tokens, words: Sequence[str]) -> Occurrences:
    """A phrase that is no token itself occurs where its words stand in a row, and they still count alone."""
    numbers = np.full(len(tokens.words), -1, np.int32)
    phrases = {}
    for number, word in enumerate(words):
        if word in tokens.index:
            numbers[tokens.index[word]] = number
        elif JOINER in word:
            phrases[number] = tokens.find(word)
    found = Occurrences.of(numbers[tokens.ids])
    if not phrases:
        return found
    owners = np.repeat(list(phrases), [len(places) for places in phrases.values()])
    at = np.searchsorted(found.words, owners)
    return Occurrences(
        np.insert(found.words, at, owners), np.insert(found.places, at, np.concatenate([*phrases.values()]))
    )


def count_among(words: Sequence[str], tokens: Tokens, counting: str = "exact") -> Cooccurrence:
    """Count every pair of some words, in NPMI's windows.

    Args:
        words: Distinct words or phrases.
        tokens: The reference text.
        counting: `exact` or `gensim`.

    Returns:
        The counts that `coherence` would find, in the order of `words`.
    """
    return count_all_pairs(find_presence(tokens, _locate(tokens, words), NPMI_WINDOW, counting), len(words))


def coherence(
    topics: Sequence[Sequence[str]], tokens: Tokens, measures: Sequence[str] = ("npmi",), counting: str = "exact"
) -> tuple[dict[str, Scores], set[str]]:
    """Score topics' words against a reference text.

    Args:
        topics: Each one's words, spelt as the tokens are.
        tokens: The reference text.
        measures: Any of `npmi`, `cv` and `umass`.
        counting: `exact` or `gensim`.

    Returns:
        Each measure as [topics], and the words that the reference lacks.
    """
    index = {word: number for number, word in enumerate(dict.fromkeys(word for topic in topics for word in topic))}
    occurrences = _locate(tokens, list(index))
    sizes = np.array([len(topic) for topic in topics])
    scores = {name: np.zeros(len(topics)) for name in measures}
    for name in measures:
        window, score = MEASURES[name]
        presence = find_presence(tokens, occurrences, window, counting)
        for size in set(sizes[sizes > 1]):
            ids = np.array([[index[word] for word in topic] for topic in topics if len(topic) == size])
            first, second = np.broadcast_arrays(ids[:, :, None], ids[:, None, :])
            counts = count_pairs(presence, first.ravel(), second.ravel(), len(index)).reshape(first.shape)
            scores[name][sizes == size] = score(counts / max(1, presence.windows))
    uses = np.bincount(occurrences.words, minlength=len(index))
    return scores, {word for word, number in index.items() if not uses[number]}
