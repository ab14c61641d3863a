"""Which texts raise which theme, from the themes' names alone.

First every text is given its nearest theme, by self-training. That says which, but not whether. So the texts are also
clustered with no themes in view, and a theme keeps its part of a cluster only if its name describes that part.
"""

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import sparse
from scipy.special import softmax

from jaxtopics import cores
from jaxtopics.codebook.meanings import Meanings, embed_themes, embed_units, place_by_cues, theme_cues
from jaxtopics.codebook.rules import discriminants, name_rules
from jaxtopics.corpus.cues import find_cues
from jaxtopics.corpus.salience import salience
from jaxtopics.corpus.words import JOINER
from jaxtopics.features.documents import Documents, Features, unit_rows
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.io.readers.codebooks import Theme
from jaxtopics.io.readers.columns import fold
from jaxtopics.topics.consensus import NONE
from jaxtopics.topics.reach import FEWEST
from jaxtopics.topics.themes import NEVER, Linear, Themes, centred_features
from jaxtopics.training.clusters import cluster_means
from jaxtopics.training.number import natural_clusters

SAMPLE = 10_000  # rows that the rules are learned from
# Self-training. These, and the bars below, were chosen on development data, with other labelled corpora in view.
ROUNDS, TEMPERATURE = 8, 0.06
OWN_SHARE = 0.8  # of a text's own vector, beside its neighbours' mean
PULL = 1.0  # on a theme's centre, beside its texts' mean: of its name, and of each of its examples
BALANCE = 0.5  # the power to which themes' sizes are evened out. At 1 they would all be equal

CELL_ROWS, CELL_TERMS, MOST_CELLS = 4, 12, 500  # a cell is a theme's part of a cluster
DESCRIBED, ALSO_DESCRIBED = 0.52, 0.45  # the least fit of a name to a cell: for its best, and then for its others
WELL_BELOW = 0.22  # a theme's best fit. A cell that fits so much worse is a neighbouring subject
PLAINLY = 0.2  # by which another theme must fit a cell better, to take it
TIGHT = 0.15  # the part in that of the length of the cell's mean
SURE, AS_GOOD = 0.42, 0.9  # a lone text's least cosine to a name; and as a share of that to the corpus's best term
SAID = 0.3  # with no encoder, the share of a cluster that must have a theme's words for all of it to be the theme's
LEFT = 0.3  # of a cluster. If themes leave less, what is left is only their fringe


def _nearest_themes(
    smoothed: np.ndarray, features: np.ndarray, meanings: np.ndarray, pulls: np.ndarray
) -> Int[np.ndarray, " rows"]:
    """Soft k-means, in which each centre starts at its name and is pulled back towards it."""
    names = unit_rows(meanings - meanings.mean(axis=0) / 2)
    centres, offsets = names, np.zeros(len(names), np.float32)
    for _ in range(ROUNDS):
        logits = smoothed @ centres.T / TEMPERATURE
        for _ in range(3):
            offsets = BALANCE * (offsets - np.log(softmax(logits + offsets, axis=1).mean(axis=0) * len(names) + 1e-6))
        shares = softmax(logits + offsets, axis=1)
        centres = unit_rows(unit_rows(shares.T @ features) + pulls[:, None].astype(np.float32) * names)
    return shares.argmax(axis=1)


def _cell_fits(
    cells: Int[np.ndarray, " rows"],
    meanings: Meanings,
    features: np.ndarray,
    present: sparse.csr_array,
    featurizer: Featurizer,
) -> tuple[Float[np.ndarray, "cells themes"], Float[np.ndarray, "terms width"]]:
    """How well each theme fits each cell, and the embeddings of the cells' own terms.

    The fit is mostly the cosine to the cell's terms, since long texts are far from any name but their terms are not.
    The rest is that to its centre. A tight cell scores more, as it is either all the theme's or not at all.
    """
    sizes = np.bincount(cells)
    judged = np.argsort(-sizes, kind="stable")[: np.clip(np.count_nonzero(sizes >= CELL_ROWS), 1, MOST_CELLS)]
    saliences = salience(present, cells, len(sizes))[judged]
    ranked = np.argsort(-saliences, axis=1, kind="stable")[:, :CELL_TERMS]
    words, places = np.unique(ranked, return_inverse=True)
    vectors = embed_units([featurizer.vocabulary.words[word].replace(JOINER, " ") for word in words], featurizer)
    is_used = np.take_along_axis(saliences, ranked, axis=1)[..., None] > 0
    by_terms, means = (
        unit_rows((vectors[places] * is_used).sum(axis=1)),
        cluster_means(features, cells, len(sizes))[judged],
    )
    fits = np.zeros((len(sizes), len(meanings.wholes)))
    fits[judged] = (
        meanings.likeness((2 * by_terms + unit_rows(means)) / 3) + TIGHT * np.linalg.norm(means, axis=1)[:, None]
    )
    return fits, vectors


