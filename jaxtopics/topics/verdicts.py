"""Judge a topic by its documents: are they many, are they about one thing of their own, and do they stay together?"""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from jaxtopics.features.documents import Documents, unit_rows
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.topics import Description, Topics

SOUND, DOUBTFUL = "sound", "doubtful"
FEWEST = 10  # documents in a sound topic
TOGETHER = 0.85  # of them, that other seeds keep in one topic
OF_USUAL = 0.85  # its least cohesion, as a share of the fit's median
COHESION_BOUNDS = 0.15, 0.65  # on that least: all of a fit's topics may be loose, or all tight
APART, WELL_APART = 0.8, 0.35  # its least separation, as a share of the fit's median; and one that is always enough
SAMPLE = 2000  # rows of a topic, and of the rest, that cohesion is measured on


class Verdict(NamedTuple):
    """The columns of topics.csv. Both are blank for a topic that was never measured."""

    verdict: str
    reason: str


def _thinned(rows: np.ndarray) -> np.ndarray:
    return rows[:: 1 + len(rows) // SAMPLE]


def cohesions(
    featurizer: Featurizer, documents: Documents, labels: Int[np.ndarray, " rows"], topics: int
) -> Float[np.ndarray, " topics"]:
    """Measure how much more alike each topic's documents are than they are like the rest of the corpus.

    Args:
        featurizer: The model's.
        documents: The corpus.
        labels: [rows]. Each row's topic; any other value for none.
        topics: How many there are.

    Returns:
        [topics]. From 0, for no more alike, to 1 for copies of one text. The root of the gain in the mean cosine of
        two documents, as a share of the most that could be gained.
    """
    background = _thinned(np.flatnonzero(documents.trained))
    everyone, scores = featurizer.directions(documents, background), np.zeros(topics)
    for topic in range(topics):
        rows, is_other = _thinned(np.flatnonzero(labels == topic)), labels[background] != topic
        if len(rows) > 1:
            total = featurizer.directions(documents, rows).sum(axis=0, dtype=float)
            within = (total @ total - len(rows)) / (len(rows) * (len(rows) - 1))
            between = np.mean((everyone @ total.astype(np.float32))[is_other]) / len(rows) if is_other.any() else 0.0
            scores[topic] = (within - between) / max(1 - between, 1e-6)
    return np.sqrt(scores.clip(0, 1))


def separations(documents: Documents, labels: Int[np.ndarray, " rows"], topics: int) -> Float[np.ndarray, " topics"]:
    """Measure how much nearer each topic's documents lie to its centre than to any other's.

    Args:
        documents: The corpus.
        labels: [rows]. Each row's topic; any other value for none.
        topics: How many there are.

    Returns:
        [topics]. The mean silhouette, by cosine distances to centres. NaN for an empty topic, and for the only one.
    """
    members = [_thinned(np.flatnonzero(labels == topic)) for topic in range(topics)]
    centres = unit_rows(np.array([documents.unit_features(rows).sum(axis=0) for rows in members]))
    scores = np.full(topics, np.nan)
    for topic, rows in enumerate(members):
        if len(rows) and topics > 1:
            distances = 1 - documents.unit_features(rows) @ centres.T
            nearest_other = np.delete(distances, topic, axis=1).min(axis=1)
            scores[topic] = np.mean(1 - distances[:, topic] / nearest_other.clip(1e-6))
    return scores


def togetherness(
    labels: Int[np.ndarray, " documents"], versions: Int[np.ndarray, "versions documents"], topics: int
) -> Float[np.ndarray, " topics"]:
    """Measure how well each topic's documents stay together in other divisions of them.

    Args:
        labels: [documents]. Each one's topic; any other value for none.
        versions: [versions, documents]. Each one's topic by each seed, under any numbers.
        topics: How many there are.

    Returns:
        [topics]. The largest share of its documents that a version puts in one topic, averaged over the versions.
        NaN for an empty topic, and if there is only one version.
    """
    shares = np.full(topics, np.nan)
    for topic in range(topics):
        theirs = versions[:, labels == topic]
        if theirs.size and len(versions) > 1:
            shares[topic] = np.mean([np.bincount(version).max() for version in theirs]) / theirs.shape[1]
    return shares


def _verdict(topic: Description, least_cohesion: float, least_separation: float, noun: str) -> Verdict:
    if np.isnan(topic.cohesion):
        return Verdict("", "")
    size, faults = topic.documents, []
    kept = None if np.isnan(topic.together) else f"{int(100 * topic.together)}%"
    if size < FEWEST:
        faults.append(f"It has only {size} {noun}{'s' * (size > 1)}." if size else f"It has no {noun}s.")
    if size > 1 and topic.cohesion < least_cohesion:
        faults.append(f"Its {noun}s seem to be about several things.")
    if size > 1 and topic.separation < least_separation:
        faults.append(f"Many of its {noun}s would fit another topic nearly as well.")
    if topic.together < TOGETHER:
        faults.append(f"Repeat runs keep only {kept} of its {noun}s together.")
    if faults:
        return Verdict(DOUBTFUL, " ".join(faults))
    repeats = f", and repeat runs keep {kept} of them together" if kept else ""
    return Verdict(SOUND, f"Its {size:,} {noun}s are much alike{repeats}.")


def judge(topics: Topics) -> list[Verdict]:
    """Give each topic a verdict. It is of the fitted documents, and no edit of another topic changes it.

    Args:
        topics: The model's.

    Returns:
        `sound` or `doubtful` for each, with the reason in plain words.
    """
    usual = np.median([topic.cohesion for topic in topics.fitted if topic.documents > 1] or [0])
    least_cohesion = float(np.clip(OF_USUAL * usual, *COHESION_BOUNDS))
    measured = [topic.separation for topic in topics.fitted if not np.isnan(topic.separation)]
    least_separation = min(APART * float(np.median(measured or [0])), WELL_APART)
    noun = "passage" if topics.row_tally else "document"
    return [_verdict(topic, least_cohesion, least_separation, noun) for topic in topics.descriptions]
