"""Choose each topic's words from its own documents, with W_D as the penalty.

The decoder's batch norm gives every word the same variance, so beta alone says little about how common a word
is in a topic, and its ranking is noisy. Counting the topic's documents is steadier.
"""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int
from scipy import sparse

from jaxtopics import devices, ntm
from jaxtopics.ntm import Npmi
from jaxtopics.training.clusters import membership

SHOWN = 10
MIN_PENALTY, MAX_PENALTY = 6.0, 30.0  # on W_D, against log-salience
AMPLE_WORDS = 8000  # for each topic
FLATNESS = 0.15  # scales the scores that W_D sees, so that all the shown words count nearly alike
ROUNDS = 5
MIN_CURT, SUPPORT = 10, 0.2  # documents; and a share of the uses of a curt topic's commonest answer


def _uses(
    present: sparse.csr_array, labels: Int[np.ndarray, " documents"], topics: int
) -> Float[np.ndarray, "topics words"]:
    """How many of each topic's documents have each word. Making a sparse matrix dense sums what shares a place."""
    rows = np.repeat(labels, np.diff(present.indptr))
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
    uses = _uses(present, labels, topics)
    within = uses / uses.sum(axis=1, keepdims=True).clip(1)
    return within * np.log1p(within * uses.sum() / uses.sum(axis=0).clip(1))


def unsupported(
    present: sparse.csr_array, labels: Int[np.ndarray, " documents"], topics: int
) -> Bool[np.ndarray, "topics words"]:
    """In a topic of answers such as "None" or "good", the words that only its few stray documents use."""
    members, terms = membership(labels, topics), np.diff(present.indptr)
    sizes = members.sum(axis=1)
    curt = (sizes >= MIN_CURT) & (2 * (members @ (terms <= 1)) > sizes)
    uses = (members[curt] @ present).toarray()
    found = np.zeros((topics, present.shape[1]), bool)
    found[curt] = uses < SUPPORT * np.maximum(uses.max(axis=1, initial=0), members[curt] @ (terms == 0))[:, None]
    return found


def penalty(counts: sparse.csr_array, topics: int) -> float:
    """How far W_D may overrule salience. In a small corpus, NPMI mostly repeats a few documents' wording."""
    return float(np.clip(MAX_PENALTY * counts.nnz / topics / AMPLE_WORDS, MIN_PENALTY, MAX_PENALTY))


@partial(jax.jit, compiler_options=devices.REPEATABLE)
def refine_words(
    scores: Float[Array, "topics words"], npmi: Npmi, lambda_d: float, penalty: float
) -> Float[Array, "topics words"]:
    """Settle on `scores - penalty * W_D`, where W_D follows the words that this itself puts on top.

    The words that end on top are then put in the order of `scores`, so that the most telling comes first.
    """

    def settle(round: int, current: Array) -> Array:
        target = scores - penalty * ntm.diversity_weight(FLATNESS * current, npmi, lambda_d, SHOWN)
        return jnp.where(round == 0, target, (current + target) / 2)

    settled = jax.lax.fori_loop(0, ROUNDS, settle, scores)
    bar = jax.lax.top_k(settled, min(SHOWN, scores.shape[1]))[0].min(axis=1, keepdims=True)
    return jnp.where(settled >= bar, scores, settled - bar + scores.min())
