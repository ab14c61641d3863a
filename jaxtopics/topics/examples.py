"""The documents that show a topic best: central, varied, and long enough to mean something."""

from typing import NamedTuple

import numpy as np
import regex
from jaxtyping import Float, Int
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
    document: int  # its place among the documents: the row, or the passage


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


def typicality(
    topics: Topics, documents: Documents, assignment: Assignment, rows: Int[np.ndarray, " rows"]
) -> Float[np.ndarray, " rows"]:
    """Score documents by their weight, and by how many of their base topic's words they have for their length.

    Args:
        topics: The model's.
        documents: Any texts.
        assignment: Of those documents.
        rows: [rows]. Some that are assigned.

    Returns:
        [rows]. The higher, the better a text shows its topic.
    """
    is_top = np.zeros((len(topics.bases), documents.counts.shape[1]), bool)
    for base, topic in enumerate(topics.bases):
        is_top[base, np.argsort(-topic.word_scores, kind="stable")[:TOP_WORDS]] = True
    counts, lengths = documents.counts[rows], np.diff(documents.tokens.pointers)[rows]
    places, words = counts.tocoo().coords
    hits = np.bincount(places, is_top[assignment.bases[rows][places], words], len(rows))
    weights, fullness = assignment.weights[rows, assignment.main[rows]], (lengths / FULL_SENTENCE).clip(max=1)
    return weights * fullness * (NO_HITS + hits) / np.sqrt(np.diff(counts.indptr) + SHORT)


def _typical_rows(documents: Documents, rows: np.ndarray, merit: Float[np.ndarray, " rows"], number: int) -> list[int]:
    """The best of `rows`, and unlike one another. Copies count once."""
    distinct: dict[str, int] = {}
    for place in np.argsort(-merit, kind="stable"):
        if len(distinct) >= max(number, POOL):
            break
        distinct.setdefault(
            _PUNCTUATION.sub("", documents.texts[rows[place]].casefold()) or documents.texts[rows[place]], place
        )
    pool, rest = np.split(np.array(list(distinct.values()), int), [POOL])
    return rows[
        np.concatenate([pool[_varied(merit[pool], documents.counts[rows[pool]].sign())], rest])[:number]
    ].tolist()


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
    assigned = np.flatnonzero(assignment.main >= 0)
    merits, bases = typicality(topics, documents, assignment, assigned), assignment.bases[assigned]
    for column, (topic_number, topic) in enumerate(topics.by_number.items()):
        weights, ranked = assignment.weights[:, column], []
        for base in topic.bases:
            members = assigned[bases == base]
            rows = _typical_rows(documents, members, merits[bases == base], number)
            ranked += [(-len(members) / (rank + RANK_OFFSET), row) for rank, row in enumerate(rows)]
        chosen = [row for _, row in sorted(ranked)[:number]]
        examples.append(
            [Example(topic_number, int(input_rows[row]), weights[row], documents.texts[row], row) for row in chosen]
        )
    return examples
