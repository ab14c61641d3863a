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
from jaxtopics.metrics.coherence import coherence
from jaxtopics.ntm import Npmi
from jaxtopics.topics.assignment import Inferred
from jaxtopics.topics.consensus import NONE, Consensus, match_seeds
from jaxtopics.topics.flaws import report_flaws, settle
from jaxtopics.topics.groups import find_groups
from jaxtopics.topics.measuring import remeasured
from jaxtopics.topics.names import word_names
from jaxtopics.topics.pairs import WordPairs
from jaxtopics.topics.topics import Description, Topics
from jaxtopics.topics.verdicts import togetherness
from jaxtopics.topics.words import penalty, refine_words, score_words
from jaxtopics.training.ensemble import Ensemble


class Described(NamedTuple):
    """A fit's topics, each named by its words."""

    topics: Topics  # the model's
    seed_topics: list[Topics]
    inferred: Inferred  # the fitted texts


class _Draft(NamedTuple):
    """One seed's topics or the model's, before they are put in order."""

    consensus: Consensus
    leading: Int[np.ndarray, " topics"]  # each one's column, in the order that all seeds share; of twins, the larger
    sizes: Int[np.ndarray, " topics"]
    order: Int[np.ndarray, " topics"]  # by falling size
    word_scores: Float[np.ndarray, "topics words"]
    words: list[list[str]]


class _Drafter:
    """What the drafts of every seed share."""

    def __init__(self, ensemble: Ensemble, learned: Learned, npmi: Npmi | None, seed_columns: np.ndarray) -> None:
        self.ensemble, self.npmi, self.seed_columns = ensemble, npmi, seed_columns
        self.settings, self.vocabulary = learned.featurizer.settings, learned.featurizer.vocabulary
        documents = learned.documents
        has_boilerplate = learned.content is not documents.tokens
        counts = count_words(self.vocabulary.select(learned.content)) if has_boilerplate else documents.counts
        self.present: sparse.csr_array = counts[documents.usable].sign()

    def _refine(self, scores: Float[np.ndarray, "topics words"]) -> Float[np.ndarray, "topics words"]:
        if self.npmi is None:
            return scores
        return refine_words(scores, self.npmi, self.settings.balance, penalty(self.present, len(scores)))

    def draft(self, consensus: Consensus, leading: np.ndarray, labels: Int[np.ndarray, " usable"]) -> _Draft:
        """A row whose label is `NONE` counts for nothing."""
        first, is_assigned = consensus.members[0], labels != NONE
        first_columns = self.seed_columns[first, leading]
        beta = self.ensemble.networks[first].params["beta"][first_columns]
        undecoded = (0, 0), (0, len(self.vocabulary.words) - beta.shape[1])
        if self.settings.topic_words == "beta":
            scores = np.pad(beta, undecoded, "minimum")
        else:
            tie_break = np.pad(log_softmax(beta, axis=1), undecoded, "minimum")
            present = self.present if is_assigned.all() else self.present[is_assigned]
            scores = score_words(present, labels[is_assigned], len(beta), self._refine, tie_break)
        sizes = np.bincount(labels[is_assigned], minlength=len(beta))
        order = np.lexsort((first_columns, -sizes))
        return _Draft(consensus, leading, sizes, order, scores, self.vocabulary.top_words(scores))


def _descriptions(draft: _Draft, versions: list[_Draft], npmi: np.ndarray, stability: np.ndarray) -> list[Description]:
    names = word_names([draft.words[topic] for topic in draft.order])
    return [
        Description(
            name=name,
            documents=int(draft.sizes[topic]),
            words=draft.words[topic],
            word_scores=draft.word_scores[topic],
            seed_words=[version.words[draft.leading[topic]] for version in versions],
            npmi=float(npmi[topic]),
            stability=float(stability[draft.leading[topic]]),
        )
        for topic, name in zip(draft.order, names, strict=True)
    ]


def describe(ensemble: Ensemble, learned: Learned, npmi: Npmi | None, themes: int = 0) -> Described:
    """Describe the model and every seed, in one pass over the documents and one count of the topics' words.

    Args:
        ensemble: The seeds.
        learned: The corpus, its vocabulary and the settings.
        npmi: N over the whole vocabulary, if the loss uses it.
        themes: How many of a codebook's are to come before these, which `num_topics` counts too.

    Returns:
        The topics, by falling share, and the documents' weights.
    """
    documents, featurizer, settings = learned.documents, learned.featurizer, learned.featurizer.settings
    with cores.serial_blas():
        matched = match_seeds(ensemble, documents, average=settings.consensus and len(ensemble.networks) > 1)
    columns, seed_labels = matched.seed_columns, matched.seed_labels
    drafter = _Drafter(ensemble, learned, npmi, columns)
    consensus, inferred, reach, leading = settle(
        matched, featurizer, documents, drafter.present, settings.num_topics == themes + 1
    )
    del matched  # its weights are as large as those that have taken their place

    jobs = [(Consensus([i], columns[[i]]), np.arange(columns.shape[1]), own) for i, own in enumerate(seed_labels)]
    jobs.append((consensus, leading, inferred.labels[documents.usable]))
    drafts = cores.in_threads(lambda job: drafter.draft(*job), jobs)
    *seeds, model = drafts

    stability = topic_stability([seed.words for seed in seeds])
    scores, _ = coherence(
        [words for draft in drafts for words in draft.words], documents.tokens, ["npmi"], settings.counting
    )
    *seed_npmi, model_npmi = np.split(scores["npmi"], np.cumsum([len(seed.words) for seed in seeds]))
    seed_topics = [
        Topics.unedited(seed.consensus.in_order(seed.order), _descriptions(seed, [seed], own_npmi, stability))
        for seed, own_npmi in zip(seeds, seed_npmi, strict=True)
    ]

    inferred = inferred._replace(weights=inferred.weights[:, model.order])
    together = togetherness(inferred.labels[documents.usable], seed_labels, len(model.order)).tolist()
    descriptions = _descriptions(model, seeds, model_npmi, stability)
    descriptions = [replace(topic, together=share) for topic, share in zip(descriptions, together, strict=True)]
    descriptions = remeasured(descriptions, inferred, featurizer, with_centres=True)
    if settings.join_twins and settings.num_topics != "auto" and not themes:
        report_flaws(drafter.present, inferred, descriptions)
    pairs = WordPairs.of([topic.words for topic in descriptions], documents.tokens, settings.counting)
    topics = replace(
        Topics.unedited(consensus.in_order(model.order), descriptions, pairs),
        reach=reach,
        num_far=int(inferred.is_far.sum()),
        group_of=find_groups(descriptions) if settings.groups else [],
    )
    return Described(topics, seed_topics, inferred)
