"""How the networks' columns mix into topics. One pass of every seed over the documents finds that, and applies it."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse

from jaxtopics.ensemble import Matching, merge
from jaxtopics.features.documents import Documents
from jaxtopics.training.ensemble import Ensemble
from jaxtopics.training.inference import Block, Inference

# Seeds are matched on a sample, whose weights are all in memory: at most so many documents, and 200 MB.
MATCHING_DOCUMENTS, MATCHING_ENTRIES = 20_000, 50_000_000
SUMMED = 8192  # rows that are summed at once, in float64
NONE = -1  # in place of a topic


def sum_columns(
    weights: Float[np.ndarray, "rows columns"], topic_of: Int[np.ndarray, " columns"]
) -> Float[np.ndarray, "rows topics"]:
    """Add up the weights that belong to one topic, and leave out those that belong to none.

    Args:
        weights: [rows, columns]. Zeros for a row that is not usable.
        topic_of: [columns]. Each one's topic, from 0, or `NONE`.

    Returns:
        [rows, topics]. Each usable row sums to 1.
    """
    kept = np.flatnonzero(topic_of != NONE)
    adding = sparse.csr_array((np.ones(len(kept)), (kept, topic_of[kept])), (len(topic_of), topic_of.max() + 1))
    result = np.zeros((len(weights), adding.shape[1]), np.float32)
    for first in range(0, len(weights), SUMMED):
        block = weights[first : first + SUMMED]
        sums = block @ adding + np.finfo(float).tiny  # a row may have had all of its weight in what is left out
        result[first : first + SUMMED] = sums / sums.sum(axis=1, keepdims=True) * block.any(axis=1, keepdims=True)
    return result


class Consensus(NamedTuple):
    """Seeds whose weights are averaged: several, or one alone."""

    members: list[int]  # places in the ensemble
    columns: Int[np.ndarray, "members columns"]  # each member's own for each shared one; -1 where it has no like one
    topic_of: Int[np.ndarray, " columns"] | None = None  # unless each is a topic: twins have one, and a void `NONE`

    @property
    def num_topics(self) -> int:
        """How many topics the fit has."""
        return self.columns.shape[1] if self.topic_of is None else int(self.topic_of.max()) + 1

    def in_order(self, order: Int[np.ndarray, " topics"]) -> "Consensus":
        """Number the topics anew.

        Args:
            order: [topics]. The topic that is to come to each place.

        Returns:
            A consensus whose weights are in that order.
        """
        if self.topic_of is None:
            return self._replace(columns=self.columns[:, order])
        return self._replace(topic_of=np.append(np.argsort(order), NONE)[self.topic_of])


NO_SEEDS = Consensus([], np.zeros((0, 0), int))  # where a codebook's themes are all the topics


class Matched(NamedTuple):
    """The model and each seed alone, with their topics in one shared order."""

    consensus: Consensus  # the model's
    weights: Float[np.ndarray, "rows topics"]  # the model's
    seed_columns: Int[np.ndarray, "seeds topics"]  # with none left out
    seed_labels: Int[np.ndarray, "seeds usable"]  # each usable row's main topic, by each seed alone


def match_seeds(ensemble: Ensemble, documents: Documents, average: bool) -> Matched:
    """Match the seeds' topics on a sample of the documents, and then go on through the rest.

    Args:
        ensemble: The seeds.
        documents: Those to give topics to.
        average: Whether the model averages the seeds. Otherwise it is the first.

    Returns:
        The matching, and what the model and each seed say of each document.
    """
    seeds, topics, rows = len(ensemble.networks), ensemble.config.num_topics, len(documents.texts)
    inference = Inference(ensemble, documents)
    sample_size = min(MATCHING_DOCUMENTS, MATCHING_ENTRIES // seeds // topics)
    sample, rest = np.split(np.random.default_rng(0).permutation(np.flatnonzero(documents.usable)), [sample_size])
    main_columns = np.zeros((seeds, rows), np.int32)  # by each seed's own numbers
    sampled = np.empty((seeds, topics, len(sample)), np.float32)

    def keep(places: slice, block: Block) -> None:
        main_columns[:, sample[places]] = block.argmax(axis=2)
        sampled[:, :, places] = block.swapaxes(1, 2)

    inference.map(keep, sample)
    matching = Matching(sampled)
    members = seeds if average else 1
    columns = np.where(matching.agreement(), matching.columns, -1) if average else matching.columns[:1]
    weights = np.zeros((rows, topics), np.float32)
    weights[sample] = merge(sampled[:members].swapaxes(1, 2), columns)

    def record(places: slice, block: Block) -> None:
        main_columns[:, rest[places]] = block.argmax(axis=2)
        weights[rest[places]] = merge(block[:members], columns)

    inference.map(record, rest)
    topic_of_column = np.argsort(matching.columns, axis=1).astype(np.int32)
    seed_labels = np.take_along_axis(topic_of_column, main_columns[:, documents.usable], axis=1)
    return Matched(Consensus(list(range(members)), columns), weights, matching.columns, seed_labels)


def consensus_weights(
    ensemble: Ensemble, consensus: Consensus, documents: Documents
) -> Float[np.ndarray, "rows topics"]:
    """Run a fitted model's networks.

    Args:
        ensemble: Every seed.
        consensus: Which of them count, and how.
        documents: Any texts, featurized as the fitted ones were.

    Returns:
        [rows, topics]. The weights of the fit's topics, which sum to 1; zeros for a row that is not usable.
    """
    weights = np.zeros((len(documents.texts), consensus.num_topics), np.float32)
    usable = np.flatnonzero(documents.usable)
    if not consensus.members:
        return weights

    def record(places: slice, block: Block) -> None:
        merged = merge(block, consensus.columns)
        weights[usable[places]] = merged if consensus.topic_of is None else sum_columns(merged, consensus.topic_of)

    Inference(ensemble.among(consensus.members), documents).map(record, usable)
    return weights
