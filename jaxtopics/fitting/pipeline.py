"""`fit`, stage by stage."""

import logging
from dataclasses import replace
from importlib.metadata import version
from itertools import compress
from pathlib import Path
from typing import Any

import jax

from jaxtopics import __version__, metrics
from jaxtopics.corpus import Tokens
from jaxtopics.corpus.boilerplate import without_boilerplate
from jaxtopics.corpus.texts import as_texts
from jaxtopics.corpus.tokens import count_words, tokenize
from jaxtopics.corpus.vocabulary import Vocabulary, build_vocabulary
from jaxtopics.errors import require
from jaxtopics.fitting.describing import Wording, describe
from jaxtopics.fitting.documents import Documents, usable_rows
from jaxtopics.fitting.embeddings import Scaling, choose_encoder, embed
from jaxtopics.fitting.given import given_embeddings
from jaxtopics.fitting.planning import check_size, make_plan
from jaxtopics.fitting.result import Result, Topics, network_config
from jaxtopics.fitting.training import train
from jaxtopics.fitting.typical import KEPT, typical_rows
from jaxtopics.fitting.weighing import Weighed
from jaxtopics.progress import timed
from jaxtopics.settings import Settings

logger = logging.getLogger(__name__)

NAMING_DOCUMENTS = 600  # in all, to name topics from


def _named(
    topics: Topics,
    typical: list[list[int]],
    weighed: Weighed,
    tokens: Tokens,
    vocabulary: Vocabulary,
    settings: Settings,
) -> Topics:
    """With names from title paths, where the labeler can read the text."""
    if settings.paper or vocabulary.languages != ["en"]:
        return topics
    from jaxtopics.fitting.naming import name_topics

    each = max(5, NAMING_DOCUMENTS // len(typical))
    examples = [[weighed.texts[row] for row in rows[:each]] for rows in typical]
    shown, labels = vocabulary.top_words(topics.word_scores), metrics.main_topics(weighed.weights)
    return replace(topics, names=name_topics(examples, shown, topics.names, tokens, labels, settings.stop_words))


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
        tokens = tokenize(texts, settings.pretokenized)
        vocabulary = build_vocabulary(tokens, settings)
        terms = vocabulary.select(tokens)
        counts = count_words(terms)
    usable = usable_rows(texts, counts, settings)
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
    documents = Documents(usable, counts[usable], embeddings)

    plan = make_plan(documents, terms, distinct, settings, seconds)
    config = network_config(settings, plan.num_topics)
    with timed(seconds, "training"):
        trained = train(documents, plan, config, settings, resume_dir)
        seeds, networks = list(trained), list(trained.values())
    with timed(seconds, "topics"):
        content = tokens if settings.paper or settings.pretokenized else without_boilerplate(tokens)
        wording = Wording(vocabulary, count_words(vocabulary.select(content))[usable], plan.npmi, tokens)
        topics, seed_topics, weights = describe(networks, config, documents, wording, settings)
        weighed = Weighed(texts, counts, documents.spread(weights))
        typical = typical_rows(*weighed, topics.word_scores, KEPT)
    with timed(seconds, "names"):
        topics = _named(topics, typical, weighed, content, vocabulary, settings)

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
