"""What training needs to know of the corpus as a whole, and whether it can be done at all."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from jaxtopics import devices, guide, metrics, ntm
from jaxtopics.corpus.repeats import non_answers
from jaxtopics.errors import require
from jaxtopics.fitting.documents import Documents
from jaxtopics.fitting.preparing import Corpus
from jaxtopics.ntm import Npmi
from jaxtopics.progress import timed
from jaxtopics.settings import Settings

USUAL_WIDTH = 384  # of embeddings, to estimate memory before there are any
DECODED, DECODED_FOR_EACH_TOPIC, DECODED_SHARE = 2000, 20, 0.5


class Plan(NamedTuple):
    num_topics: int
    curve: list[dict[str, float]] | None  # that chose it
    neighbourhood: guide.Neighbourhood | None  # None to train as the paper does
    npmi: Npmi | None
    decoded: int  # how many of the commonest words the decoder reconstructs
    decoded_npmi: Npmi | None


def check_size(settings: Settings, corpus: Corpus, given: np.ndarray | None) -> None:
    """Refuse what cannot work, before any long work."""
    distinct, documents, words = corpus.distinct, int(corpus.usable.sum()), len(corpus.vocabulary.words)
    topics = settings.num_topics if isinstance(settings.num_topics, int) else 2
    require(
        distinct >= topics,
        f"{topics} topics need as many distinct usable documents; there are {distinct}. Lower --num_topics.",
    )
    width = 0 if settings.model == "prodlda" else USUAL_WIDTH if given is None else given.shape[1]
    layers = [words * (settings.model != "zeroshot") + width, *settings.hidden_sizes, 2 * topics]
    weights = words * (topics + (settings.model == "combined") * width) + sum(map(math.prod, pairwise(layers)))
    batch = min(documents, settings.batch_size)
    needed = 4 * (6 * weights * settings.num_seeds + documents * (3 * topics + width) + 4 * batch * words)
    require(
        needed < devices.host_memory(),
        f"This needs about {needed / 1e9:.0f} GB, more than the machine has, or lets this process use. "
        "Lower --vocabulary_size, --num_topics, --num_seeds or --hidden_sizes.",
    )


def decoded_words(counts: sparse.csr_array, topics: int) -> int:
    """Rarer words take most of a step's time and do not improve the weights. Topics still show them."""
    covered = np.cumsum(np.bincount(counts.indices, minlength=counts.shape[1]))
    enough = 1 + int(np.searchsorted(covered, DECODED_SHARE * covered[-1]))
    return min(counts.shape[1], max(DECODED, DECODED_FOR_EACH_TOPIC * topics, enough))


def make_plan(
    corpus: Corpus,
    cooccurrence: metrics.Cooccurrence | None,
    documents: Documents,
    settings: Settings,
    seconds: dict[str, float],
) -> Plan:
    """Find the neighbours, the number of topics and N, as far as the settings need them.

    Args:
        corpus: Every row.
        cooccurrence: Of its terms; None only if the number of topics is given and there is no W_D.
        documents: Those to train on.
        settings: The fit's.
        seconds: Gains the time of each stage.

    Returns:
        The plan.
    """
    counts, words = documents.counts, documents.counts.shape[1]
    topics = settings.num_topics if isinstance(settings.num_topics, int) else None
    neighbourhood, curve, npmi, decoded_npmi = None, None, None, None
    if topics is None or not settings.paper:
        with timed(seconds, "neighbours"):
            features = counts if documents.embeddings is None else documents.embeddings
            alike = non_answers(corpus.texts, corpus.counts)[documents.usable]
            neighbourhood = guide.Neighbourhood.of(features, topics).joining(alike)
    if topics is None:
        assert neighbourhood and cooccurrence
        with timed(seconds, "num_topics"):
            positions = neighbourhood.positions
            topics, curve = guide.choose_number(positions, counts, cooccurrence, corpus.distinct, settings.seed)
    decoded = words if settings.paper else decoded_words(counts, topics)
    if cooccurrence and settings.loss != "none":
        with timed(seconds, "cooccurrence"):
            npmi = ntm.npmi_operand(*cooccurrence.npmi_parts())
            decoded_npmi = npmi if decoded == words else ntm.npmi_operand(*cooccurrence.among(decoded).npmi_parts())
    return Plan(topics, curve, None if settings.paper else neighbourhood, npmi, decoded, decoded_npmi)
