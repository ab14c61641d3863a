"""Choose each topic's words from its own documents, with W_D as the penalty.

The decoder's batch norm gives every word the same variance, so beta alone says little about how common a word
is in a topic, and its ranking is noisy. Counting the topic's documents is steadier.
"""

from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int
from scipy import sparse

from jaxtopics import devices, ntm
from jaxtopics.corpus.salience import count_uses, salience
from jaxtopics.corpus.vocabulary import NEVER_SHOWN, SHOWN
from jaxtopics.ntm import Npmi

UNUSED = -30.0  # the log-salience of a word that none of a topic's documents has: below any that one has
MIN_PENALTY, MAX_PENALTY = 6.0, 30.0  # on W_D, against log-salience
AMPLE_WORDS = 8000  # for each topic, from which NPMI is steady enough for the full penalty
FLATNESS = 0.15  # scales the scores that W_D sees, so that all the shown words count nearly alike
ROUNDS = 5  # each halves what is left of the gap to the target
MIN_SHORT_ANSWERS = 10  # documents in a topic, for "most have one word" to be no accident
SUPPORT = 0.2  # in such a topic, a word needs this share of the uses of the commonest answer

Scores = Float[np.ndarray, "topics words"]


def _unsupported(
    present: sparse.csr_array, labels: Int[np.ndarray, " documents"], topics: int
) -> Bool[np.ndarray, "topics words"]:
    """In a topic of answers such as "None" or "good", the words that only its few stray documents use."""
    terms = np.diff(present.indptr)
    sizes, short, empty = (np.bincount(labels, kind, topics) for kind in (None, terms <= 1, terms == 0))
    of_short_answers = (sizes >= MIN_SHORT_ANSWERS) & (2 * short > sizes)
    if not of_short_answers.any():
        return np.zeros((topics, present.shape[1]), bool)
    uses = count_uses(present, labels, topics)
    commonest_answer = np.maximum(uses.max(axis=1), empty)
    return of_short_answers[:, None] & (uses < SUPPORT * commonest_answer[:, None])


def score_words(
    present: sparse.csr_array,
    labels: Int[np.ndarray, " documents"],
    topics: int,
    refine: Callable[[Scores], Scores],
    tie_break: Scores | float = 0.0,
) -> Scores:
    """Score words by their log-salience in each topic's documents.

    Args:
        present: [documents, words]. `counts.sign()`.
        labels: [documents]. Each one's topic.
        topics: How many there are.
        refine: Applies the penalty, as `refine_words` does. A topic of one-word answers is left without it.
        tie_break: [topics, words]. Orders the words of a topic whose documents have none.

    Returns:
        [topics, words]. The higher, the better; `NEVER_SHOWN` for a word that none of the topic's documents has,
        and for a stray one among one-word answers.
    """
    saliences = salience(present, labels, topics)
    scores = np.where(saliences > 0, np.log(saliences.clip(1e-30)), UNUSED + tie_break).astype(np.float32)
    hidden = _unsupported(present, labels, topics)
    scores = np.where(hidden.any(axis=1, keepdims=True), scores, refine(scores))
    hidden |= (saliences == 0) & saliences.any(axis=1, keepdims=True)
    return np.where(hidden, np.float32(NEVER_SHOWN), scores)


def penalty(present: sparse.csr_array, topics: int) -> float:
    """How far W_D may overrule salience. In a small corpus, NPMI mostly repeats a few documents' wording.

    Args:
        present: [documents, words]. The corpus.
        topics: How many share it.

    Returns:
        The `penalty` of `refine_words`.
    """
    return float(np.clip(MAX_PENALTY * present.nnz / topics / AMPLE_WORDS, MIN_PENALTY, MAX_PENALTY))


@partial(jax.jit, compiler_options=devices.REPEATABLE)
def refine_words(
    scores: Float[Array, "topics words"], npmi: Npmi, lambda_d: float, penalty: float
) -> Float[Array, "topics words"]:
    """Settle on `scores - penalty * W_D`, where W_D follows the words that this itself puts on top.

    Args:
        scores: [topics, words]. Log-salience.
        npmi: [words, words]. N.
        lambda_d: W_D's balance.
        penalty: W_D's weight.

    Returns:
        [topics, words]. The words that end on top keep their `scores`, so that the most telling comes first. The
        others are below them all.
    """

    def settle(round: int, current: Array) -> Array:
        target = scores - penalty * ntm.diversity_weight(FLATNESS * current, npmi, lambda_d, SHOWN)
        return jnp.where(round == 0, target, (current + target) / 2)

    settled = jax.lax.fori_loop(0, ROUNDS, settle, scores)
    bar = jax.lax.top_k(settled, min(SHOWN, scores.shape[1]))[0].min(axis=1, keepdims=True)
    return jnp.where(settled >= bar, scores, settled - bar + scores.min())