def _by_meaning(
    nearest: Int[np.ndarray, " rows"],
    features: np.ndarray,
    around: np.ndarray,
    clusters: Int[np.ndarray, " rows"],
    meanings: Meanings,
    present: sparse.csr_array,
    featurizer: Featurizer,
) -> Int[np.ndarray, " rows"]:
    """Each row's theme, or `NONE`. `around` is the mean of each row's neighbours."""
    pairs, cells = np.unique(np.column_stack([nearest, clusters]), axis=0, return_inverse=True)
    fits, terms = _cell_fits(cells, meanings, features, present, featurizer)
    themes, own_fits = pairs[:, 0], fits[np.arange(len(fits)), pairs[:, 0]]
    best = np.zeros(fits.shape[1])
    np.maximum.at(best, themes, own_fits)
    is_kept = (best[themes] >= DESCRIBED) & (own_fits >= np.maximum(ALSO_DESCRIBED, best[themes] - WELL_BELOW))
    # Self-training gives even a theme that nobody raises some texts, and those may be plainly another's.
    is_taken = fits.max(axis=1) >= np.maximum(best[fits.argmax(axis=1)] - WELL_BELOW, own_fits + PLAINLY).clip(
        DESCRIBED
    )
    labels = np.select([is_kept, is_taken], [themes, fits.argmax(axis=1)], NONE)[cells]

    # A rare theme fills no cell, so its texts must each be plainly about it.
    lone = unit_rows(features + around)
    cosines, best_term = meanings.likeness(lone), (lone @ terms.T).max(axis=1)
    is_sure = cosines.max(axis=1) >= np.maximum(SURE, AS_GOOD * best_term)
    return np.where(is_sure & (labels == NONE), cosines.argmax(axis=1), labels)


def _by_words(cosines: np.ndarray, clusters: Int[np.ndarray, " rows"], has_cue: np.ndarray) -> Int[np.ndarray, " rows"]:
    """The rows that have a theme's words, and the rest of any cluster in which many do."""
    said = cluster_means(has_cue.astype(np.float32), clusters, clusters.max() + 1)
    of_cluster = np.where(said.max(axis=1) >= SAID, said.argmax(axis=1), NONE)[clusters]
    return np.where(has_cue.any(axis=1), (cosines + 2 * has_cue).argmax(axis=1), of_cluster)


def _with_rivals(labels: Int[np.ndarray, " rows"], clusters: Int[np.ndarray, " rows"], themes: int) -> np.ndarray:
    """A row with no theme is labelled by its cluster, after the themes. The scraps of clusters are one class."""
    left, sizes = np.bincount(clusters, labels == NONE), np.bincount(clusters)
    rival_of = np.where(left >= np.maximum(FEWEST, LEFT * sizes), np.arange(len(sizes)), len(sizes))
    return np.where(labels == NONE, themes + rival_of[clusters], labels)


def _leanings(features: Features, nearest: Int[np.ndarray, " rows"], meanings: np.ndarray, has_names: bool) -> Linear:
    """A theme with too few rows for a discriminant is a poor second, unless a text is very near its name."""
    directions, biases = discriminants(features, nearest, len(meanings))
    is_small = (biases == NEVER) & has_names
    directions[is_small], biases[is_small] = meanings[is_small], -1
    return Linear(directions, biases)


def match_themes(themes: list[Theme], documents: Documents, featurizer: Featurizer) -> Themes:
    """Learn which texts raise each theme.

    Args:
        themes: The codebook.
        documents: The corpus.
        featurizer: The fit's.

    Returns:
        The rules. A theme that no text raises has one too, for later texts.
    """
    rows = np.sort(np.random.default_rng(0).permutation(np.flatnonzero(documents.trained))[:SAMPLE])
    inputs = documents.counts[rows] if documents.embeddings is None else documents.embeddings[rows]
    middle = np.zeros(inputs.shape[1], np.float32) if documents.embeddings is None else inputs.mean(axis=0)
    features, cues = centred_features(documents, rows, middle), [theme_cues(theme, featurizer) for theme in themes]
    has_cue: Bool[np.ndarray, "rows themes"] = find_cues(
        cues, documents.tokens.take(rows), featurizer.vocabulary.languages
    )
    neighbourhood, clusters = natural_clusters(inputs, featurizer.settings.seed)

    if featurizer.encoder:
        embedded, present = embed_themes(themes, featurizer), documents.counts[rows].sign()
        meanings = embedded.wholes
        around, pulls = neighbourhood.mean(features), np.array([PULL * (1 + len(theme.examples)) for theme in themes])
        nearest = _nearest_themes(unit_rows(OWN_SHARE * features + unit_rows(around)), features, meanings, pulls)
        labels = _by_meaning(nearest, features, around, clusters, embedded, present, featurizer)
        has_only_cue = (labels == NONE) & has_cue.any(axis=1)
        labels[has_only_cue] = _by_words(features @ meanings.T, clusters, has_cue)[has_only_cue]
        exemplified = {fold(example): place for place, theme in enumerate(themes) for example in theme.examples}
        labels = np.array(
            [exemplified.get(fold(documents.texts[row]), own) for row, own in zip(rows, labels, strict=True)]
        )
        by_name = name_rules(features, labels, meanings)
    else:
        meanings = place_by_cues(features, has_cue)
        cosines = features @ meanings.T - 2 * ~has_cue.any(axis=0)
        labels, nearest = _by_words(cosines, clusters, has_cue), cosines.argmax(axis=1)
        by_name = Linear(np.zeros_like(meanings), np.full(len(themes), NEVER))
    with cores.serial_blas():
        classes = discriminants(features, _with_rivals(labels, clusters, len(themes)), len(themes) + clusters.max() + 2)
        leanings = _leanings(features, np.where(labels == NONE, nearest, labels), meanings, bool(featurizer.encoder))
    names, descriptions = [theme.name for theme in themes], [theme.description for theme in themes]
    return Themes(names, descriptions, cues, middle, classes, by_name, leanings)
