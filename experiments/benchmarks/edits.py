"""How good are a split and a reduction? Each is scored on a corpus with labels.

python -m experiments.edits --data_dir=DATA
"""

import copy
from functools import partial

import numpy as np
from absl import flags

from experiments import datasets, launch
from jaxtopics import TopicModel, metrics
from jaxtopics.features.documents import unit_rows
from jaxtopics.topics.bisection import find_positions, fit_split, two_means

DATASETS = flags.DEFINE_list("datasets", ["20ng", "stackoverflow", "googlenews"], "The corpora.")
FINER = 2  # times as many topics as labels, in the fit that is reduced
PAIRS = 20  # at most, of each kind
HEADER = ["Merged, then split", "Blind split, any two", "Blind split, nearest two", "NMI, reduced", "NMI, fitted"]


def _apart(truth: np.ndarray, found: np.ndarray) -> float:
    """The share of documents on the right side, whichever side is called which."""
    agreement = float(np.mean((truth == truth[0]) == (found == found[0])))
    return max(agreement, 1 - agreement)


def _blind_split(features: np.ndarray, topics: np.ndarray, pair: tuple[int, int]) -> float:
    """Split two topics' documents as if a fit had made them one topic, with no seam to follow."""
    rows = np.flatnonzero(np.isin(topics, pair))
    sides = two_means(find_positions(features[rows]), np.random.default_rng(0))
    return _apart(topics[rows], fit_split(0, features[rows], sides).log_odds(features[rows]) > 0)


def _scores(dataset: str) -> list[float]:
    every = 50 if launch.QUICK.value else 1
    texts, labels = (datasets.corpus_lines(dataset, name)[::every] for name in ("prepared.txt", "labels.txt"))
    embeddings, size = datasets.minilm(dataset)[::every], 4 if launch.QUICK.value else len(set(labels))
    models = (TopicModel(topics, pretokenized=True, epochs=launch.epochs()) for topics in (size, FINER * size))
    model, finer = (unfitted.fit(texts, embeddings=embeddings) for unfitted in models)
    topics, reduced = (each.assign()["nearest_topic"].to_numpy(int) for each in (model, finer.reduce(size)))

    features, random = unit_rows(embeddings - embeddings.mean(axis=0)), np.random.default_rng(0)
    used = np.flatnonzero(np.bincount(topics) >= 10)
    centres = unit_rows(np.array([features[topics == topic].mean(axis=0) for topic in used]))
    nearest = used[(centres @ centres.T - 2 * np.eye(len(used))).argmax(axis=1)]
    chosen = random.permutation(len(used))[:PAIRS]
    near_pairs = list(zip(used[chosen], nearest[chosen], strict=True))
    any_pairs = list(zip(used[chosen], np.roll(used[chosen], 1), strict=True))

    def merged_then_split(pair: tuple[int, int]) -> float:
        edited = copy.copy(model).merge(pair).split(min(pair), texts, embeddings=embeddings)
        rows = np.isin(topics, pair)
        return _apart(topics[rows], edited.assign(texts, embeddings=embeddings)["nearest_topic"].to_numpy(int)[rows])

    blind = partial(_blind_split, features, topics)
    splits = [map(merged_then_split, near_pairs), map(blind, any_pairs), map(blind, near_pairs)]
    return [
        *(float(np.mean(list(shares))) for shares in splits),
        metrics.nmi(labels, reduced),
        metrics.nmi(labels, topics),
    ]


def main() -> None:
    """Score each corpus, and print the table."""
    results = {name: launch.cell({"edits": name}, partial(_scores, name)) for name in DATASETS.value}
    rows = [[name, *(f"{score:.3f}" for score in scores)] for name, scores in results.items()]
    launch.publish("edits", ["Dataset", *HEADER], rows, results)


if __name__ == "__main__":
    launch.run(main)
