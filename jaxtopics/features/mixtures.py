"""Notice a corpus whose rows plainly say several unrelated things each, as answers to "any other comments?" do."""

import logging

import numpy as np

from jaxtopics.corpus.passages import split_passages
from jaxtopics.features.documents import Documents, unit_rows
from jaxtopics.features.encoder import embed
from jaxtopics.features.featurizer import Featurizer

logger = logging.getLogger(__name__)

SAMPLE, FEWEST = 100, 20  # rows that are looked at
PASSAGES, CHARACTERS = 4, 400  # at most, in a row that counts. Any longer text wanders
WORDS = 3  # at least, in a passage that counts
UNRELATED = 0.1  # the mean cosine of a row's passages, about the corpus's mean, under which they are several things
MANY = 0.3  # of the rows


def mixed_share(documents: Documents, featurizer: Featurizer) -> float:
    """Estimate how many rows are made of unrelated passages.

    Args:
        documents: The corpus.
        featurizer: The fit's, with its encoder.

    Returns:
        Their share; or 0, with nothing embedded, if it cannot be `MANY`.
    """
    rows = np.random.default_rng(0).permutation(np.flatnonzero(documents.trained))[:SAMPLE]
    short = [documents.texts[row] for row in rows if len(documents.texts[row]) <= CHARACTERS]
    by_row = [[text[start:end] for start, end in split_passages(text)] for text in short]
    by_row = [[passage for passage in own if len(passage.split()) >= WORDS] for own in by_row]
    several = [own for own in by_row if 2 <= len(own) <= PASSAGES]
    if len(rows) < FEWEST or len(several) < MANY * len(rows):
        return 0.0
    vectors = unit_rows(
        embed([passage for own in several for passage in own], featurizer.encoder, featurizer.settings)[0]
    )
    sizes = np.array(list(map(len, several)))
    sums = np.add.reduceat(unit_rows(vectors - vectors.mean(axis=0)), np.cumsum(sizes) - sizes)
    cosines = (np.vecdot(sums, sums) - sizes) / (sizes * (sizes - 1))
    return np.count_nonzero(cosines < UNRELATED) / len(rows)


def suggest_passages(documents: Documents, featurizer: Featurizer) -> None:
    """Say so, if topics of sentences would suit a corpus better.

    Args:
        documents: The corpus.
        featurizer: The fit's. With no encoder there is no telling.
    """
    if featurizer.encoder and featurizer.settings.unit == "row" and mixed_share(documents, featurizer) >= MANY:
        logger.warning("Many rows raise several things, but each gets one topic. --unit=sentence gives a row several.")
