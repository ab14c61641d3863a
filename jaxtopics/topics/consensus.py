"""How the networks' columns mix into topics. One pass of every seed over the documents finds that, and applies it."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from jaxtopics.ensemble import Matching, merge
from jaxtopics.features.documents import Documents
from jaxtopics.training.ensemble import Ensemble
from jaxtopics.training.inference import Block, Inference

# Seeds are matched on a sample, whose weights are all in memory: at most so many documents, and 200 MB.
MATCHING_DOCUMENTS, MATCHING_ENTRIES = 20_000, 50_000_000


class Consensus(NamedTuple):
    """Seeds whose weights are averaged: several, or one alone."""

    members: list[int]  # places in the ensemble
    columns: Int[np.ndarray, "members topics"]  # each member's column for each topic; -1 where it has no like one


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
    weights = np.zeros((len(documents.texts), ensemble.config.num_topics), np.float32)
    usable = np.flatnonzero(documents.usable)

    def record(places: slice, block: Block) -> None:
        weights[usable[places]] = merge(block, consensus.columns)

    Inference(ensemble.among(consensus.members), documents).map(record, usable)
    return weights
