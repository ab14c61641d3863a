"""The whole of `fit` and `transform`, stage by stage."""

import logging
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import jax
import numpy as np
from jaxtyping import Float
from scipy import sparse

from jaxtopics import __version__, devices, guide, metrics, ntm
from jaxtopics.corpus.tokens import count_words, tokenize
from jaxtopics.corpus.vocabulary import build_vocabulary
from jaxtopics.ensemble import merge
from jaxtopics.errors import require
from jaxtopics.fitting.describing import describe
from jaxtopics.fitting.documents import Documents, usable_rows
from jaxtopics.fitting.embeddings import Scaling, check_embeddings, choose_encoder, embed, take_rows
from jaxtopics.fitting.inference import seed_weights
from jaxtopics.fitting.result import Result, network_config
from jaxtopics.fitting.training import schedule, train
from jaxtopics.fitting.typical import typical_rows
from jaxtopics.progress import timed
from jaxtopics.settings import Settings

logger = logging.getLogger(__name__)

TYPICAL = 20  # documents kept for each topic
NAMING_DOCUMENTS = 600  # in all, to name topics from


class Weighed(NamedTuple):
    """Texts with their counts and topic weights, a row for each."""

    texts: list[str]
    counts: sparse.csr_array
    weights: Float[np.ndarray, "rows topics"]


def _check_size(settings: Settings, distinct: int, documents: int, words: int) -> None:
    """Refuse what cannot work, before any long work."""
    topics = settings.num_topics if isinstance(settings.num_topics, int) else 2
    require(
        distinct >= topics,
        f"{topics} topics need as many distinct usable documents; there are {distinct}. Lower --num_topics.",
    )
    weights = words * (
        topics + (settings.model != "zeroshot") * settings.hidden_sizes[0] + (settings.model == "combined") * 400
    )
    needed = 4 * (
        6 * weights * settings.num_seeds + 3 * documents * topics + 4 * min(documents, settings.batch_size) * words
    )
    require(
        needed < devices.host_memory(),
        f"This needs about {needed / 1e9:.0f} GB, more than the machine has. "
        "Lower --vocabulary_size, --num_topics or --num_seeds.",
    )


def _given_embeddings(given: Any, texts: list[str], settings: Settings, width: int | None = None) -> np.ndarray | None:
    if given is None:
        return None
    array = check_embeddings(given, texts, width)
    if settings.model == "prodlda":
        logger.warning("ProdLDA reads no embeddings, so those given are not used.")
    return None if settings.model == "prodlda" else array


