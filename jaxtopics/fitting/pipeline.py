"""`fit`, stage by stage."""

import logging
from dataclasses import replace
from importlib.metadata import version
from itertools import compress
from pathlib import Path
from typing import Any

import jax

from jaxtopics import __version__
from jaxtopics.corpus.texts import as_texts
from jaxtopics.errors import require
from jaxtopics.fitting.describing import describe
from jaxtopics.fitting.documents import Documents
from jaxtopics.fitting.embeddings import Scaling, choose_encoder, embed
from jaxtopics.fitting.given import given_embeddings
from jaxtopics.fitting.naming import name_topics
from jaxtopics.fitting.planning import check_size, make_plan
from jaxtopics.fitting.preparing import prepare
from jaxtopics.fitting.result import Result, network_config
from jaxtopics.fitting.training import train
from jaxtopics.fitting.typical import KEPT, typical_rows
from jaxtopics.fitting.weighing import Weighed
from jaxtopics.progress import timed
from jaxtopics.settings import Settings

logger = logging.getLogger(__name__)


def fit_topics(
    texts: Any, given: Any, settings: Settings, resume_dir: Path | None = None
) -> tuple[Result, Weighed, list[list[int]]]:
    """The result, the texts with their weights, and each topic's typical rows."""
    texts = as_texts(texts)
    seconds: dict[str, float] = {}
    require(any(map(str.strip, texts)), "There is no text: every document is blank. Check the text column.")
    require(len(set(filter(str.strip, texts))) > 1, "There is 1 distinct document, and topics need at least 2.")
    given = given_embeddings(given, texts, settings)
    with timed(seconds, "vocabulary"):
        corpus = prepare(texts, settings)
    vocabulary, usable = corpus.vocabulary, corpus.usable
    kept = list(compress(texts, usable))
    distinct = len(set(kept))
    check_size(settings, distinct, len(kept), len(vocabulary.words), given)
    if len(kept) < len(texts):
        logger.info("%d of %d rows have no usable text, and get no topic.", len(texts) - len(kept), len(texts))

    encoder, scaling, embeddings, cut = None, None, None, 0
    if settings.model != "prodlda":
        with timed(seconds, "embedding"):
            encoder = choose_encoder(settings, vocabulary.languages, given)
            embeddings, cut = embed(kept, encoder, settings) if given is None else (given, 0)
            scaling = Scaling.of(embeddings, settings)
            scaling.apply(embeddings)
    documents = Documents(usable, corpus.counts[usable], embeddings)

    lessons = documents.among(corpus.learned)
    plan = make_plan(corpus, lessons, distinct, settings, seconds)
    config = network_config(settings, plan.num_topics)
    with timed(seconds, "training"):
        trained = train(lessons, plan, config, settings, resume_dir)
        seeds, networks = list(trained), list(trained.values())
    with timed(seconds, "topics"):
        topics, seed_topics, weights = describe(networks, config, documents, corpus, plan.npmi, settings)
        weighed = Weighed(texts, corpus.counts, documents.spread(weights))
        typical = typical_rows(*weighed, topics.word_scores, KEPT)
    with timed(seconds, "names"):
        topics = replace(topics, names=name_topics(topics, typical, weighed.weights, corpus, settings))

    record = {
        "versions": {"jaxtopics": __version__} | {name: version(name) for name in ("jax", "flax", "optax", "numpy")},
        "devices": f"{jax.device_count()} x {jax.local_devices()[0].device_kind}",
        "rows": len(texts),
        "usable_rows": len(kept),
        "texts_cut": cut,
        "epochs": len(networks[0].losses),
        "num_topics_curve": plan.curve,
        "seconds": seconds,
    }
    result = Result(settings, vocabulary, encoder, scaling, seeds, networks, seed_topics, topics, record)
    return result, weighed, typical
