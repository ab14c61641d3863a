"""Learn a featurizer from a corpus. An accelerator embeds the texts while its host counts their words."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from jaxtopics import devices, metrics
from jaxtopics.corpus import Tokens, tokenize
from jaxtopics.corpus.language import detect_languages, is_mostly_emoji
from jaxtopics.corpus.repeats import first_copies, independent_rows
from jaxtopics.corpus.vocabulary import build_vocabulary, text_rules
from jaxtopics.features.documents import Documents
from jaxtopics.features.encoder import Encoder, embed, encoder_name, open_encoder
from jaxtopics.features.featurizer import Featurizer, Scaling, content_tokens, has_content
from jaxtopics.features.limits import check_answers, check_size
from jaxtopics.progress import timed
from jaxtopics.settings import MULTILINGUAL_ENCODER, Settings

logger = logging.getLogger(__name__)

SAMPLE = 1000  # texts that the language is guessed from; a smaller corpus is counted too soon to be worth a guess


class Learned(NamedTuple):
    """A featurizer, the documents that it was learned from, and what only a fit needs to know of them."""

    featurizer: Featurizer
    documents: Documents
    content: Tokens  # the documents' tokens, less boilerplate
    cooccurrence: metrics.Cooccurrence | None  # of the terms; None if the loss does not need it
    texts_cut: int = 0  # that were longer than the encoder read


class _Embedded(NamedTuple):
    encoder: Encoder | None  # None if the user supplied the vectors, and did not say what made them
    vectors: Float[np.ndarray, "rows width"]
    texts_cut: int


def _count(texts: list[str], settings: Settings, width: int | None, seconds: dict[str, float]) -> Learned:
    """Everything but the embeddings."""
    with timed(seconds, "vocabulary"):
        tokens = tokenize(texts, settings.pretokenized, text_rules(settings))
        answers = has_content(texts, settings, is_mostly_emoji(tokens))
        check_answers(list(compress(texts, answers)))
        content = content_tokens(tokens, settings)
        admitted = answers.copy()
        if settings.limit_repeats:
            admitted[answers] = first_copies(list(compress(texts, answers)))
        featurizer = Featurizer(settings, build_vocabulary(tokens.among(admitted), settings, independent_rows(texts)))
        documents = featurizer.count(texts, tokens, answers)
        documents = replace(documents, trained=documents.usable & admitted)
    check_size(documents, settings, width)
    if unusable := np.count_nonzero(~documents.usable):
        logger.info("%d of %d rows are blank or say nothing usable, and get no topic.", unusable, len(texts))
    if settings.loss == "none":
        return Learned(featurizer, documents, content, None)
    with timed(seconds, "cooccurrence"):
        cooccurrence = metrics.count_cooccurrence(documents.terms.among(admitted), settings.counting)
    return Learned(featurizer, documents, content, cooccurrence)


def _embed(texts: list[str], name: str, settings: Settings, seconds: dict[str, float]) -> _Embedded:
    with timed(seconds, "embedding"):
        encoder = open_encoder(name)
        return _Embedded(encoder, *embed(texts, encoder, settings))


def _count_and_embed(texts: list[str], settings: Settings, seconds: dict[str, float]) -> tuple[Learned, _Embedded]:
    """The encoder is chosen by the corpus's languages, which are known once it is counted.

    An accelerator does not wait: it starts on a guess from a sample, and starts again if that was wrong. A CPU has
    no idle cores to gain.
    """
    by_encoder = {}
    if devices.on_cpu() or len(texts) <= SAMPLE:
        learned = _count(texts, settings, None, seconds)
    else:
        guess = encoder_name(settings, detect_languages(tokenize(texts[:: len(texts) // SAMPLE])))
        with ThreadPoolExecutor(1) as host:
            counting = host.submit(_count, texts, settings, None, seconds)
            by_encoder[guess] = _embed(texts, guess, settings, seconds)
            learned = counting.result()
    languages = learned.featurizer.vocabulary.languages
    name = encoder_name(settings, languages)
    if name == MULTILINGUAL_ENCODER and settings.encoder is None:
        logger.info("The text is not all English (%s), so the encoder is %s.", ", ".join(languages), name)
    return learned, by_encoder.get(name) or _embed(texts, name, settings, seconds)


def learn_featurizer(
    texts: list[str], vectors: Float[np.ndarray, "rows width"] | None, settings: Settings, seconds: dict[str, float]
) -> Learned:
    """Choose a corpus's vocabulary, encoder and scaling, and apply them to it; or refuse it.

    Args:
        texts: One for each row.
        vectors: [rows, width]. From `supplied_embeddings`, which are scaled in place; or None.
        settings: The fit's.
        seconds: Gains the time of each stage.

    Returns:
        The featurizer and the documents, with their content and co-occurrence.
    """
    if settings.model == "prodlda":
        return _count(texts, settings, None, seconds)
    if vectors is None:
        learned, (encoder, vectors, texts_cut) = _count_and_embed(texts, settings, seconds)
    else:
        learned, texts_cut = _count(texts, settings, vectors.shape[1], seconds), 0
        encoder = None if settings.encoder is None else open_encoder(settings.encoder, vectors.shape[1])

    with timed(seconds, "embedding"):
        usable = learned.documents.usable
        scaling = Scaling.of(vectors, usable) if settings.scale_embeddings else Scaling.identity(vectors.shape[1])
        featurizer = replace(learned.featurizer, encoder=encoder, scaling=scaling)
        documents = featurizer.with_vectors(learned.documents, vectors)
    return learned._replace(featurizer=featurizer, documents=documents, texts_cut=texts_cut)
