"""What is to be named, a topic or a group, and which of its documents a phrase is true of."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool

from jaxtopics.naming.candidates import Candidate, find_candidates
from jaxtopics.naming.sample import Sample

OF_TOPIC, OF_GROUP = 0.5, 0.75  # of the documents, that a name must be true of
SAID = 0.25  # of a topic's documents that have a phrase's words, for it to be true of the topic
ALIKE = 0.85  # or its likeness to the topic, as a share of that of the likest of the topic's own phrases


class Subject(NamedTuple):
    """A topic or a group."""

    inside: Bool[np.ndarray, " documents"]  # the sample's documents that are its
    candidates: list[Candidate]  # the best first
    true_of: Callable[[Candidate], Bool[np.ndarray, " inside"]]
    enough: float  # the share of those, for a name


def topic_subjects(sample: Sample) -> dict[int, Subject]:
    """A phrase is true of a document that has its words, if those are telling, or that a search for it would find.

    Args:
        sample: The documents and their phrases.

    Returns:
        Each topic that has documents, by its number. The search returns as many documents as the topic has.
    """

    def subject(inside: Bool[np.ndarray, " documents"], candidates: list[Candidate]) -> Subject:
        def true_of(candidate: Candidate) -> Bool[np.ndarray, " inside"]:
            likeness, size = sample.likeness(candidate.phrase, candidate.has_words), np.count_nonzero(inside)
            is_found = likeness >= np.partition(likeness, -size)[-size]
            return (is_found | (candidate.has_words & candidate.is_telling))[inside]

        return Subject(inside, candidates, true_of, OF_TOPIC)

    topics = np.unique(sample.labels)
    members = list(sample.labels == topics[:, None])
    return dict(zip(topics.tolist(), map(subject, members, find_candidates(sample, members)), strict=True))


def group_subjects(sample: Sample, group_of: Sequence[int], topics: dict[int, Subject]) -> dict[int, Subject]:
    """A phrase is true of a group's topics whole, so that none lends the group a name that fits it alone.

    Args:
        sample: The documents and their phrases.
        group_of: Each topic's group.
        topics: From `topic_subjects`.

    Returns:
        Each group of several topics, by its number.
    """
    sizes, needed = np.bincount(sample.labels).clip(1), np.full(sample.labels.max() + 1, np.inf)

    def by_topic(values: np.ndarray) -> np.ndarray:
        return np.bincount(sample.labels, values) / sizes

    centres = np.zeros((len(sizes), sample.directions.shape[1] if sample.has_encoder else 0), np.float32)
    for number, topic in topics.items():
        if sample.has_encoder and topic.candidates:
            centres[number] = sample.centre(topic.inside)
            needed[number] = ALIKE * max(candidate.evidence.likeness for candidate in topic.candidates)

    def subject(inside: Bool[np.ndarray, " documents"], candidates: list[Candidate]) -> Subject:
        def true_of(candidate: Candidate) -> Bool[np.ndarray, " inside"]:
            is_said = (by_topic(candidate.has_words) >= SAID) & candidate.is_telling
            is_meant = sample.has_encoder and centres @ sample.vectors([candidate.phrase])[0] >= needed
            return (is_said | is_meant)[sample.labels[inside]]

        return Subject(inside, candidates, true_of, OF_GROUP)

    labels = np.array(group_of)[sample.labels]
    groups = np.unique(labels).tolist()
    members = [labels == group for group in groups]
    subjects = zip(groups, map(subject, members, find_candidates(sample, members)), strict=True)
    return {group: found for group, found in subjects if group_of.count(group) > 1}
