"""`fit`, `transform` and `edit`, stage by stage.

texts -> Featurizer -> Documents -> train -> Ensemble -> consensus -> Topics -> assign -> Assignment
"""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from jaxtopics import ntm
from jaxtopics.corpus.texts import as_texts
from jaxtopics.corpus.vocabulary import text_rules
from jaxtopics.errors import require
from jaxtopics.features.limits import check_texts
from jaxtopics.features.order import canonical_order, composed, reorder_in_place
from jaxtopics.features.supplied import supplied_embeddings
from jaxtopics.naming.namers import Namer, ask_namer
from jaxtopics.progress import timed
from jaxtopics.result import Result
from jaxtopics.settings import Settings
from jaxtopics.topics.assignment import Assignment, Inferred, assign
from jaxtopics.topics.consensus import consensus_weights
from jaxtopics.topics.edits import apply_edits
from jaxtopics.topics.requests import Edits

logger = logging.getLogger(__name__)

ROUNDING = 0.05  # of a weight. Embeddings of the same texts from other hardware move one by under 0.01


def fit(
    texts: Any,
    embeddings: Any,
    settings: Settings,
    resume_dir: Path | None = None,
    auxiliary: ntm.Auxiliary | None = None,
) -> tuple[Result, Inferred]:
    """Fit a topic model.

    Args:
        texts: The documents, as the user passed them.
        embeddings: The user's own, or None.
        settings: Every option, resolved.
        resume_dir: A folder for snapshots of training.
        auxiliary: The user's own loss.

    Returns:
        The model, and the texts as its networks read them.
    """
    # These load scikit-learn and the labeler, which a model that only transforms or is edited never waits for.
    from jaxtopics.ahead import compiling_ahead
    from jaxtopics.features.learning import learn_featurizer
    from jaxtopics.naming.choosing import name_topics, naming_labeler
    from jaxtopics.topics.describing import describe
    from jaxtopics.training.planning import make_plan
    from jaxtopics.training.record import run_record
    from jaxtopics.training.train import train

    seconds: dict[str, float] = {}
    written = as_texts(texts)
    check_texts(written)
    texts, vectors = (
        composed(written, settings, text_rules(settings)),
        supplied_embeddings(embeddings, written, settings),
    )
    order = canonical_order(texts, vectors) if settings.sort_rows else np.arange(len(texts))
    if vectors is not None:
        reorder_in_place(vectors, order)
    learned = learn_featurizer([texts[row] for row in order], vectors, settings, seconds)
    plan = make_plan(learned.documents, learned.cooccurrence, settings, seconds)
    learned = learned._replace(cooccurrence=None)  # it is as large as N, which has taken its place
    with timed(seconds, "names"):
        labeler = naming_labeler(learned.featurizer)
    with timed(seconds, "training"), compiling_ahead(learned.documents, plan, settings, labeler):
        ensemble = train(learned.documents, plan, settings, resume_dir, auxiliary)
    with timed(seconds, "topics"):
        topics, seed_topics, inferred = describe(ensemble, learned, plan.npmi)
    with timed(seconds, "names"):
        topics = name_topics(topics, inferred, learned, labeler)
    record = run_record(learned, plan, ensemble, auxiliary, seconds)
    result = Result(learned.featurizer, ensemble, topics, seed_topics, record, settings.as_arguments())
    return result, inferred.reordered(np.argsort(order), written)


def infer(result: Result, texts: Any, embeddings: Any = None) -> Inferred:
    """Have a fitted model's networks read some texts.

    Args:
        result: The model.
        texts: The documents, as the user passed them.
        embeddings: The user's own, or None.

    Returns:
        The documents, with their weights for the fit's topics, and which of them fit none.
    """
    documents = result.featurizer.count(as_texts(texts))
    documents = result.featurizer.embed(documents, embeddings)
    weights, reach = consensus_weights(result.ensemble, result.topics.consensus, documents), result.topics.reach
    is_far = reach.is_far(result.featurizer, documents) if reach else np.zeros(len(weights), bool)
    return Inferred(documents, weights, is_far)


def transform(result: Result, texts: Any, embeddings: Any = None) -> Assignment:
    """Give texts a fitted model's topics, as edited.

    Args:
        result: The model.
        texts: The documents, as the user passed them.
        embeddings: The user's own, or None.

    Returns:
        Each row's weights, topic and status.
    """
    return assign(result.topics, infer(result, texts, embeddings))


def ready(result: Result, inferred: Inferred, embeddings: Any = None, to_split: bool = False) -> Inferred:
    """Make up for embeddings that a folder did not keep, if a split needs them.

    Args:
        result: The model.
        inferred: Texts from its folder.
        embeddings: The user's own, or None.
        to_split: Whether a new split is to come. An earlier one needs them only if these texts have yet to follow it.

    Returns:
        The same texts, with all that `edit` and `assign` need.
    """
    is_needed = to_split or any(split.key not in inferred.log_odds for split in result.topics.splits)
    if not is_needed or inferred.documents.embeddings is not None or result.featurizer.scaling is None:
        return inferred
    if embeddings is None and result.featurizer.encoder:
        logger.info("The folder keeps no embeddings, and a split needs them, so the texts are embedded again.")
    documents = result.featurizer.embed(inferred.documents, embeddings)
    if embeddings is not None:
        weights = consensus_weights(result.ensemble, result.topics.consensus, documents)
        require(
            np.abs(weights - inferred.weights).max() < ROUNDING,
            "These embeddings are not those of the fit: they give other weights. Pass the fit's, in the input's order.",
        )
    return inferred._replace(documents=documents)


def edit(result: Result, edits: Edits, inferred: Inferred | None, namer: Namer | None = None) -> Result:
    """Change a model's topics. No network is trained or run.

    Args:
        result: The model.
        edits: What to change.
        inferred: Its texts, if they are at hand. A split needs them, with their embeddings.
        namer: Names and describes the topics, after the edits.

    Returns:
        The edited model.
    """
    topics = apply_edits(result.topics, edits, result.featurizer, inferred)
    if namer is not None:
        topics = ask_namer(topics, namer, inferred)
    lineage = frozenset() if edits.reset else result.earlier_revisions | {result.revision}
    return replace(result, topics=topics, earlier_revisions=lineage)
