"""Choose the number of topics from coherence, diversity and stability."""

from itertools import combinations

import numpy as np
from jaxtyping import Int
from scipy import sparse

from jaxtopics import cores
from jaxtopics.corpus.salience import salience
from jaxtopics.corpus.vocabulary import SHOWN
from jaxtopics.ensemble import word_stability
from jaxtopics.metrics import Cooccurrence, topic_uniqueness
from jaxtopics.metrics.cooccurrence import npmi
from jaxtopics.training.clusters import Clustering, Positions

SAMPLE = 10_000  # documents: 50 for each of the most topics, at a cost that does not grow with the corpus
MOST, DOCUMENTS_PER_TOPIC = 200, 20  # a reader takes in no more topics, and fewer documents give no steady words
RUNS = 4  # clusterings of each size, whose six pairs give its stability
NEAR_BEST = 0.94  # the fewest topics that score this share of the best are chosen
DETAIL = 0.15  # the power of K in the score: of two equally good answers, the finer says more


def _coherence(words: Int[np.ndarray, "topics shown"], cooccurrence: Cooccurrence, alone: np.ndarray) -> float:
    """Mean NPMI with negative pairs counted as 0: in a small corpus most pairs never meet, by chance alone."""
    first, second = (words[:, side].ravel() for side in np.triu_indices(words.shape[1], 1))
    joint = cooccurrence.counts[first, second] / cooccurrence.windows
    return float(npmi(joint, alone[first], alone[second]).clip(0).mean())


def choose_number(
    positions: Positions, counts: sparse.csr_array, cooccurrence: Cooccurrence, distinct: int, seed: int
) -> tuple[int, list[dict[str, float]]]:
    """Score candidate numbers on the clusters that would anchor their topics.

    Args:
        positions: [documents, dimensions]. From a `Neighbourhood`.
        counts: [documents, words].
        cooccurrence: Of the words.
        distinct: How many different texts there are, which bounds the candidates.
        seed: For the samples and the clusterings.

    Returns:
        The number, and the curve: each candidate's `num_topics`, `coherence`, `diversity`, `stability` and `score`.
    """
    sample = np.random.default_rng(seed).permutation(len(positions))[:SAMPLE]
    positions, present = positions[sample], counts[sample].sign()
    most = int(np.clip(min(distinct // DOCUMENTS_PER_TOPIC, counts.shape[1] // 3), 2, MOST))
    trees = cores.in_threads(lambda run: Clustering(positions, seed + run, most), range(RUNS))
    shown, alone = min(SHOWN, counts.shape[1]), cooccurrence.alone()

    def measure(topics: int) -> dict[str, float]:
        scores = (salience(present, tree.labels(topics, rounds=3), topics) for tree in trees)
        runs = [np.argpartition(-run, shown - 1, axis=1)[:, :shown] for run in scores]
        point = {
            "coherence": float(np.mean([_coherence(words, cooccurrence, alone) for words in runs])),
            "diversity": float(np.mean([topic_uniqueness(words.tolist()) for words in runs])),
            "stability": float(np.mean([word_stability(*pair) for pair in combinations(runs, 2)])),
        }
        return {"num_topics": topics, **point, "score": float(np.prod([*point.values()])) * topics**DETAIL}

    grid = np.unique(np.geomspace(2, most, 1 + int(np.log(most / 2) / np.log(1.15)) + 1).round()).astype(int)
    with cores.serial_blas():
        curve = cores.in_threads(measure, grid.tolist())
    enough = NEAR_BEST * max(point["score"] for point in curve)
    return next(int(point["num_topics"]) for point in curve if point["score"] >= enough), curve
