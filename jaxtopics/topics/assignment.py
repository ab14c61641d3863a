"""From the networks' weights to each row's topic, through whatever edits have been made."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int, Shaped
from scipy.special import expit

from jaxtopics.features.documents import Documents, has_text
from jaxtopics.features.order import reorder_in_place
from jaxtopics.metrics import main_topics
from jaxtopics.topics.consensus import NONE, sum_columns
from jaxtopics.topics.topics import Topics

ASSIGNED, UNCLEAR, NO_CONTENT, BLANK = "assigned", "unclear", "no_content", "blank"


class Inferred(NamedTuple):
    """Texts that the networks have read. No edit changes this, so it is worked out once."""

    documents: Documents
    weights: Float[np.ndarray, "rows fitted"]  # of the fit's topics
    is_far: Bool[np.ndarray, " rows"]  # from every topic, and so unclear
    log_odds: Mapping[str, Float[np.ndarray, " rows"]] = {}  # by a split's key, where a folder keeps no embeddings

    @property
    def labels(self) -> Int[np.ndarray, " rows"]:
        """Each row's topic as fitted, or `NONE` unless it was assigned to one."""
        return np.where(self.is_far, NONE, main_topics(self.weights))

    def reordered(self, order: Int[np.ndarray, " rows"], texts: list[str]) -> "Inferred":
        """Move a fit's rows, in place where the arrays are large.

        Args:
            order: [rows]. The row that is to come to each place.
            texts: Those of the result, as the user wrote them.

        Returns:
            The same, in that order.
        """
        reorder_in_place(self.weights, order)
        return Inferred(self.documents.reordered(order, texts), self.weights, self.is_far[order])


class Assignment(NamedTuple):
    """What a model says of each row. A topic is given as its column of `weights`, or as `NONE`."""

    weights: Float[np.ndarray, "rows topics"]  # each row sums to 1, or is zeros if it is not usable
    main: Int[np.ndarray, " rows"]  # only an assigned row has one
    nearest: Int[np.ndarray, " rows"]  # the main topic; or the one that an unclear row is most like
    status: Shaped[np.ndarray, " rows"]
    bases: Int[np.ndarray, " rows"]  # each row's base topic, or `NONE` if it is far from all


def split_log_odds(topics: Topics, inferred: Inferred) -> list[Float[np.ndarray, " rows"]]:
    """Place each row on one side of each split.

    Args:
        topics: The model's.
        inferred: The texts, with their embeddings unless their log-odds were kept.

    Returns:
        [rows] for each split: above 0 for its second half.
    """
    documents, known = inferred.documents, dict(inferred.log_odds)
    if not documents.usable.any():
        return [np.zeros(len(documents.texts))] * len(topics.splits)
    if unknown := [split for split in topics.splits if split.key not in known]:
        features = documents.unit_features()
        known |= {split.key: split.log_odds(features) for split in unknown}
    return [known[split.key] for split in topics.splits]


def base_assignment(
    topics: Topics, inferred: Inferred
) -> tuple[Float[np.ndarray, "rows bases"], Int[np.ndarray, " rows"]]:
    """Follow the splits. Each divides its base topic's documents, and every row's weight for it, between its halves.

    Args:
        topics: The model's.
        inferred: The texts, with their embeddings if a topic has been split.

    Returns:
        Each row's weights for the base topics, as [rows, bases]; and its nearest base topic, or `NONE`.
    """
    weights, bases = inferred.weights, main_topics(inferred.weights)
    if not topics.splits:
        return weights, bases
    weights = np.pad(weights, ((0, 0), (0, 2 * len(topics.splits))))
    for place, (split, log_odds) in enumerate(zip(topics.splits, split_log_odds(topics, inferred), strict=True)):
        first = len(topics.fitted) + 2 * place
        weights[:, first] = weights[:, split.base] * expit(-log_odds)
        weights[:, first + 1] = weights[:, split.base] * expit(log_odds)
        bases = np.where(bases == split.base, first + (log_odds > 0), bases)
    return weights, bases


def assign(topics: Topics, inferred: Inferred) -> Assignment:
    """Give each row its topic.

    A row belongs to the topic that holds its base topic. So after an edit that may not be its largest weight's: two
    small weights can add up to more, but a merged topic holds exactly its parts' documents.

    Args:
        topics: The model's.
        inferred: The texts, with their embeddings if a topic has been split.

    Returns:
        The weights, main topics and statuses.
    """
    weights, bases = base_assignment(topics, inferred)
    column_of_base = np.full(len(topics.bases), NONE)
    for column, topic in enumerate(topics.by_number.values()):
        column_of_base[list(topic.bases)] = column
    usable = bases != NONE
    if topics.is_regrouped:
        weights = sum_columns(weights, column_of_base)
    holder = np.where(usable, column_of_base[bases], NONE)
    nearest = np.where(holder != NONE, holder, main_topics(weights))
    main, bases = np.where(inferred.is_far, NONE, [holder, bases])
    cases = [main != NONE, usable, has_text(inferred.documents.texts)]
    status = np.array([ASSIGNED, UNCLEAR, NO_CONTENT, BLANK], object)[np.select(cases, [0, 1, 2], 3)]
    return Assignment(weights, main, nearest, status, bases)