def fit_topics(
    texts: list[str], given: Any, settings: Settings, resume_dir: Path | None = None
) -> tuple[Result, Weighed, list[list[int]]]:
    """The result, the texts with their weights, and each topic's typical rows."""
    seconds: dict[str, float] = {}
    require(
        any(map(str.strip, texts)),
        "There is no text: every document is blank. Check the input and its text column.",
    )
    require(len(set(filter(str.strip, texts))) > 1, "There is 1 distinct document, and topics need at least 2.")
    given = _given_embeddings(given, texts, settings)
    with timed(seconds, "vocabulary"):
        tokens = tokenize(texts, settings.pretokenized)
        vocabulary = build_vocabulary(tokens, settings)
        terms = vocabulary.select(tokens)
        counts = count_words(terms)
    usable = usable_rows(texts, counts, settings)
    kept = [text for text, use in zip(texts, usable, strict=True) if use]
    distinct = len(set(kept))
    _check_size(settings, distinct, len(kept), len(vocabulary.words))
    if len(kept) < len(texts):
        logger.info(
            "%s of %s rows have no usable text, and get no topic.",
            f"{len(texts) - len(kept):,}",
            f"{len(texts):,}",
        )

    encoder, scaling, embeddings, cut = None, None, None, 0
    if settings.model != "prodlda":
        with timed(seconds, "embedding"):
            encoder = choose_encoder(settings, vocabulary.languages, given)
            embeddings, cut = embed(kept, encoder, settings) if given is None else (take_rows(given, usable), 0)
            del given  # a mapped file counts as memory while it is open
            scaling = Scaling.of(embeddings, settings)
            scaling.apply(embeddings)
    documents = Documents(usable, counts[usable], embeddings)

    fixed = settings.num_topics if isinstance(settings.num_topics, int) else None
    neighbourhood, cooccurrence, npmi, curve = None, None, None, None
    with timed(seconds, "cooccurrence"):
        if settings.loss != "none" or not fixed:
            cooccurrence = metrics.count_cooccurrence(terms, settings.counting)
            npmi = None if settings.loss == "none" else ntm.npmi_operand(*cooccurrence.npmi_parts())
    with timed(seconds, "neighbours"):
        if not (settings.paper and fixed):
            neighbourhood = guide.Neighbourhood.of(documents.counts if embeddings is None else embeddings, fixed)
    if not fixed:
        assert neighbourhood and cooccurrence
        with timed(seconds, "num_topics"):
            fixed, curve = guide.choose_number(
                neighbourhood.positions, documents.counts, cooccurrence, distinct, settings.seed
            )

    config = network_config(settings, fixed)
    with timed(seconds, "training"):
        networks = train(documents, None if settings.paper else neighbourhood, config, npmi, settings, resume_dir)
    with timed(seconds, "topics"):
        topics, seed_topics, weights = describe(
            [*networks.values()], config, documents, tokens, vocabulary, npmi, settings
        )
        weighed = Weighed(texts, counts, documents.spread(weights))
        typical = typical_rows(*weighed, topics.word_scores, TYPICAL)
    if not settings.paper and vocabulary.languages == ["en"]:
        with timed(seconds, "names"):
            from jaxtopics.fitting.naming import name_topics

            examples = [[texts[row] for row in rows[: max(5, NAMING_DOCUMENTS // fixed)]] for rows in typical]
            labels = np.where(usable, weighed.weights.argmax(axis=1), -1)
            shown = vocabulary.top_words(topics.word_scores)
            topics = replace(
                topics, names=name_topics(examples, shown, topics.names, tokens, labels, settings.stop_words)
            )

    record = {
        "versions": {"jaxtopics": __version__} | {name: version(name) for name in ("jax", "flax", "optax", "numpy")},
        "devices": f"{jax.device_count()} x {jax.local_devices()[0].device_kind}",
        "rows": len(texts),
        "usable_rows": len(kept),
        "texts_cut": cut,
        "epochs": schedule(settings, len(kept))[0],
        "num_topics_curve": curve,
        "seconds": seconds,
    }
    return (
        Result(
            settings,
            vocabulary,
            encoder,
            scaling,
            [*networks],
            [*networks.values()],
            seed_topics,
            topics,
            record,
        ),
        weighed,
        typical,
    )


def weigh(texts: list[str], given: Any, result: Result) -> Weighed:
    """Topic weights for texts, from a fitted model."""
    settings, topics = result.settings, result.topics
    given = _given_embeddings(given, texts, settings, len(result.scaling.centre) if result.scaling else None)
    counts = count_words(result.vocabulary.select(tokenize(texts, settings.pretokenized)))
    usable = usable_rows(texts, counts, settings)
    if not usable.any():
        return Weighed(texts, counts, np.zeros((len(texts), len(topics.names)), np.float32))
    embeddings = None
    if result.scaling:
        kept = [text for text, use in zip(texts, usable, strict=True) if use]
        embeddings = embed(kept, result.encoder, settings)[0] if given is None else take_rows(given, usable)
        result.scaling.apply(embeddings)
    documents = Documents(usable, counts[usable], embeddings)
    blocks = seed_weights([result.networks[member] for member in topics.members], result.config, documents)
    return Weighed(texts, counts, documents.spread(np.concatenate([merge(block, topics.columns) for block in blocks])))
