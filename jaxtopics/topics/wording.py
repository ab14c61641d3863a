"""Find words for topics that are not the networks' own: a split's halves, a codebook's themes, an update's topics."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse

from jaxtopics import cores, ntm
from jaxtopics.corpus.salience import salience
from jaxtopics.corpus.tokens import Tokens, count_words
from jaxtopics.corpus.vocabulary import NEVER_SHOWN
from jaxtopics.features.documents import Documents
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.consensus import NONE
from jaxtopics.topics.pairs import WordPairs
from jaxtopics.topics.topics import Description
from jaxtopics.topics.words import penalty, refine_words, score_words

# The topics' most salient words, among which W_D chooses: for each, and in all. N for all words would take seconds.
CANDIDATES, MOST_CANDIDATES = 64, 3000


def _present(documents: Documents, content: Tokens, inside: np.ndarray, featurizer: Featurizer) -> sparse.csr_array:
    """Which words each document has: the topics' rows first, less their boilerplate, and then the others."""
    counts = documents.counts if content is documents.tokens else count_words(featurizer.vocabulary.select(content))
    return sparse.vstack([counts[inside], documents.counts[~inside]], format="csr").sign()


def word_topics(
    labelings: Sequence[Int[np.ndarray, " rows"]],
    topics: int,
    others: Sequence[Description],
    documents: Documents,
    content: Tokens,
    featurizer: Featurizer,
) -> tuple[list[Float[np.ndarray, "topics words"]], WordPairs]:
    """Score words as a fit does: by their salience in each topic's documents, less the penalty of W_D.

    Args:
        labelings: [rows] for each version of the topics: each row's, or `NONE`. All label the same rows.
        topics: How many there are.
        others: The model's base topics besides.
        documents: The corpus.
        content: Its tokens, or those of the labelled rows, from `content_tokens`.
        featurizer: The model's vocabulary and settings.

    Returns:
        Each version's scores, by which an empty topic shows no word; and the co-occurrence of all the words that
        the first version and the others show.
    """
    settings, vocabulary, inside = featurizer.settings, featurizer.vocabulary, labelings[0] != NONE
    present = _present(documents, content, inside, featurizer)
    labelings = [np.pad(labels[inside], (0, int(np.sum(~inside))), constant_values=topics) for labels in labelings]
    saliences = salience(present, labelings[0], topics + 1)[:topics]
    is_empty = ~saliences.any(axis=1)
    ranks = np.argsort(np.argsort(-saliences[~is_empty], axis=1, kind="stable"), axis=1).min(axis=0, initial=10**9)
    candidates = np.argsort(ranks, kind="stable")[: min(CANDIDATES * topics, MOST_CANDIDATES)]
    candidate_words = [vocabulary.words[word] for word in candidates]
    pairs = WordPairs.of([candidate_words, *(other.words for other in others)], documents.tokens, settings.counting)
    npmi = ntm.npmi_operand(*pairs.among(candidate_words).cooccurrence.npmi_parts(), dense=True)
    strength = penalty(present, len(others) + topics)

    def refine(scores: Float[np.ndarray, "topics+1 words"]) -> Float[np.ndarray, "topics+1 words"]:
        best = scores[:topics, candidates]
        if settings.loss != "none":
            best = np.asarray(refine_words(best, npmi, settings.balance, strength))
        refined = scores - scores.max() + best.min() - 1  # the other words follow, in their order
        refined[:topics, candidates] = best
        return refined

    scores = cores.in_threads(lambda labels: score_words(present, labels, topics + 1, refine)[:topics], labelings)
    scores[0][is_empty] = NEVER_SHOWN
    shown = vocabulary.top_words(scores[0])
    if not set(chain(*shown)) <= set(pairs.words):  # as in a topic of one-word answers, which W_D leaves alone
        pairs = WordPairs.of([pairs.words, *shown], documents.tokens, settings.counting)
    return scores, pairs
