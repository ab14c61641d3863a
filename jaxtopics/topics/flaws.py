"""The networks' columns that make no topic of their own: the empty, the leftovers, and twins."""

import logging
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Int
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from jaxtopics.corpus.salience import count_uses
from jaxtopics.features.documents import Documents, unit_rows
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.assignment import Inferred
from jaxtopics.topics.centres import find_centres
from jaxtopics.topics.consensus import NONE, Consensus, Matched, sum_columns
from jaxtopics.topics.reach import Reach, find_reach
from jaxtopics.topics.topics import Description

logger = logging.getLogger(__name__)

FEWEST = 3  # documents in a topic, unless the corpus is so small that most have fewer
MOSTLY = 0.5  # of a column's rows. If more are far from every centre, it is a heap of leftovers
TWINS = 0.9  # the cosine of two topics' centres, or of their use of words. Topics of two themes seldom pass 0.8
TELLING = 0.5  # a word tells two topics apart if the shares of their documents that have it differ by so much


class Settled(NamedTuple):
    """A fit's topics, before they have an order or words."""

    consensus: Consensus
    inferred: Inferred
    reach: Reach | None
    leading: Int[np.ndarray, " topics"]  # each one's column; of twins, the larger's


def _families(
    present: sparse.csr_array, inferred: Inferred, ignored: Bool[np.ndarray, " columns"]
) -> Int[np.ndarray, " columns"]:
    """A number for each column, which is equal for twins."""
    labels = inferred.weights.argmax(axis=1)[inferred.documents.usable]
    sizes = np.bincount(labels, minlength=len(ignored))
    use = (count_uses(present, labels, len(sizes)) / sizes.clip(1)[:, None]).astype(np.float32)
    profiles = unit_rows(use + 1e-6)  # so that two topics with no words are alike
    likeness = profiles @ profiles.T
    if inferred.documents.embeddings is not None:
        centres = find_centres(inferred, inferred.labels, inferred.weights)
        likeness = np.maximum(likeness, centres @ centres.T)
    are_twins = np.triu(likeness >= TWINS, 1) & np.outer(~ignored, ~ignored)
    for first, second in np.argwhere(are_twins):
        are_twins[first, second] = np.abs(use[first] - use[second]).max() < TELLING
    return connected_components(are_twins, directed=False)[1]


def settle(
    matched: Matched, featurizer: Featurizer, documents: Documents, present: sparse.csr_array, as_one: bool
) -> Settled:
    """Find the unclear rows; and unless the user gave the number of topics, join twins and leave out void columns.

    Args:
        matched: The seeds' columns in one order, and the rows' weights for them.
        featurizer: The fit's.
        documents: The corpus.
        present: [usable, words]. Which words each document has.
        as_one: Whether the columns are all to be one topic. A network has at least two, but a codebook may leave one.

    Returns:
        The topics. A void column's rows go to their next topic, or are unclear if they are far from all.
    """
    settings, consensus, weights = featurizer.settings, matched.consensus, matched.weights
    columns = weights.shape[1]
    inferred, leading = Inferred(documents, weights, np.zeros(len(weights), bool)), np.arange(columns)
    reach, far_shares = find_reach(featurizer, documents, weights) if settings.flag_unclear else (None, 0.0)
    if as_one:
        consensus, leading = consensus._replace(topic_of=np.zeros(columns, int)), leading[:1]
        weights = sum_columns(weights, np.zeros(columns, int))
    elif settings.join_twins and settings.num_topics == "auto":
        sizes = np.bincount(inferred.labels[documents.usable], minlength=columns)
        is_void = (sizes < min(FEWEST, sizes.mean() / 2)) | (far_shares > MOSTLY)
        is_void[sizes.argmax()] &= not is_void.all()
        topic_of = np.full(columns, NONE)
        topic_of[~is_void] = np.unique(_families(present, inferred, is_void)[~is_void], return_inverse=True)[1]
        if topic_of.max() + 1 < columns:
            consensus, weights = consensus._replace(topic_of=topic_of), sum_columns(weights, topic_of)
            leading = np.array([np.argmax(sizes * (topic_of == topic)) for topic in range(consensus.num_topics)])
            reach = reach and reach._replace(centres=reach.centres[~is_void])
    is_far = reach.is_far(featurizer, documents) if reach else inferred.is_far
    return Settled(consensus, Inferred(documents, weights, is_far), reach, leading)


def report_flaws(present: sparse.csr_array, inferred: Inferred, descriptions: list[Description]) -> None:
    """Tell a user who gave the number of topics of any that are empty, or twins.

    Args:
        present: [usable, words]. Which words each document has.
        inferred: The corpus.
        descriptions: Each topic's, in order of number.
    """
    is_empty = np.array([topic.documents == 0 for topic in descriptions])
    families = _families(present, inferred, is_empty)
    twins = [np.flatnonzero(families == family) for family in np.flatnonzero(np.bincount(families) > 1)]
    remedy = "or leave --num_topics out"
    if is_empty.any():
        numbers = ", ".join(map(str, np.flatnonzero(is_empty)))
        logger.warning("Topic(s) %s are empty. Drop them, %s.", numbers, remedy)
    if twins:
        listed = "; ".join(", ".join(map(str, family)) for family in twins)
        logger.warning("These topics are twins, about the same thing: %s. Merge them, %s.", listed, remedy)
