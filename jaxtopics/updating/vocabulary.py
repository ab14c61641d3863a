"""A new subject brings new words. They join the vocabulary after the fit's, which are all that the networks read."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from jaxtopics.corpus.repeats import independent_rows
from jaxtopics.corpus.vocabulary import NEVER_SHOWN, build_vocabulary
from jaxtopics.errors import InputError
from jaxtopics.features.documents import Documents
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.topics import Description, Topics

MOST_WORDS = 2000  # that one update adds: the commonest


def with_new_words(featurizer: Featurizer, documents: Documents) -> Featurizer:
    """Add the terms that a fit of some texts would have, and a model lacks.

    Args:
        featurizer: The model's.
        documents: The new texts.

    Returns:
        A featurizer with those too. It joins new phrases only if the networks read no counts, which that would change.
    """
    old, settings = featurizer.vocabulary, featurizer.settings
    settings = replace(settings, phrases=settings.phrases and settings.model == "zeroshot", keep_words=())
    with suppress(InputError):  # too few texts to have words in common
        new = build_vocabulary(documents.tokens.among(documents.trained), settings, independent_rows(documents.texts))
        words = [word for word in new.words if word not in old.index][:MOST_WORDS]
        vocabulary = replace(
            old,
            words=old.words + words,
            phrases=old.phrases + sorted(set(new.phrases).intersection(words)),
            stems=old.stems + [new.stems[new.index[word]] for word in words],
            num_added=old.num_added + len(words),
        )
        featurizer = replace(featurizer, vocabulary=vocabulary)
    return featurizer


def with_room_for_words(topics: Topics, words: int) -> Topics:
    """Give every topic a score for each word of a longer vocabulary.

    Args:
        topics: A model's or a seed's.
        words: How many there now are.

    Returns:
        The same topics, which never show the new words.
    """

    def padded(topic: Description) -> Description:
        padding = 0, words - len(topic.word_scores)
        return replace(topic, word_scores=np.pad(topic.word_scores, padding, constant_values=NEVER_SHOWN))

    return topics.with_each(padded)
