"""The documents that show a topic best: central, varied, and long enough to mean something."""

from typing import NamedTuple

import numpy as np
import regex
from jaxtyping import Float
from scipy import sparse

from jaxtopics.features.documents import Documents
from jaxtopics.topics.assignment import Assignment, Inferred
from jaxtopics.topics.merging import RANK_OFFSET
from jaxtopics.topics.topics import Topics

TOP_WORDS = 20  # that a typical document is rich in: twice those shown, since most texts have only a few
NO_HITS = 0.1  # added to the hits, so that weight still ranks the documents that have none
SHORT = 10  # terms added to each length, so that a text of one word does not win
FULL_SENTENCE = 8  # words. A text with fewer counts for less
POOL, VARIED = 100, 20  # the most typical texts, and how many are picked from them for their variety
REPETITION = 0.8  # of its merit, that a text loses if an earlier example has all its terms, or it has all of one's

_PUNCTUATION = regex.compile(r"[\p{P}\s]+")


class Example(NamedTuple):
    """A typical document of a topic."""

    topic: int  # its number
    row: int
    weight: float
    text: str


def _varied(merit: Float[np.ndarray, " pool"], present: sparse.csr_array) -> list[int]:
    """Maximal marginal relevance: each next text is the best, less what it shares with one that is already chosen."""
    shared = (present @ present.T).toarray()
    sizes = shared.diagonal().clip(1)
    overlap = shared / np.minimum.outer(sizes, sizes)
    repeated = np.zeros(len(merit))
    chosen: list[int] = []
    for _ in range(min(VARIED, len(merit))):
        worth = merit * (1 - REPETITION * repeated)
        worth[chosen] = -np.inf
        chosen.append(int(worth.argmax()))
        repeated = np.maximum(repeated, overlap[chosen[-1]])
    return [*chosen, *(place for place in range(len(merit)) if place not in chosen)]


def _typical_rows(
    documents: Documents,
    rows: np.ndarray,
    weights: Float[np.ndarray, " rows"],
    word_scores: Float[np.ndarray, " words"],
    number: int,
) -> list[int]:
    """Those of `rows` with the most weight, and the most of the words for their length. Copies count once."""
    counts, lengths = documents.counts[rows], np.diff(documents.tokens.pointers)[rows]
    hits = counts[:, np.argsort(-word_scores, kind="stable")[:TOP_WORDS]].sign().sum(axis=1)
    fullness = (lengths / FULL_SENTENCE).clip(max=1)
    merit = weights * fullness * (NO_HITS + hits) / np.sqrt(np.diff(counts.indptr) + SHORT)
    distinct: dict[str, int] = {}
    for place in np.argsort(-merit, kind="stable"):
        if len(distinct) >= max(number, POOL):
            break
        distinct.setdefault(
            _PUNCTUATION.sub("", documents.texts[rows[place]].casefold()) or documents.texts[rows[place]], place
        )
    pool, rest = np.split(np.array(list(distinct.values()), int), [POOL])
    return rows[np.concatenate([pool[_varied(merit[pool], counts[pool].sign())], rest])[:number]].tolist()


def find_examples(topics: Topics, inferred: Inferred, assignment: Assignment, number: int) -> list[list[Example]]:
    """Find every topic's typical documents. A merged topic's parts take turns, in proportion to their sizes.

    Args:
        topics: The model's.
        inferred: Any texts.
        assignment: Theirs.
        number: The most for each topic.

    Returns:
        A list for each topic, the most typical first. If the texts were split, each quotes one passage of its row.
    """
    documents, assignment, examples = inferred.documents, assignment.of_passages or assignment, []
    input_rows = inferred.passages.rows if inferred.passages else np.arange(len(documents.texts))
    for column, (topic_number, topic) in enumerate(topics.by_number.items()):
        weights, ranked = assignment.weights[:, column], []
        for base in topic.bases:
            members = np.flatnonzero(assignment.bases == base)
            rows = _typical_rows(documents, members, weights[members], topics.bases[base].word_scores, number)
            ranked += [(-len(members) / (rank + RANK_OFFSET), row) for rank, row in enumerate(rows)]
        chosen = [row for _, row in sorted(ranked)[:number]]
        examples.append(
            [Example(topic_number, int(input_rows[row]), weights[row], documents.texts[row]) for row in chosen]
        )
    return examples
