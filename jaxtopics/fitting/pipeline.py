"""`fit`, stage by stage."""

import logging
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jax

from jaxtopics import __version__, ntm
from jaxtopics.corpus.texts import as_texts
from jaxtopics.errors import require
from jaxtopics.fitting.ahead import compiling_ahead
from jaxtopics.fitting.describing import describe
from jaxtopics.fitting.documents import Documents
from jaxtopics.fitting.embeddings import Scaling
from jaxtopics.fitting.given import given_embeddings
from jaxtopics.fitting.naming import name_topics, naming_labeler
from jaxtopics.fitting.planning import make_plan
from jaxtopics.fitting.reading import read_corpus
from jaxtopics.fitting.result import Result, network_config
from jaxtopics.fitting.training import train
from jaxtopics.fitting.typical import KEPT, typical_rows
from jaxtopics.fitting.weighing import Weighed
from jaxtopics.progress import timed
from jaxtopics.settings import Settings
from jaxtopics.training.own_loss import loss_name

logger = logging.getLogger(__name__)


def fit_topics(
    texts: Any, given: Any, settings: Settings, resume_dir: Path | None = None, auxiliary: ntm.Auxiliary | None = None
) -> tuple[Result, Weighed, list[list[int]]]:
    """Fit a topic model.

    Args:
        texts: The documents, as the user passed them.
        given: The user's own embeddings, or None.
        settings: Every option, resolved.
        resume_dir: A folder for snapshots of training.
        auxiliary: The user's own loss.

    Returns:
        The result, the texts with their weights, and each topic's typical rows.
    """
    texts = as_texts(texts)
    seconds: dict[str, float] = {}
    require(any(map(str.strip, texts)), "There is no text: every document is blank. Check the text column.")
    require(len(set(filter(str.strip, texts))) > 1, "There is 1 distinct document, and topics need at least 2.")
    given = given_embeddings(given, texts, settings)
    corpus, cooccurrence, embedded = read_corpus(texts, given, settings, seconds)
    vocabulary, usable_rows = corpus.vocabulary, int(corpus.usable.sum())
    if usable_rows < len(texts):
        logger.info("%d of %d rows have no usable text, and get no topic.", len(texts) - usable_rows, len(texts))

    encoder, embeddings, cut, scaling = None, None, 0, None
    if embedded:
        encoder, embeddings, cut = embedded
        with timed(seconds, "embedding"):
            scaling = Scaling.of(embeddings, settings)
            scaling.apply(embeddings)
    documents = Documents(corpus.usable, corpus.counts[corpus.usable], embeddings)

    learned = documents.among(corpus.learned)
    plan = make_plan(corpus, cooccurrence, learned, settings, seconds)
    del cooccurrence  # it is as large as N, which has taken its place
    config = network_config(settings, plan.num_topics)
    with timed(seconds, "names"):
        labeler = naming_labeler(corpus, settings)
    with timed(seconds, "training"), compiling_ahead(documents, plan, config, settings, labeler):
        trained = train(learned, plan, config, settings, resume_dir, auxiliary)
        seeds, networks = list(trained), list(trained.values())
    with timed(seconds, "topics"):
        topics, seed_topics, weights = describe(networks, config, documents, corpus, plan.npmi, settings)
        weighed = Weighed(texts, corpus.counts, documents.spread(weights))
        typical = typical_rows(*weighed, topics.word_scores, KEPT)
    with timed(seconds, "names"):
        topics = replace(topics, names=name_topics(topics, typical, weighed.weights, corpus, settings, labeler))

    record = {
        "versions": {"jaxtopics": __version__} | {name: version(name) for name in ("jax", "flax", "optax", "numpy")},
        "devices": f"{jax.device_count()} x {jax.local_devices()[0].device_kind}",
        "rows": len(texts),
        "usable_rows": usable_rows,
        "texts_cut": cut,
        "epochs": len(networks[0].losses),
        "auxiliary": None if auxiliary is None else loss_name(auxiliary),
        "num_topics_curve": plan.curve,
        "seconds": seconds,
    }
    result = Result(settings, vocabulary, encoder, scaling, seeds, networks, seed_topics, topics, record)
    return result, weighed, typical
