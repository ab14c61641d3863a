"""The documents that show a topic best."""

import numpy as np
from jaxtyping import Float
from scipy import sparse

from jaxtopics.metrics import main_topics

TOP_WORDS = 20
KEPT = 20  # for each topic, after fitting


def typical_rows(
    texts: list[str],
    counts: sparse.csr_array,
    weights: Float[np.ndarray, "rows topics"],
    word_scores: Float[np.ndarray, "topics words"],
    number: int,
) -> list[list[int]]:
    """For each topic, its documents with the most weight and the most of its words for their length.

    Copies of a text count once. `counts` and `weights` have a row for each text.
    """
    labels, typical = main_topics(weights), []
    for topic, scores in enumerate(word_scores):
        rows = np.flatnonzero(labels == topic)
        own = counts[rows]
        hits = own[:, np.argsort(-scores, kind="stable")[:TOP_WORDS]].sign().sum(axis=1)
        merit = weights[rows, topic] * (0.1 + hits) / np.sqrt(np.diff(own.indptr) + 10)
        distinct: dict[str, int] = {}
        for row in rows[np.argsort(-merit, kind="stable")]:
            if len(distinct) >= number:
                break
            distinct.setdefault(texts[row], int(row))
        typical.append(list(distinct.values()))
    return typical
