"""`fit`, `transform`, `edit` and `update`, stage by stage.

texts -> Featurizer -> Documents -> train -> Ensemble -> consensus -> Topics -> assign -> Assignment
"""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from jaxtopics import ntm
from jaxtopics.corpus.texts import as_texts
from jaxtopics.corpus.vocabulary import text_rules
from jaxtopics.errors import require
from jaxtopics.features.limits import check_texts
from jaxtopics.features.units import Units, read_units
from jaxtopics.io.readers.codebooks import Theme
from jaxtopics.naming.namers import Namer, ask_namer
from jaxtopics.result import Result
from jaxtopics.settings import Settings
from jaxtopics.topics.assignment import Assignment, Inferred, assign
from jaxtopics.topics.edits import apply_edits
from jaxtopics.topics.requests import Edits
from jaxtopics.topics.weighing import weigh

logger = logging.getLogger(__name__)

ROUNDING = 0.05  # of a weight. Embeddings of the same texts from other hardware move one by under 0.01


def fit(
    texts: Any,
    embeddings: Any,
    settings: Settings,
    resume_dir: Path | None = None,
    auxiliary: ntm.Auxiliary | None = None,
    codebook: Sequence[Theme] = (),
) -> tuple[Result, Inferred]:
    """Fit a topic model.

    Args:
        texts: The documents, as the user passed them.
        embeddings: The user's own, or None.
        settings: Every option, resolved.
        resume_dir: A folder for snapshots of training.
        auxiliary: The user's own loss.
        codebook: The user's own themes.

    Returns:
        The model, and the texts as its networks read them.
    """
    # These load scikit-learn and the labeler, which a model that only transforms or is edited never waits for.
    from jaxtopics.codebook.joining import check_codebook
    from jaxtopics.fitting import fit_units

    check_codebook(codebook, settings)
    written = as_texts(texts)
    check_texts(written)
    units = Units.of(written, embeddings, settings, text_rules(settings))
    result, inferred = fit_units(units, codebook, settings, resume_dir, auxiliary)
    inferred = inferred.in_input_order(units)
    if inferred.passages:
        tally, counts = assign(result.topics, inferred).tally, {"rows": len(written), "passages": len(units.texts)}
        record = result.record | counts | {"usable_rows": tally.total}
        result = replace(result, topics=replace(result.topics, row_tally=tally), record=record)
    return result, inferred


def update(result: Result, texts: Any, embeddings: Any = None) -> tuple[Result, Inferred]:
    """Code new texts with a model's topics, and add topics for what those do not cover. No network is trained.

    Args:
        result: The model, which is not changed.
        texts: The new documents, as the user passed them.
        embeddings: The user's own, or None.

    Returns:
        A model whose counts and shares are of the new texts, and those as it reads them.
    """
    from jaxtopics.updating.update import update_units

    featurizer = result.featurizer
    width = len(featurizer.scaling.centre) if featurizer.scaling else None
    units = Units.of(as_texts(texts), embeddings, featurizer.settings, featurizer.vocabulary.text_rules, width)
    return update_units(result, units)


def infer(result: Result, texts: Any, embeddings: Any = None) -> Inferred:
    """Have a fitted model's networks read some texts.

    Args:
        result: The model.
        texts: The documents, as the user passed them.
        embeddings: The user's own, or None.

    Returns:
        The documents, with their weights for the fit's topics, and which of them fit none.
    """
    featurizer = result.featurizer
    units, passages = read_units(as_texts(texts), embeddings, featurizer.settings)
    documents = featurizer.embed(featurizer.count(units), embeddings)
    return weigh(result.topics, result.ensemble, featurizer, documents)._replace(passages=passages)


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
        weights = weigh(result.topics, result.ensemble, result.featurizer, documents).weights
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
