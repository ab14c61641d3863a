"""Weigh the base topics in any texts: a codebook's themes, the networks' topics, and those that updates added."""

import numpy as np
from jaxtyping import Float

from jaxtopics.features.documents import Documents
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.assignment import Inferred
from jaxtopics.topics.consensus import consensus_weights
from jaxtopics.topics.themes import Claims
from jaxtopics.topics.topics import Topics
from jaxtopics.training.ensemble import Ensemble

WIDEST = 15.0  # a margin counts for no more, so that float32 still holds the order of the small weights
CLEAR = 1e-3  # nor for less, so that no rounding takes a row from the topic that has it


def _joined(
    weights: Float[np.ndarray, "rows topics"], margins: Float[np.ndarray, "rows more"], usable: np.ndarray, place: int
) -> Float[np.ndarray, "rows topics+more"]:
    """A margin is the log of a topic's weight over the best other's. So the others keep their order."""
    best = margins.max(axis=1, keepdims=True)
    bounded = np.where(best > 0, best.clip(CLEAR, WIDEST), best.clip(-WIDEST, -CLEAR))
    others = weights.max(axis=1, keepdims=True) if weights.shape[1] else 1
    more = others * np.exp(bounded + (margins - best).clip(-2 * WIDEST)) * usable[:, None]
    joined = np.hstack([weights[:, :place], more, weights[:, place:]])
    joined /= joined.sum(axis=1, keepdims=True, dtype=float).clip(1e-30)
    return joined


def weigh(
    topics: Topics, ensemble: Ensemble, featurizer: Featurizer, documents: Documents, claims: Claims | None = None
) -> Inferred:
    """Run a fitted model on some texts.

    Args:
        topics: The model's.
        ensemble: Its networks.
        featurizer: The one that made `documents`.
        documents: With their embeddings, if the model reads any.
        claims: Those of its themes, if they are known already.

    Returns:
        The texts' weights for the base topics that come before any split, and which of them fit none.
    """
    as_fitted = documents.narrowed(len(featurizer.vocabulary.words) - featurizer.vocabulary.num_added)
    weights, is_sure = consensus_weights(ensemble, topics.consensus, as_fitted), np.zeros(len(documents.texts), bool)
    is_far = topics.reach.is_far(featurizer, as_fitted) if topics.reach else is_sure
    if topics.themes:
        claims = claims or topics.themes.claims(featurizer, documents)
        weights, is_sure = _joined(weights, claims.margins, documents.usable, 0), claims.is_sure
        is_far = (is_far & ~is_sure) | (documents.usable & ~claims.is_taken & (not ensemble.networks))
    if topics.additions:
        margins, cosines = topics.additions.compare(featurizer, documents)
        margins[is_sure] = margins[is_sure].clip(max=-1)
        weights = _joined(weights, margins, documents.usable, weights.shape[1])
        is_out_of_reach = cosines < (topics.reach.threshold if topics.reach else -1)
        is_far = np.where(margins.max(axis=1) > 0, is_out_of_reach, is_far)
    return Inferred(documents, weights, is_far)
