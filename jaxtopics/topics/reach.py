"""How far the topics reach. A text that is far from every topic's centre fits none, whatever its weights say."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from jaxtopics.features.documents import Documents, unit_rows
from jaxtopics.features.featurizer import Featurizer

FAR_SHARE = 0.05  # of new texts like the fitted ones, that are unclear at most
RIVAL_QUANTILE = 0.75  # a text is near if it is nearer to a centre than most texts are to their next one
LEAST_WAY = 0.4  # but it must be this far along from an unrelated text to the furthest of the usual ones
NEAR_ENOUGH = 0.5  # and any is near that is this far along from an unrelated text to an identical one
FEWEST = 10  # rows in a centre, which is saved: a tiny topic's own would give its texts' embeddings away
BLOCK = 8192  # rows that are compared with the centres at once, which bounds the memory
ROUNDING = 1e-4  # is taken off the threshold, which may be the very cosine of a fitted text


class Reach(NamedTuple):
    """What tells a text that fits some topic from one that fits none. No edit changes it."""

    centres: Float[np.ndarray, "centres features"]  # unit vectors, among `Featurizer.directions`
    threshold: float  # the least cosine to one of them

    def is_far(self, featurizer: Featurizer, documents: Documents) -> Bool[np.ndarray, " rows"]:
        """Judge some texts.

        Args:
            featurizer: The model's.
            documents: With their embeddings, if it reads any.

        Returns:
            [rows]. True for a usable row that fits no topic.
        """
        far = np.zeros(len(documents.texts), bool)
        for rows in blocks(documents.usable):
            far[rows] = (featurizer.directions(documents, rows) @ self.centres.T).max(axis=1) < self.threshold
        return far


def blocks(chosen: Bool[np.ndarray, " rows"]) -> list[np.ndarray]:
    """Take some rows a few at a time, which bounds the memory.

    Args:
        chosen: [rows]. Which.

    Returns:
        Their numbers, in blocks.
    """
    rows = np.flatnonzero(chosen)
    return [rows[first : first + BLOCK] for first in range(0, len(rows), BLOCK)]


def centre_rows(
    is_member: Bool[np.ndarray, " rows"], weights: Float[np.ndarray, " rows"], usable: Bool[np.ndarray, " rows"]
) -> Int[np.ndarray, " chosen"]:
    """Choose the rows that a topic's centre is made of.

    Args:
        is_member: [rows]. Its own.
        weights: [rows]. Each row's for it.
        usable: [rows]. Those that may be added.

    Returns:
        Its own; made up to `FEWEST`, if need be, by those with the most weight for it.
    """
    if np.count_nonzero(is_member) >= FEWEST:
        return np.flatnonzero(is_member)
    rows = np.flatnonzero(usable)
    return rows[np.argsort(-weights[rows] - is_member[rows], kind="stable")[:FEWEST]]


def _threshold(nearest: Float[np.ndarray, " rows"], rivals: Float[np.ndarray, " rows"], unrelated: float) -> float:
    """The cosine that `FAR_SHARE` of the rows fall short of; or less, where the topics are tight or lie far apart."""
    usual = np.quantile(nearest, FAR_SHARE)
    above_rivals = max(np.quantile(rivals, RIVAL_QUANTILE), unrelated + LEAST_WAY * (usual - unrelated))
    return float(min(usual, above_rivals, unrelated + NEAR_ENOUGH * (1 - unrelated))) - ROUNDING


def find_reach(
    featurizer: Featurizer, documents: Documents, weights: Float[np.ndarray, "rows topics"]
) -> tuple[Reach, Float[np.ndarray, " topics"]]:
    """Set the threshold as if each trained row were new: it is compared with its own centre less itself.

    Args:
        featurizer: The fit's.
        documents: The corpus.
        weights: [rows, topics]. A row's topic is that of its largest.

    Returns:
        The reach, with a centre for each topic; and the share of each topic's rows that would be out of it.
    """
    trained, labels, topics = documents.trained, weights.argmax(axis=1), weights.shape[1]
    members = (centre_rows(trained & (labels == topic), weights[:, topic], trained) for topic in range(topics))
    sums = np.array([featurizer.directions(documents, rows).sum(axis=0) for rows in members], np.float32)
    centres, lengths = unit_rows(sums), np.linalg.norm(sums, axis=1)
    nearest, rivals, to_others = [], [], []
    for rows in blocks(trained):
        cosines, own_cells = featurizer.directions(documents, rows) @ centres.T, (np.arange(len(rows)), labels[rows])
        to_others.append((cosines.sum(axis=1) - cosines[own_cells]) / max(1, topics - 1))
        length = lengths[labels[rows]]
        product = cosines[own_cells] * length  # of the row x with its topic's sum s
        own = (product - 1) / np.sqrt((length**2 - 2 * product + 1).clip(1e-6))  # x.(s - x) / |s - x|
        cosines[own_cells] = -1
        rivals.append(cosines.max(axis=1))
        nearest.append(np.maximum(own, rivals[-1]))
    closeness = np.concatenate(nearest)
    threshold = _threshold(closeness, np.concatenate(rivals), np.concatenate(to_others).mean())
    far = np.bincount(labels[trained], closeness < threshold, topics)
    return Reach(centres, threshold), far / np.bincount(labels[trained], minlength=topics).clip(1)
