"""What training needs to know of the corpus as a whole, and whether it can be done at all."""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from jaxtopics import devices, guide, metrics, ntm
from jaxtopics.errors import require
from jaxtopics.fitting.documents import Documents
from jaxtopics.fitting.preparing import Corpus
from jaxtopics.fitting.repeats import non_answers
from jaxtopics.ntm.coherence import Npmi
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


def check_size(settings: Settings, distinct: int, documents: int, words: int, given: np.ndarray | None) -> None:
    """Refuse what cannot work, before any long work."""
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
        f"This needs about {needed / 1e9:.0f} GB, more than the machine has. "
        "Lower --vocabulary_size, --num_topics, --num_seeds or --hidden_sizes.",
    )


def decoded_words(counts: sparse.csr_array, topics: int) -> int:
    """Rarer words take most of a step's time and do not improve the weights. Topics still show them."""
    covered = np.cumsum(np.bincount(counts.indices, minlength=counts.shape[1]))
    enough = 1 + int(np.searchsorted(covered, DECODED_SHARE * covered[-1]))
    return min(counts.shape[1], max(DECODED, DECODED_FOR_EACH_TOPIC * topics, enough))


def make_plan(corpus: Corpus, documents: Documents, distinct: int, settings: Settings, seconds: dict) -> Plan:
    """`documents` are those to train on."""
    counts, curve = documents.counts, None
    topics = settings.num_topics if isinstance(settings.num_topics, int) else None
    cooccurrence = cache(lambda: metrics.count_cooccurrence(corpus.terms, settings.counting))

    @cache
    def neighbourhood() -> guide.Neighbourhood:
        features = counts if documents.embeddings is None else documents.embeddings
        alike = non_answers(corpus.texts, corpus.counts)[documents.usable]
        return guide.Neighbourhood.of(features, topics).joining(alike)

    @cache
    def npmi(words: int) -> Npmi | None:
        with timed(seconds, "cooccurrence"):
            return None if settings.loss == "none" else ntm.npmi_operand(*cooccurrence().among(words).npmi_parts())

    whole = npmi(counts.shape[1])
    with timed(seconds, "neighbours"):
        guiding = None if settings.paper else neighbourhood()
    if topics is None:
        with timed(seconds, "num_topics"):
            topics, curve = guide.choose_number(
                neighbourhood().positions, counts, cooccurrence(), distinct, settings.seed
            )
    decoded = counts.shape[1] if settings.paper else decoded_words(counts, topics)
    return Plan(topics, curve, guiding, whole, decoded, npmi(decoded))
