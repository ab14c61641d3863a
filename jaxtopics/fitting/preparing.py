"""A corpus's texts as tokens, terms and counts."""

from itertools import compress
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool
from scipy import sparse

from jaxtopics.corpus import Tokens, count_words, tokenize
from jaxtopics.corpus.boilerplate import without_boilerplate
from jaxtopics.corpus.repeats import first_copies, independent_rows
from jaxtopics.corpus.vocabulary import Vocabulary, build_vocabulary
from jaxtopics.fitting.documents import usable_rows
from jaxtopics.settings import Settings


class Corpus(NamedTuple):
    """Each part has a row for every text."""

    texts: list[str]
    tokens: Tokens  # every word
    content: Tokens  # less boilerplate
    vocabulary: Vocabulary
    terms: Tokens  # the vocabulary's, in the rows to learn from
    counts: sparse.csr_array
    usable: Bool[np.ndarray, " rows"]
    learned: Bool[np.ndarray, " rows"]  # false for the later copies of a text that very many rows repeat
    independent: Bool[np.ndarray, " rows"]  # false for the later copies of one that only a few do

    @property
    def distinct(self) -> int:
        """How many different texts the usable rows hold."""
        return len(set(compress(self.texts, self.usable)))


def prepare(texts: list[str], settings: Settings) -> Corpus:
    tokens = tokenize(texts, settings.pretokenized)
    content = tokens if settings.paper or settings.pretokenized else without_boilerplate(tokens)
    learned = np.ones(len(texts), bool) if settings.paper else first_copies(texts)
    independent = independent_rows(texts)
    vocabulary = build_vocabulary(tokens.among(learned), settings, independent)
    terms = vocabulary.select(tokens)
    counts = count_words(terms)
    usable = usable_rows(texts, counts, settings)
    return Corpus(texts, tokens, content, vocabulary, terms.among(learned), counts, usable, learned, independent)
