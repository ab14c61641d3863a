"""One pass of every seed over the documents: it matches their topics, and gives each document its own."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from jaxtopics import ntm
from jaxtopics.ensemble import Matching, merge
from jaxtopics.fitting.documents import Documents
from jaxtopics.fitting.inference import Block, Inference

MATCHING_DOCUMENTS, MATCHING_ENTRIES = 20_000, 50_000_000  # at most; the second counts every seed's weights


class Group(NamedTuple):
    """Seeds whose weights are averaged: a consensus, or one seed alone."""

    members: list[int]
    columns: Int[np.ndarray, "members topics"]  # as in `Topics`
    leader: Int[np.ndarray, " topics"]  # the first member's columns, with none left out


class Assignment(NamedTuple):
    """The model's own group comes first, and the last are each seed alone. With no consensus, the first is both."""

    groups: list[Group]
    labels: list[Int[np.ndarray, " documents"]]  # main topics, for each group
    weights: Float[np.ndarray, "documents topics"]  # the first group's


def assign(networks: list[ntm.Fitted], config: ntm.Config, documents: Documents, consensus: bool) -> Assignment:
    """Match the seeds' topics on a sample of the documents, and then go on through the rest.

    Args:
        networks: The seeds.
        config: Their model.
        documents: Those to give topics to.
        consensus: Whether the model averages the seeds. Otherwise it is the first.

    Returns:
        The groups and what they say of each document, with topics in one shared order.
    """
    seeds, topics, size = list(range(len(networks))), config.num_topics, documents.counts.shape[0]
    inference = Inference(networks, config, documents)
    sample_size = min(MATCHING_DOCUMENTS, MATCHING_ENTRIES // len(seeds) // topics)
    sample, rest = np.split(np.random.default_rng(0).permutation(size), [sample_size])
    main_columns = np.empty((len(seeds), size), np.int32)  # by each seed's own numbers
    sampled, weights = np.empty((len(seeds), topics, len(sample)), np.float32), np.empty((size, topics), np.float32)

    def keep(places: slice, block: Block) -> None:
        main_columns[:, sample[places]] = block.argmax(axis=2)
        sampled[:, :, places] = block.swapaxes(1, 2)

    inference.map(keep, sample)
    matching = Matching(sampled)
    columns = matching.columns
    groups = [Group([seed], columns[[seed]], columns[seed]) for seed in seeds]
    if consensus:
        groups.insert(0, Group(seeds, np.where(matching.agreement(), columns, -1), columns[0]))
    members, mixing = slice(len(groups[0].members)), groups[0].columns

    def record(places: slice, block: Block) -> None:
        main_columns[:, rest[places]] = block.argmax(axis=2)
        weights[rest[places]] = merge(block[members], mixing)

    weights[sample] = merge(sampled[members].swapaxes(1, 2), mixing)
    inference.map(record, rest)
    alone = np.take_along_axis(np.argsort(columns, axis=1).astype(np.int32), main_columns, axis=1)
    return Assignment(groups, [weights.argmax(axis=1), *alone[0 if consensus else 1 :]], weights)
