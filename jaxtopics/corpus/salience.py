"""How much a word says about a group of documents."""

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse


def count_uses(
    present: sparse.csr_array, labels: Int[np.ndarray, " documents"], topics: int
) -> Float[np.ndarray, "topics words"]:
    """Count each topic's documents that have each word.

    Args:
        present: [documents, words]. `counts.sign()`, so that a document counts a word once.
        labels: [documents]. Each one's topic.
        topics: How many there are.

    Returns:
        [topics, words].
    """
    rows = np.repeat(labels, np.diff(present.indptr))  # making the matrix dense sums the entries that share a place
    return sparse.coo_array((present.data, (rows, present.indices)), (topics, present.shape[1])).toarray()


def salience(
    present: sparse.csr_array, labels: Int[np.ndarray, " documents"], topics: int
) -> Float[np.ndarray, "topics words"]:
    """p log(1 + p / q), for a word's share p of a topic and q of the corpus.

    Args:
        present: [documents, words]. `counts.sign()`, so that a document counts a word once.
        labels: [documents]. Each one's topic.
        topics: How many there are.

    Returns:
        [topics, words]. 0 for a word that none of a topic's documents has.
    """
    uses = count_uses(present, labels, topics)
    within = uses / uses.sum(axis=1, keepdims=True).clip(1)
    return within * np.log1p(within * uses.sum() / uses.sum(axis=0).clip(1))
