"""What training needs to know of the corpus as a whole."""

from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from jaxtopics import metrics, ntm
from jaxtopics.features.documents import Documents
from jaxtopics.ntm import Npmi
from jaxtopics.progress import timed
from jaxtopics.settings import MAX_SEED_TOPICS, Settings
from jaxtopics.training.ensemble import network_config
from jaxtopics.training.neighbours import Neighbourhood
from jaxtopics.training.number import DOCUMENTS_PER_TOPIC, MOST, choose_number

# A trimmed decoder covers the most of: so many words, so many for each topic, and this share of the counts.
DECODED, DECODED_FOR_EACH_TOPIC, DECODED_SHARE = 2000, 20, 0.5


class Plan(NamedTuple):
    """The model to train, and what guides it."""

    config: ntm.Config
    curve: list[dict[str, float]] | None  # that chose the number of topics
    neighbourhood: Neighbourhood | None  # None to train with no guidance, as the paper does
    npmi: Npmi | None
    decoded: int  # how many of the commonest words the decoder reconstructs
    decoded_npmi: Npmi | None


def _decoded_words(counts: sparse.csr_array, topics: int) -> int:
    """Rarer words take most of a step's time and do not improve the weights. Topics still show them."""
    covered = np.cumsum(np.bincount(counts.indices, minlength=counts.shape[1]))
    enough = 1 + int(np.searchsorted(covered, DECODED_SHARE * covered[-1]))
    return min(counts.shape[1], max(DECODED, DECODED_FOR_EACH_TOPIC * topics, enough))


def _most_topics(documents: Documents, settings: Settings) -> int:
    """Each topic needs some texts and a word of its own."""
    distinct = len(set(compress(documents.texts, documents.usable)))
    limits = MOST, MAX_SEED_TOPICS // settings.num_seeds, distinct // DOCUMENTS_PER_TOPIC, documents.counts.shape[1]
    return max(2, min(limits))


def make_plan(
    documents: Documents,
    cooccurrence: metrics.Cooccurrence | None,
    settings: Settings,
    topics: int | None,
    seconds: dict[str, float],
) -> Plan:
    """Find the neighbours, the number of topics and N, as far as the settings need them.

    Args:
        documents: The corpus.
        cooccurrence: Of its terms; None if there is no W_D.
        settings: The fit's.
        topics: How many the networks are to have, or None to choose.
        seconds: Gains the time of each stage.

    Returns:
        The plan.
    """
    counts = documents.among_trained(documents.counts)
    neighbourhood, curve, npmi, decoded_npmi = None, None, None, None
    if topics is None or settings.guidance:
        with timed(seconds, "neighbours"):
            features = counts if documents.embeddings is None else documents.among_trained(documents.embeddings)
            neighbourhood = Neighbourhood.of(features, topics)
    if topics is None:
        assert neighbourhood
        with timed(seconds, "num_topics"):
            topics, curve = choose_number(neighbourhood, features, _most_topics(documents, settings), settings.seed)
    words = counts.shape[1]
    decoded = _decoded_words(counts, topics) if settings.trim_decoder else words
    if cooccurrence:
        with timed(seconds, "cooccurrence"):
            npmi = ntm.npmi_operand(*cooccurrence.npmi_parts())
            decoded_npmi = npmi if decoded == words else ntm.npmi_operand(*cooccurrence.among(decoded).npmi_parts())
    guiding = neighbourhood if settings.guidance else None
    return Plan(network_config(settings, topics), curve, guiding, npmi, decoded, decoded_npmi)
