"""`fit`, stage by stage."""

import logging
import math
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from itertools import compress, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import jax

from jaxtopics import __version__, devices, guide, metrics, ntm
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
from jaxtopics.fitting.result import Result, Topics, network_config
from jaxtopics.fitting.training import train
from jaxtopics.fitting.typical import KEPT, typical_rows
from jaxtopics.fitting.weighing import Weighed
from jaxtopics.ntm.coherence import Npmi
from jaxtopics.progress import timed
from jaxtopics.settings import Settings

logger = logging.getLogger(__name__)

NAMING_DOCUMENTS = 600  # in all, to name topics from
USUAL_WIDTH = 384  # of embeddings, to estimate memory before there are any


class _Plan(NamedTuple):
    """What training needs to know of the corpus as a whole."""

    num_topics: int
    curve: list[dict[str, float]] | None  # that chose it
    npmi: Npmi | None
    neighbourhood: guide.Neighbourhood | None


def _check_size(settings: Settings, distinct: int, documents: int, words: int, width: int) -> None:
    """Refuse what cannot work, before any long work."""
    topics = settings.num_topics if isinstance(settings.num_topics, int) else 2
    require(
        distinct >= topics,
        f"{topics} topics need as many distinct usable documents; there are {distinct}. Lower --num_topics.",
    )
    layers = [words * (settings.model != "zeroshot") + width, *settings.hidden_sizes, 2 * topics]
    weights = words * (topics + (settings.model == "combined") * width) + sum(map(math.prod, pairwise(layers)))
    needed = 4 * (
        6 * weights * settings.num_seeds + 3 * documents * topics + 4 * min(documents, settings.batch_size) * words
    )
    require(
        needed < devices.host_memory(),
        f"This needs about {needed / 1e9:.0f} GB, more than the machine has. "
        "Lower --vocabulary_size, --num_topics, --num_seeds or --hidden_sizes.",
    )


def _plan(documents: Documents, terms: Tokens, distinct: int, settings: Settings, seconds: dict) -> _Plan:
    fixed = settings.num_topics if isinstance(settings.num_topics, int) else None
    features = documents.counts if documents.embeddings is None else documents.embeddings
    cooccurrence = cache(lambda: metrics.count_cooccurrence(terms, settings.counting))
    neighbourhood = cache(lambda: guide.Neighbourhood.of(features, fixed))
    with timed(seconds, "cooccurrence"):
        npmi = None if settings.loss == "none" else ntm.npmi_operand(*cooccurrence().npmi_parts())
    with timed(seconds, "neighbours"):
        guiding = None if settings.paper else neighbourhood()
    if fixed:
        return _Plan(fixed, None, npmi, guiding)
    with timed(seconds, "num_topics"):
        positions = neighbourhood().positions
        chosen, curve = guide.choose_number(positions, documents.counts, cooccurrence(), distinct, settings.seed)
    return _Plan(chosen, curve, npmi, guiding)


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
    _check_size(settings, distinct, len(kept), len(vocabulary.words), USUAL_WIDTH if given is None else given.shape[1])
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

    plan = _plan(documents, terms, distinct, settings, seconds)
    config = network_config(settings, plan.num_topics)
    with timed(seconds, "training"):
        trained = train(documents, plan.neighbourhood, config, plan.npmi, settings, resume_dir)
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
