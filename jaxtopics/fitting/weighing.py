"""`transform`: topic weights for texts, from a fitted model."""

from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float
from scipy import sparse

from jaxtopics.corpus import count_words, tokenize
from jaxtopics.corpus.texts import as_texts
from jaxtopics.ensemble import merge
from jaxtopics.fitting.documents import Documents, usable_rows
from jaxtopics.fitting.embeddings import embed
from jaxtopics.fitting.given import given_embeddings
from jaxtopics.fitting.inference import Inference
from jaxtopics.fitting.result import Result


class Weighed(NamedTuple):
    """Texts with their counts and topic weights, a row for each."""

    texts: list[str]
    counts: sparse.csr_array
    weights: Float[np.ndarray, "rows topics"]


def weigh(texts: Any, given: Any, result: Result) -> Weighed:
    texts, settings, topics = as_texts(texts), result.settings, result.topics
    given = given_embeddings(given, texts, settings, len(result.scaling.centre) if result.scaling else None)
    tokens = tokenize(texts, settings.pretokenized, result.vocabulary.text_rules)
    counts = count_words(result.vocabulary.select(tokens))
    usable = usable_rows(texts, counts, settings)
    if not usable.any():
        return Weighed(texts, counts, np.zeros((len(texts), len(topics.names)), np.float32))
    embeddings = None
    if result.scaling:
        kept = list(compress(texts, usable))
        embeddings = embed(kept, result.encoder, settings)[0] if given is None else given
        result.scaling.apply(embeddings)
    documents = Documents(usable, counts[usable], embeddings)
    inference = Inference([result.networks[member] for member in topics.members], result.config, documents)
    blocks = inference.map(lambda _, block: merge(block, topics.columns), np.arange(np.count_nonzero(usable)))
    return Weighed(texts, counts, documents.spread(np.concatenate(blocks)))
