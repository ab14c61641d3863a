"""From the networks' weights to each row's topic, through whatever edits have been made."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int, Shaped
from scipy import sparse
from scipy.special import expit

from jaxtopics.corpus.passages import Passages
from jaxtopics.features.documents import Documents, has_text
from jaxtopics.features.order import reorder_in_place
from jaxtopics.features.units import Units
from jaxtopics.metrics import main_topics
from jaxtopics.topics.consensus import NONE, sum_columns
from jaxtopics.topics.tally import Tally
from jaxtopics.topics.topics import Topics

STATUSES = ASSIGNED, UNCLEAR, NO_CONTENT, BLANK = "assigned", "unclear", "no_content", "blank"


class Inferred(NamedTuple):
    """Texts that the networks have read. No edit changes this, so it is worked out once."""

    documents: Documents
    weights: Float[np.ndarray, "rows fitted"]  # of the fit's topics
    is_far: Bool[np.ndarray, " rows"]  # from every topic, and so unclear
    log_odds: Mapping[str, Float[np.ndarray, " rows"]] = {}  # by a split's key, where a folder keeps no embeddings
    passages: Passages | None = (
        None  # if the documents are passages. Every array above then has a row for each of those
    )

    @property
    def labels(self) -> Int[np.ndarray, " rows"]:
        """Each row's topic as fitted, or `NONE` unless it was assigned to one."""
        return np.where(self.is_far, NONE, main_topics(self.weights))

    def in_input_order(self, units: Units) -> "Inferred":
        """Put the rows back as the user gave them. Large arrays move in place, so this is of no use afterwards.

        Args:
            units: What these documents were made of.

        Returns:
            The same, with the texts as they were written.
        """
        order = np.argsort(units.order)
        reorder_in_place(self.weights, order)
        return Inferred(
            self.documents.reordered(order, units.written), self.weights, self.is_far[order], {}, units.passages
        )


class Assignment(NamedTuple):
    """What a model says of each row. A topic is given as its column of `weights`, or as `NONE`."""

    weights: Float[np.ndarray, "rows topics"]  # each row sums to 1, or is zeros if it is not usable
    main: Int[np.ndarray, " rows"]  # only an assigned row has one
    nearest: Int[np.ndarray, " rows"]  # the main topic; or the one that an unclear row is most like
    status: Shaped[np.ndarray, " rows"]
    bases: Int[np.ndarray, " rows"]  # each row's base topic, or `NONE` if it is far from all
    members: sparse.csr_array  # [rows, topics]. 1 for the main topic, and for that of each of the row's passages
    held: sparse.csr_array  # [rows, bases]. Likewise
    of_passages: "Assignment | None" = None  # the same for each passage, if the rows were split

    @property
    def is_counted(self) -> Bool[np.ndarray, " rows"]:
        """The rows that shares are of: the assigned and the unclear."""
        return self.nearest != NONE

    @property
    def tally(self) -> Tally:
        """Those rows, by base topic."""
        return Tally.of(self.held[self.is_counted])


def _indicators(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """1 at each row and column, but for a column that is `NONE`."""
    is_there = columns != NONE
    return sparse.csr_array(
        (np.ones(np.count_nonzero(is_there), np.float32), (rows[is_there], columns[is_there])), shape
    ).sign()


def _statuses(main: np.ndarray, nearest: np.ndarray, is_filled: np.ndarray) -> Shaped[np.ndarray, " rows"]:
    cases = [main != NONE, nearest != NONE, is_filled]
    return np.array(STATUSES, object)[np.select(cases, [0, 1, 2], 3)]


def _by_row(parts: Assignment, passages: Passages) -> Assignment:
    """A row's weights are the mean of its passages', by their length. Its main topic is the heaviest of theirs."""
    rows, num_rows = passages.rows, passages.num_rows
    lengths = (passages.ends - passages.starts) * parts.is_counted
    shares = (lengths / np.bincount(rows, lengths, num_rows).clip(1)[rows]).astype(np.float32)
    weights = sparse.csr_array((shares, (rows, np.arange(len(rows)))), (num_rows, len(rows))) @ parts.weights
    members = _indicators(rows, parts.main, (num_rows, weights.shape[1]))
    main = main_topics(members.toarray() * (1 + weights))
    nearest = np.where(main != NONE, main, main_topics(weights))
    bases, is_main = np.full(num_rows, NONE), parts.main == main[rows]
    bases[rows[is_main]] = parts.bases[is_main]
    status = _statuses(main, nearest, np.bincount(rows, minlength=num_rows) > 0)
    held = _indicators(rows, parts.bases, (num_rows, parts.held.shape[1]))
    return Assignment(weights, main, nearest, status, bases, members, held, parts)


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
        widths = {len(split.direction) for split in unknown}
        features = {width: documents.narrowed(width).unit_features() for width in widths}
        known |= {split.key: split.log_odds(features[len(split.direction)]) for split in unknown}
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
        The weights, main topics and statuses of the input's rows.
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
    status, rows = _statuses(main, nearest, has_text(inferred.documents.texts)), np.arange(len(main))
    members, held = _indicators(rows, main, weights.shape), _indicators(rows, bases, (len(rows), len(topics.bases)))
    assignment = Assignment(weights, main, nearest, status, bases, members, held)
    return _by_row(assignment, inferred.passages) if inferred.passages else assignment
