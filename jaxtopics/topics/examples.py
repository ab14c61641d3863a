"""The documents that show a topic best."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from jaxtopics.features.documents import Documents
from jaxtopics.topics.assignment import Assignment
from jaxtopics.topics.merging import RANK_OFFSET
from jaxtopics.topics.topics import Topics

TOP_WORDS = 20  # that a typical document is rich in: twice those shown, since most texts have only a few
NO_HITS = 0.1  # added to the hits, so that weight still ranks the documents that have none
SHORT = 10  # terms added to each length, so that a text of one word does not win


class Example(NamedTuple):
    """A typical document of a topic."""

    topic: int  # its number
    row: int
    weight: float
    text: str


def _typical_rows(
    documents: Documents,
    rows: np.ndarray,
    weights: Float[np.ndarray, " rows"],
    word_scores: Float[np.ndarray, " words"],
    number: int,
) -> list[int]:
    """Those of `rows` with the most weight, and the most of the words for their length. Copies count once."""
    counts = documents.counts[rows]
    hits = counts[:, np.argsort(-word_scores, kind="stable")[:TOP_WORDS]].sign().sum(axis=1)
    merit = weights * (NO_HITS + hits) / np.sqrt(np.diff(counts.indptr) + SHORT)
    distinct: dict[str, int] = {}
    for row in rows[np.argsort(-merit, kind="stable")]:
        if len(distinct) >= number:
            break
        distinct.setdefault(documents.texts[row], int(row))
    return list(distinct.values())


def find_examples(topics: Topics, documents: Documents, assignment: Assignment, number: int) -> list[list[Example]]:
    """Find every topic's typical documents. A merged topic's parts take turns, in proportion to their sizes.

    Args:
        topics: The model's.
        documents: Any texts.
        assignment: Theirs.
        number: The most for each topic.

    Returns:
        A list for each topic, the most typical first.
    """
    examples = []
    for column, (topic_number, topic) in enumerate(topics.by_number.items()):
        weights, ranked = assignment.weights[:, column], []
        for base in topic.bases:
            members = np.flatnonzero(assignment.bases == base)
            rows = _typical_rows(documents, members, weights[members], topics.bases[base].word_scores, number)
            ranked += [(-len(members) / (rank + RANK_OFFSET), row) for rank, row in enumerate(rows)]
        chosen = [row for _, row in sorted(ranked)[:number]]
        examples.append([Example(topic_number, row, weights[row], documents.texts[row]) for row in chosen])
    return examples
