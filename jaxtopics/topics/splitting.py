"""Split a base topic in two, and describe the halves from their documents."""

from dataclasses import replace
from itertools import chain

import numpy as np
from jaxtyping import Int

from jaxtopics import cores
from jaxtopics.corpus.words import normalize
from jaxtopics.ensemble import topic_stability
from jaxtopics.errors import require
from jaxtopics.features.documents import Documents
from jaxtopics.features.featurizer import Featurizer, content_tokens
from jaxtopics.topics.assignment import Inferred, base_assignment
from jaxtopics.topics.bisection import find_positions, fit_split, two_means
from jaxtopics.topics.centres import find_centres
from jaxtopics.topics.consensus import NONE
from jaxtopics.topics.names import word_names
from jaxtopics.topics.topics import Description, Split, Topics
from jaxtopics.topics.verdicts import cohesions, togetherness
from jaxtopics.topics.wording import word_topics

FEWEST_TEXTS, FEWEST_IN_HALF = 10, 2  # distinct ones. Fewer have no words in common to describe a half by
MOST_TEXTS = 5000  # that are clustered: plenty for two means, at a cost that does not grow with the corpus
SEED_SHARE = 0.8  # of them, that each seed splits for itself, as each clusters a sample in training


def _find_split(
    base: int, documents: Documents, rows: np.ndarray, seeds: int, subject: str
) -> tuple[Split, list[Int[np.ndarray, " rows"]]]:
    """The rule, with the larger half first; and the rows' halves by it, and then by each seed's own."""
    places = {normalize(documents.texts[row]): place for place, row in enumerate(rows)}
    distinct = np.array([places[text] for text in sorted(places)], int)  # so that the rows' order changes nothing
    require(
        len(distinct) >= FEWEST_TEXTS,
        f"{subject} has {len(distinct)} distinct text(s), and a split needs {FEWEST_TEXTS}. Merge or drop it instead.",
    )
    random, features = np.random.default_rng(0), documents.unit_features(rows)
    sample = random.permutation(distinct)[:MOST_TEXTS]
    positions = find_positions(features[sample])

    def split_among(places: np.ndarray) -> Split | None:
        sides = two_means(positions[places], random)
        return fit_split(base, features[sample[places]], sides) if 0 < sides.mean() < 1 else None

    def sides_by(split: Split | None) -> np.ndarray:
        return (split.log_odds(features) > 0).astype(int) if split else np.zeros(len(rows), int)

    split = split_among(np.arange(len(sample)))
    require(
        np.bincount(sides_by(split)[distinct], minlength=2).min() >= FEWEST_IN_HALF,
        f"{subject} has no two parts: its texts are too much alike. Leave it whole.",
    )
    assert split
    if sides_by(split).mean() > 0.5:
        split = Split(base, -split.direction, -split.threshold)
    sides, subset = sides_by(split), int(SEED_SHARE * len(sample))
    by_seed = [sides_by(split_among(random.permutation(len(sample))[:subset])) for _ in range(seeds)]
    return split, [sides, *(found if np.mean(found == sides) >= 0.5 else 1 - found for found in by_seed)]


def split_base(topics: Topics, number: int, featurizer: Featurizer, inferred: Inferred) -> Topics:
    """Split a topic that is one base topic.

    Args:
        topics: The model's.
        number: The topic's.
        featurizer: The model's vocabulary and settings.
        inferred: The texts to find the parts in, with their embeddings.

    Returns:
        The same topics with two more base topics, the larger first, which no topic holds yet.
    """
    documents, (base,), whole = inferred.documents, topics.by_number[number].bases, topics.by_number[number].description
    weights, bases = base_assignment(topics, inferred)
    inside = (bases == base) & ~inferred.is_far
    rows = np.flatnonzero(inside)
    with cores.serial_blas():
        split, versions = _find_split(base, documents, rows, len(whole.seed_words), f"Topic {number}")
    labelings = [np.full(len(bases), NONE) for _ in versions]
    for labeling, sides in zip(labelings, versions, strict=True):
        labeling[rows] = sides
    content = content_tokens(documents.tokens.among(inside), featurizer.settings)
    scores, pairs = word_topics(labelings, 2, topics.bases, documents, content, featurizer)
    words, *seed_words = map(featurizer.vocabulary.top_words, scores)

    labels = labelings[0]
    smaller = round(whole.documents * versions[0].mean())  # in proportion, as these may not be the fitted texts
    sizes, centres = [whole.documents - smaller, smaller], find_centres(inferred, labels, weights[:, [base, base]])
    stability = topic_stability(seed_words)
    cohesion = cohesions(featurizer, documents, labels, 2) if np.isfinite(whole.cohesion) else [np.nan] * 2
    together = whole.together * togetherness(versions[0], np.array(versions[1:]), 2)
    names = word_names(words, topics.names)  # the halves share a subject, and one phrase would not tell them apart
    halves = [
        Description(
            name=names[side],
            documents=sizes[side],
            words=words[side],
            word_scores=scores[0][side],
            seed_words=[version[side] for version in seed_words],
            npmi=pairs.npmi(words[side]),
            stability=float(stability[side]),
            centre=centres[side],
            cohesion=float(cohesion[side]),
            separation=whole.separation,
            together=float(together[side]),
        )
        for side in (0, 1)
    ]
    all_bases = [*topics.bases, *halves]
    return replace(
        topics,
        bases=all_bases,
        splits=[*topics.splits, split],
        pairs=pairs.among(chain(*(description.words for description in all_bases))),
    )
