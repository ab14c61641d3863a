"""The stages of an update."""

from dataclasses import replace
from itertools import compress

import numpy as np

from jaxtopics.corpus.language import EMOJI_ONLY
from jaxtopics.corpus.repeats import first_copies
from jaxtopics.errors import require
from jaxtopics.features.documents import Documents
from jaxtopics.features.encoder import embed
from jaxtopics.features.featurizer import Featurizer, content_tokens, has_content
from jaxtopics.features.learning import Learned
from jaxtopics.features.units import Units
from jaxtopics.naming.choosing import name_additions
from jaxtopics.result import Result
from jaxtopics.topics.assignment import Inferred, assign
from jaxtopics.topics.edits import completed
from jaxtopics.topics.landmarks import find_landmarks
from jaxtopics.topics.weighing import weigh
from jaxtopics.updating.extending import extended, find_additions, with_new_shown, wordless
from jaxtopics.updating.vocabulary import with_new_words, with_room_for_words

MOST_LANDMARKS = 4000  # the latest are kept: those of four large updates


def _read(units: Units, featurizer: Featurizer) -> tuple[Documents, Documents, Featurizer, int]:
    """The texts by the model's vocabulary, and by a wider one; that one's featurizer; and how many texts were cut."""
    settings, texts_cut = featurizer.settings, 0
    answers = has_content(units.texts, settings, EMOJI_ONLY in featurizer.vocabulary.languages)
    require(answers.any(), "There is no text to code: every row is blank or says nothing. Check the text column.")
    documents = featurizer.count(units.texts, answers=answers)
    if featurizer.scaling:
        vectors = units.vectors
        if vectors is None:
            vectors, texts_cut = embed(units.texts, featurizer.encoder, settings)
        documents = featurizer.with_vectors(documents, vectors)
    admitted = answers.copy()
    admitted[answers] = first_copies(list(compress(units.texts, answers)))
    wider = with_new_words(featurizer, replace(documents, trained=admitted))
    recounted = replace(wider.count(units.texts, documents.tokens, answers), embeddings=documents.embeddings)
    as_known, with_words = (replace(each, trained=each.usable & admitted) for each in (documents, recounted))
    return as_known, with_words, wider, texts_cut


def update_units(result: Result, units: Units) -> tuple[Result, Inferred]:
    """Code new texts, and add topics for what is new in them.

    Args:
        result: The model.
        units: The new documents.

    Returns:
        The updated model, and the documents as it reads them, in the input's order.
    """
    as_known, with_words, featurizer, texts_cut = _read(units, result.featurizer)
    topics, seed_topics = result.topics, result.seed_topics
    claims = topics.themes.claims(featurizer, with_words) if topics.themes else None
    inferred = weigh(topics, result.ensemble, featurizer, with_words, claims)
    topics = completed(topics, result.featurizer, inferred)
    additions = find_additions(topics, inferred, featurizer, claims)
    topics = replace(topics, additions=additions or (topics.additions and topics.additions._replace(latest=0)))
    if additions or wordless(topics, inferred):
        words, documents = len(featurizer.vocabulary.words), with_words
        topics, *seed_topics = (with_room_for_words(each, words) for each in [topics, *seed_topics])
    else:
        featurizer, documents = result.featurizer, as_known
    require(documents.usable.any(), "No text has a word that the model knows, and too few are alike for a new topic.")
    inferred = weigh(topics, result.ensemble, featurizer, documents, claims)

    learned = Learned(featurizer, documents, content_tokens(documents.tokens, featurizer.settings), None)
    topics = name_additions(extended(topics, inferred, learned, len(result.ensemble.networks)), inferred, learned)
    if topics.landmarks is not None and (landmarks := find_landmarks(featurizer, inferred)) is not None:
        topics = replace(topics, landmarks=np.vstack([topics.landmarks, landmarks])[-MOST_LANDMARKS:])
    topics, inferred = with_new_shown(topics, inferred, featurizer), inferred.in_input_order(units)

    tally = assign(topics, inferred).tally
    topics = replace(topics, row_tally=tally if units.passages else None, start=None)
    counts = {"rows": len(units.written), "usable_rows": tally.total, "texts_cut": texts_cut}
    counts |= {"rows": units.passages.num_rows, "passages": len(units.texts)} if units.passages else {}
    record = result.record | counts | {"updates": result.record.get("updates", 0) + 1}
    topics = replace(topics, start=replace(topics, landmarks=None))
    return Result(featurizer, result.ensemble, topics, seed_topics, record, result.arguments), inferred
