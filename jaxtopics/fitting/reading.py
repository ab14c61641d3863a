"""The two readings of a corpus, which an accelerator and its host do at once: embedding it, and counting its words."""

import logging
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from jaxtopics import devices, metrics
from jaxtopics.corpus import tokenize
from jaxtopics.corpus.language import detect_languages
from jaxtopics.fitting.documents import has_text
from jaxtopics.fitting.embeddings import Encoder, embed, encoder_name, open_encoder
from jaxtopics.fitting.planning import check_size
from jaxtopics.fitting.preparing import Corpus, prepare
from jaxtopics.progress import timed
from jaxtopics.settings import MULTILINGUAL_ENCODER, Settings

logger = logging.getLogger(__name__)

SAMPLE = 1000  # texts that the language is guessed from; a smaller corpus is counted too soon to be worth a guess


class Embedded(NamedTuple):
    encoder: Encoder | None  # None if the user gave the vectors, and did not say what made them
    vectors: Float[np.ndarray, "documents width"]
    texts_cut: int


def _count(
    texts: list[str], given: np.ndarray | None, settings: Settings, seconds: dict[str, float]
) -> tuple[Corpus, metrics.Cooccurrence | None]:
    with timed(seconds, "vocabulary"):
        corpus = prepare(texts, settings)
    check_size(settings, corpus, given)
    if settings.loss == "none" and settings.num_topics != "auto":
        return corpus, None
    with timed(seconds, "cooccurrence"):
        return corpus, metrics.count_cooccurrence(corpus.terms, settings.counting)


def read_corpus(
    texts: list[str], given: np.ndarray | None, settings: Settings, seconds: dict[str, float]
) -> tuple[Corpus, metrics.Cooccurrence | None, Embedded | None]:
    """Count and embed the texts, or refuse them.

    The encoder is chosen by the corpus's languages, which are known once it is counted. An accelerator does not
    wait: it starts on a guess from a sample, and starts again if that was wrong. A CPU has no idle cores to gain.

    Args:
        texts: One for each row.
        given: The user's own embeddings of the rows that are not blank, if any.
        settings: The fit's.
        seconds: Gains the time of each stage.

    Returns:
        The corpus; its words' co-occurrence, if a later stage needs that; and its embeddings, unless for ProdLDA.
    """
    if settings.model == "prodlda":
        return *_count(texts, given, settings, seconds), None
    if given is not None:
        counted = _count(texts, given, settings, seconds)
        encoder = None if settings.encoder is None else open_encoder(settings.encoder, given.shape[1])
        return *counted, Embedded(encoder, given, 0)

    @cache
    def embedded_by(name: str) -> Embedded:
        with timed(seconds, "embedding"):
            encoder = open_encoder(name)
            return Embedded(encoder, *embed(list(compress(texts, has_text(texts))), encoder, settings))

    if devices.on_cpu() or len(texts) <= SAMPLE:
        corpus, cooccurrence = _count(texts, given, settings, seconds)
    else:
        guess = detect_languages(tokenize(texts[:: len(texts) // SAMPLE]))
        with ThreadPoolExecutor(1) as host:
            counting = host.submit(_count, texts, given, settings, seconds)
            embedded_by(encoder_name(settings, guess))
            corpus, cooccurrence = counting.result()
    languages = corpus.vocabulary.languages
    name = encoder_name(settings, languages)
    if name == MULTILINGUAL_ENCODER and settings.encoder is None:
        logger.info("The text is not all English (%s), so the encoder is %s.", ", ".join(languages), name)
    return corpus, cooccurrence, embedded_by(name)
