"""From trained seeds to topics: matched, merged, ordered, worded and scored."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.special import log_softmax

from jaxtopics import guide, metrics, ntm
from jaxtopics.corpus.tokens import JOINER, count_words
from jaxtopics.corpus.vocabulary import NEVER_SHOWN
from jaxtopics.ensemble import agreement, align, merge, topic_stability
from jaxtopics.fitting.documents import Documents
from jaxtopics.fitting.inference import seed_weights
from jaxtopics.fitting.preparing import Corpus
from jaxtopics.fitting.result import Topics
from jaxtopics.ntm.coherence import Npmi
from jaxtopics.settings import Settings

MATCHING_ENTRIES = 50_000_000  # weights that seeds are matched on
UNUSED = -30.0  # the log-salience of a word that none of a topic's documents has


def word_names(topics: list[list[str]]) -> list[str]:
    """Name each topic by its first three words, and by more where that name is taken."""
    names: list[str] = []
    for number, words in enumerate(topics):
        words = words or ["No common words"]
        options = (", ".join(words[:size]).replace(JOINER, " ") for size in range(3, max(len(words), 3) + 1))
        names.append(next((name for name in options if name not in names), f"{words[0]} ({number})"))
    return names


class Group(NamedTuple):
    """Seeds whose weights are averaged."""

    members: list[int]
    columns: Int[np.ndarray, "members topics"]  # as in `Topics`
    leader: Int[np.ndarray, " topics"]  # the first member's columns, with none left out


def _word_scores(
    beta: Float[np.ndarray, "topics decoded"],
    labels: Int[np.ndarray, " documents"],
    counts: sparse.csr_array,
    npmi: Npmi | None,
    settings: Settings,
) -> Float[np.ndarray, "topics words"]:
    if settings.paper:
        return beta
    salience = guide.salience(counts, labels, len(beta))
    decoded = np.pad(log_softmax(beta, axis=1), ((0, 0), (0, salience.shape[1] - beta.shape[1])), "minimum")
    scores = np.where(salience > 0, np.log(salience.clip(1e-30)), UNUSED + decoded).astype(np.float32)
    hidden = guide.unsupported(counts, labels, len(beta))
    if npmi is not None:
        penalty = guide.penalty(counts, len(beta))
        refined = guide.refine_words(scores, npmi, settings.balance, penalty)
        scores = np.where(hidden.any(axis=1, keepdims=True), scores, refined)
    return np.where(hidden, np.float32(NEVER_SHOWN), scores)


def _match(networks: list[ntm.Fitted], config: ntm.Config, documents: Documents, consensus: bool) -> list[Group]:
    """Each seed alone, with its topics in a shared order; and before them their consensus, if one is wanted."""
    size = min(20_000, MATCHING_ENTRIES // len(networks) // config.num_topics)
    sample = np.random.default_rng(0).permutation(documents.counts.shape[0])[:size]
    weights = np.concatenate(list(seed_weights(networks, config, documents, sample)), axis=1)
    seeds, columns = list(range(len(networks))), align(weights)
    alone = [Group([seed], columns[[seed]], columns[seed]) for seed in seeds]
    if not consensus:
        return alone
    return [Group(seeds, np.where(agreement(weights, columns), columns, -1), columns[0]), *alone]


def _assign(
    networks: list[ntm.Fitted], config: ntm.Config, documents: Documents, groups: list[Group]
) -> tuple[Float[np.ndarray, "documents topics"], Int[np.ndarray, "groups documents"]]:
    """The first group's weights, and every group's main topics."""
    size, first = documents.counts.shape[0], 0
    weights, labels = np.empty((size, config.num_topics), np.float32), np.empty((len(groups), size), np.int32)
    for block in seed_weights(networks, config, documents):
        rows = slice(first, first := first + block.shape[1])
        merged = [merge(block[group.members], group.columns) for group in groups]
        weights[rows], labels[:, rows] = merged[0], np.argmax(merged, axis=2)
    return weights, labels


def describe(
    networks: list[ntm.Fitted],
    config: ntm.Config,
    documents: Documents,
    corpus: Corpus,
    npmi: Npmi | None,
    settings: Settings,
) -> tuple[Topics, list[Topics], Float[np.ndarray, "documents topics"]]:
    """The model's topics, each seed's own, and the documents' weights for the former."""
    groups = _match(networks, config, documents, consensus=not settings.paper and len(networks) > 1)
    weights, labels = _assign(networks, config, documents, groups)
    counts = documents.counts
    if corpus.content is not corpus.tokens:  # some boilerplate was found
        counts = count_words(corpus.vocabulary.select(corpus.content))[corpus.usable]
    word_scores = [
        _word_scores(networks[group.members[0]].params["beta"][group.leader], own, counts, npmi, settings)
        for group, own in zip(groups, labels, strict=True)
    ]
    words = [corpus.vocabulary.top_words(scores) for scores in word_scores]
    stability = topic_stability(words[-len(networks) :])
    scored = metrics.evaluate(words, corpus.tokens, counting=settings.counting, measures=["npmi"])
    shares = [np.bincount(own, minlength=config.num_topics) / len(own) for own in labels]
    orders = [np.lexsort((group.leader, -own)) for group, own in zip(groups, shares, strict=True)]
    described = [
        Topics(
            members=groups[i].members,
            columns=groups[i].columns[:, order],
            word_scores=word_scores[i][order],
            shares=shares[i][order],
            npmi=np.array(scored[i]["per_topic"]["npmi"])[order],
            stability=stability[order],
            names=word_names([words[i][k] for k in order]),
            scores={name: scored[i][name] for name in ("npmi", "tu", "irbo")},
        )
        for i, order in enumerate(orders)
    ]
    top = described[0]
    if len(networks) > 1:
        top = replace(top, scores=top.scores | {"stability": float(stability.mean())})
    return top, described[-len(networks) :], weights[:, orders[0]]
