"""From trained seeds to topics: ordered, worded and scored."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.special import log_softmax

from jaxtopics import cores
from jaxtopics.corpus.tokens import count_words
from jaxtopics.ensemble import topic_stability
from jaxtopics.features.learning import Learned
from jaxtopics.metrics import main_topics
from jaxtopics.metrics.coherence import coherence
from jaxtopics.ntm import Npmi
from jaxtopics.topics.assignment import Inferred
from jaxtopics.topics.centres import find_centres
from jaxtopics.topics.consensus import Consensus, match_seeds
from jaxtopics.topics.names import word_names
from jaxtopics.topics.pairs import WordPairs
from jaxtopics.topics.topics import Description, Topics
from jaxtopics.topics.words import penalty, refine_words, score_words
from jaxtopics.training.ensemble import Ensemble


class Described(NamedTuple):
    """A fit's topics, each named by its words."""

    topics: Topics  # the model's
    seed_topics: list[Topics]
    inferred: Inferred  # the fitted texts


class _Draft(NamedTuple):
    """One seed's topics or the consensus's, still in the order that they all share."""

    consensus: Consensus
    sizes: Int[np.ndarray, " topics"]
    order: Int[np.ndarray, " topics"]  # by falling size
    word_scores: Float[np.ndarray, "topics words"]
    words: list[list[str]]


class _Drafter:
    """What the drafts of every seed share."""

    def __init__(self, ensemble: Ensemble, learned: Learned, npmi: Npmi | None) -> None:
        self.ensemble, self.npmi = ensemble, npmi
        self.settings, self.vocabulary = learned.featurizer.settings, learned.featurizer.vocabulary
        documents = learned.documents
        has_boilerplate = learned.content is not documents.tokens
        counts = count_words(self.vocabulary.select(learned.content)) if has_boilerplate else documents.counts
        self.present: sparse.csr_array = counts[documents.usable].sign()

    def _refine(self, scores: Float[np.ndarray, "topics words"]) -> Float[np.ndarray, "topics words"]:
        if self.npmi is None:
            return scores
        return refine_words(scores, self.npmi, self.settings.balance, penalty(self.present, len(scores)))

    def draft(self, consensus: Consensus, first_columns: np.ndarray, labels: Int[np.ndarray, " usable"]) -> _Draft:
        """`first_columns` are the first member's, with none left out."""
        beta = self.ensemble.networks[consensus.members[0]].params["beta"][first_columns]
        undecoded = (0, 0), (0, len(self.vocabulary.words) - beta.shape[1])
        if self.settings.topic_words == "beta":
            scores = np.pad(beta, undecoded, "minimum")
        else:
            tie_break = np.pad(log_softmax(beta, axis=1), undecoded, "minimum")
            scores = score_words(self.present, labels, len(beta), self._refine, tie_break)
        sizes = np.bincount(labels, minlength=len(beta))
        order = np.lexsort((first_columns, -sizes))
        return _Draft(consensus, sizes, order, scores, self.vocabulary.top_words(scores))


def _descriptions(draft: _Draft, versions: list[_Draft], npmi: np.ndarray, stability: np.ndarray) -> list[Description]:
    names = word_names([draft.words[topic] for topic in draft.order])
    return [
        Description(
            name=name,
            documents=int(draft.sizes[topic]),
            words=draft.words[topic],
            word_scores=draft.word_scores[topic],
            seed_words=[version.words[topic] for version in versions],
            npmi=float(npmi[topic]),
            stability=float(stability[topic]),
        )
        for topic, name in zip(draft.order, names, strict=True)
    ]


def _ordered(draft: _Draft) -> Consensus:
    return draft.consensus._replace(columns=draft.consensus.columns[:, draft.order])


def describe(ensemble: Ensemble, learned: Learned, npmi: Npmi | None) -> Described:
    """Describe the model and every seed, in one pass over the documents and one count of the topics' words.

    Args:
        ensemble: The seeds.
        learned: The corpus, its vocabulary and the settings.
        npmi: N over the whole vocabulary, if the loss uses it.

    Returns:
        The topics, by falling share, and the documents' weights.
    """
    documents, settings = learned.documents, learned.featurizer.settings
    average = settings.consensus and len(ensemble.networks) > 1
    with cores.serial_blas():
        matched = match_seeds(ensemble, documents, average)

    drafter, columns = _Drafter(ensemble, learned, npmi), matched.seed_columns
    jobs = [(Consensus([i], columns[[i]]), columns[i], labels) for i, labels in enumerate(matched.seed_labels)]
    if average:
        jobs.append((matched.consensus, columns[0], matched.weights.argmax(axis=1)[documents.usable]))
    drafts = cores.in_threads(lambda job: drafter.draft(*job), jobs)
    seeds, model = drafts[: len(columns)], -1 if average else 0

    stability = topic_stability([seed.words for seed in seeds])
    scores, _ = coherence(
        [words for draft in drafts for words in draft.words], documents.tokens, ["npmi"], settings.counting
    )
    coherences = scores["npmi"].reshape(len(drafts), -1)
    seed_topics = [
        Topics.unedited(_ordered(seed), _descriptions(seed, [seed], coherences[i], stability))
        for i, seed in enumerate(seeds)
    ]

    inferred = Inferred(documents, matched.weights[:, drafts[model].order])
    descriptions = _descriptions(drafts[model], seeds, coherences[model], stability)
    centres = find_centres(inferred, main_topics(inferred.weights), inferred.weights)
    placed = [replace(topic, centre=centre) for topic, centre in zip(descriptions, centres, strict=True)]
    pairs = WordPairs.of([topic.words for topic in placed], documents.tokens, settings.counting)
    return Described(Topics.unedited(_ordered(drafts[model]), placed, pairs), seed_topics, inferred)
