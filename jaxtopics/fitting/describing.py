"""From trained seeds to topics: ordered, worded and scored."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.special import log_softmax

from jaxtopics import cores, guide, metrics, ntm
from jaxtopics.corpus.tokens import JOINER, count_words
from jaxtopics.corpus.vocabulary import NEVER_SHOWN
from jaxtopics.ensemble import topic_stability
from jaxtopics.fitting.assigning import Group, assign
from jaxtopics.fitting.documents import Documents
from jaxtopics.fitting.preparing import Corpus
from jaxtopics.fitting.result import Topics
from jaxtopics.ntm import Npmi
from jaxtopics.settings import Settings

UNUSED = -30.0  # the log-salience of a word that none of a topic's documents has


def word_names(topics: list[list[str]]) -> list[str]:
    """Name each topic by its first three words, and by more where that name is taken."""
    names: list[str] = []
    for number, words in enumerate(topics):
        words = words or ["No common words"]
        options = (", ".join(words[:size]).replace(JOINER, " ") for size in range(3, max(len(words), 3) + 1))
        names.append(next((name for name in options if name not in names), f"{words[0]} ({number})"))
    return names


class _Worded(NamedTuple):
    """A group's topics, still in the order that all groups share."""

    group: Group
    word_scores: Float[np.ndarray, "topics words"]
    words: list[list[str]]
    shares: Float[np.ndarray, " topics"]

    @property
    def order(self) -> Int[np.ndarray, " topics"]:
        """By falling share."""
        return np.lexsort((self.group.leader, -self.shares))

    def ordered(self, scored: dict, stability: Float[np.ndarray, " topics"]) -> Topics:
        """`scored` is what `evaluate` gave for the words."""
        order = self.order
        return Topics(
            members=self.group.members,
            columns=self.group.columns[:, order],
            word_scores=self.word_scores[order],
            shares=self.shares[order],
            npmi=np.array(scored["per_topic"]["npmi"])[order],
            stability=stability[order],
            names=word_names([self.words[topic] for topic in order]),
            scores={name: scored[name] for name in ("npmi", "tu", "irbo")},
        )


def _salient_words(
    beta: Float[np.ndarray, "topics decoded"],
    labels: Int[np.ndarray, " documents"],
    present: sparse.csr_array,
    npmi: Npmi | None,
    lambda_d: float,
) -> Float[np.ndarray, "topics words"]:
    """The default preset's word scores: log-salience in a topic's documents, less a penalty of W_D."""
    salience = guide.salience(present, labels, len(beta))
    decoded = np.pad(log_softmax(beta, axis=1), ((0, 0), (0, salience.shape[1] - beta.shape[1])), "minimum")
    scores = np.where(salience > 0, np.log(salience.clip(1e-30)), UNUSED + decoded).astype(np.float32)
    hidden = guide.unsupported(present, labels, len(beta))
    if npmi is not None:
        refined = guide.refine_words(scores, npmi, lambda_d, guide.penalty(present, len(beta)))
        scores = np.where(hidden.any(axis=1, keepdims=True), scores, refined)
    return np.where(hidden, np.float32(NEVER_SHOWN), scores)


def describe(
    networks: list[ntm.Fitted],
    config: ntm.Config,
    documents: Documents,
    corpus: Corpus,
    npmi: Npmi | None,
    settings: Settings,
) -> tuple[Topics, list[Topics], Float[np.ndarray, "documents topics"]]:
    """Describe the model and every seed, in one pass over the documents and one count of the topics' words.

    Args:
        networks: The seeds.
        config: Their model.
        documents: The corpus's usable rows.
        corpus: Gives the vocabulary, and the text that coherence is counted in.
        npmi: N over the whole vocabulary, if the loss uses it.
        settings: The fit's.

    Returns:
        The model's topics; each seed's own; and the documents' weights for the former, as [documents, topics].
    """
    several = len(networks) > 1
    with cores.serial_blas():
        groups, labels, weights = assign(networks, config, documents, consensus=several and not settings.paper)
    counts = documents.counts
    if corpus.content is not corpus.tokens:  # some boilerplate was found
        counts = count_words(corpus.vocabulary.select(corpus.content))[corpus.usable]
    present = counts.sign()

    def worded(index: int) -> _Worded:
        group = groups[index]
        beta = networks[group.members[0]].params["beta"][group.leader]
        scores = beta if settings.paper else _salient_words(beta, labels[index], present, npmi, settings.balance)
        shares = np.bincount(labels[index], minlength=config.num_topics) / len(weights)
        return _Worded(group, scores, corpus.vocabulary.top_words(scores), shares)

    described = cores.in_threads(worded, range(len(groups)))
    words = [own.words for own in described]
    stability = topic_stability(words[-len(networks) :])
    scored = metrics.evaluate(words, corpus.tokens, counting=settings.counting, measures=["npmi"])
    topics = [own.ordered(scores, stability) for own, scores in zip(described, scored, strict=True)]
    model = replace(topics[0], scores=topics[0].scores | ({"stability": float(stability.mean())} if several else {}))
    return model, topics[-len(networks) :], weights[:, described[0].order]
