"""From trained seeds to topics: matched, merged, ordered, worded and scored."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float, Int
from scipy.special import log_softmax

from jaxtopics import guide, metrics, ntm
from jaxtopics.corpus.tokens import JOINER, Tokens
from jaxtopics.corpus.vocabulary import Vocabulary
from jaxtopics.ensemble import agreement, align, merge, topic_stability
from jaxtopics.fitting.documents import Documents
from jaxtopics.fitting.inference import seed_weights
from jaxtopics.fitting.result import Topics
from jaxtopics.ntm.coherence import Npmi
from jaxtopics.settings import Settings

MATCHING_ENTRIES = 50_000_000  # weights that seeds are matched on
UNUSED = -30.0  # the log-salience of a word that none of a topic's documents has


def word_names(topics: list[list[str]]) -> list[str]:
    """Name each topic by its first three words, and by more where that name is taken."""
    names: list[str] = []
    for number, words in enumerate(topics):
        options = (", ".join(words[:size]).replace(JOINER, " ") for size in range(3, max(len(words), 3) + 1))
        names.append(next((name for name in options if name not in names), f"{words[0]} ({number})"))
    return names


def _word_scores(
    beta: Float[np.ndarray, "topics words"],
    labels: Int[np.ndarray, " documents"],
    documents: Documents,
    npmi: Npmi | None,
    settings: Settings,
) -> Float[np.ndarray, "topics words"]:
    if settings.paper:
        return beta
    salience = guide.salience(documents.counts, labels, len(beta))
    scores = np.where(salience > 0, np.log(salience.clip(1e-30)), UNUSED + log_softmax(beta, axis=1)).astype(np.float32)
    if npmi is None:
        return scores
    return np.asarray(guide.refine_words(scores, npmi, settings.balance, guide.penalty(documents.counts, len(beta))))


def describe(
    networks: list[ntm.Fitted],
    config: ntm.Config,
    documents: Documents,
    tokens: Tokens,
    vocabulary: Vocabulary,
    npmi: Npmi | None,
    settings: Settings,
) -> tuple[Topics, list[Topics], Float[np.ndarray, "documents topics"]]:
    """The model's topics, each seed's own, and the documents' weights for the former."""
    size, seeds = documents.counts.shape[0], list(range(len(networks)))
    sample = np.random.default_rng(0).permutation(size)[
        : min(20_000, MATCHING_ENTRIES // len(seeds) // config.num_topics)
    ]
    sampled = np.concatenate(list(seed_weights(networks, config, documents, sample)), axis=1)
    columns = align(sampled)
    alone = [([seed], columns[[seed]]) for seed in seeds]
    groups = [alone[0] if settings.paper else (seeds, np.where(agreement(sampled, columns), columns, -1)), *alone]

    weights, labels, first = (
        np.empty((size, config.num_topics), np.float32),
        np.empty((len(groups), size), np.int32),
        0,
    )
    for block in seed_weights(networks, config, documents):
        rows = slice(first, first := first + block.shape[1])
        merged = [merge(block[members], picked) for members, picked in groups]
        weights[rows], labels[:, rows] = merged[0], np.argmax(merged, axis=2)

    word_scores = [
        _word_scores(networks[members[0]].params["beta"][columns[members[0]]], own, documents, npmi, settings)
        for (members, _), own in zip(groups, labels, strict=True)
    ]
    words = [vocabulary.top_words(scores) for scores in word_scores]
    stability = topic_stability(words[1:])
    scored = metrics.evaluate(words, tokens, counting=settings.counting, measures=["npmi"])

    described, orders = [], []
    for (members, picked), own, scores, shown, measures in zip(groups, labels, word_scores, words, scored, strict=True):
        shares = np.bincount(own, minlength=config.num_topics) / size
        order = np.lexsort((columns[members[0]], -shares))
        orders.append(order)
        described.append(
            Topics(
                members=members,
                columns=picked[:, order],
                word_scores=scores[order],
                shares=shares[order],
                npmi=np.array(measures["per_topic"]["npmi"])[order],
                stability=stability[order],
                names=word_names([shown[k] for k in order]),
                scores={name: measures[name] for name in ("npmi", "tu", "irbo")},
            )
        )
    top = described[0]
    if len(seeds) > 1:
        top = replace(top, scores=top.scores | {"stability": float(stability.mean())})
    return top, described[1:], weights[:, orders[0]]
