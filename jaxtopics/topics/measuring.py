"""Describe and measure base topics from the documents that they hold, whatever gave them those."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from jaxtopics.features.featurizer import Featurizer
from jaxtopics.features.learning import Learned
from jaxtopics.topics.assignment import Inferred
from jaxtopics.topics.centres import find_centres
from jaxtopics.topics.consensus import NONE
from jaxtopics.topics.names import word_names
from jaxtopics.topics.pairs import WordPairs
from jaxtopics.topics.topics import Description
from jaxtopics.topics.verdicts import cohesions, separations
from jaxtopics.topics.wording import word_topics


def remeasured(
    descriptions: Sequence[Description], inferred: Inferred, featurizer: Featurizer, with_centres: bool = False
) -> list[Description]:
    """Count some topics' documents, and measure what their verdicts rest on.

    Args:
        descriptions: One for each column of the weights.
        inferred: The corpus.
        featurizer: The model's.
        with_centres: Whether to place them among one another too.

    Returns:
        The same topics.
    """
    documents, labels, topics = inferred.documents, inferred.labels, len(descriptions)
    measures = {
        "documents": np.bincount(labels[labels != NONE], minlength=topics).tolist(),
        "cohesion": cohesions(featurizer, documents, labels, topics).tolist(),
        "separation": separations(documents, labels, topics).tolist(),
        **({"centre": find_centres(inferred, labels, inferred.weights)} if with_centres else {}),
    }
    return [
        replace(description, **{name: values[topic] for name, values in measures.items()})
        for topic, description in enumerate(descriptions)
    ]


def describe_more(
    columns: Sequence[int], others: Sequence[Description], inferred: Inferred, learned: Learned, seeds: int
) -> tuple[list[Description], WordPairs]:
    """Describe topics that no network found. They have no stability, since no seed has a version of its own.

    Args:
        columns: Their places among the weights.
        others: The model's base topics besides.
        inferred: The corpus.
        learned: Has that less its boilerplate, and the featurizer.
        seeds: How many networks it has.

    Returns:
        Their descriptions, named by their words and not yet measured; and the co-occurrence of all the topics' words.
    """
    place_of = np.full(inferred.weights.shape[1] + 1, NONE)  # `NONE` takes the last
    place_of[list(columns)] = np.arange(len(columns))
    featurizer, labels = learned.featurizer, place_of[inferred.labels]
    (scores,), pairs = word_topics([labels], len(columns), others, learned.documents, learned.content, featurizer)
    words = featurizer.vocabulary.top_words(scores)
    names = word_names(words, [other.name for other in others])
    descriptions = [
        Description(name, 0, own, own_scores, [own] * max(1, seeds), pairs.npmi(own) if own else np.nan, np.nan)
        for name, own, own_scores in zip(names, words, scores, strict=True)
    ]
    return descriptions, pairs.among(chain(*(topic.words for topic in [*others, *descriptions])))
