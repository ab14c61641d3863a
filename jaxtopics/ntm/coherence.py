"""The diversity-aware coherence loss.

    W_C = 1 - normalize(softmax(beta * M_c) @ N)                      (Eq. 3)
    W_D = lambda_d * M_d * W_C + (1 - lambda_d) * (not M_d) * W_C     (Eq. 4)
    L_AUX = 1/2 * sum(softmax(beta)^2 * W_D)                          (Eq. 5)

N holds the NPMI of every pair of words. M_c keeps each topic's top n words, and M_d marks those in the top n of
another topic. W_C and W_D are constants to the gradient, which Eq. 7 then gives.
"""

import jax
import jax.numpy as jnp
from jax.typing import ArrayLike
from jaxtyping import Array, Float

from jaxtopics.ntm.config import PAPER, Config
from jaxtopics.ntm.support.kernels import top_k, word_mask
from jaxtopics.ntm.support.npmi import Npmi, mix_rows


def coherence_weight(
    beta: Float[Array, "topics words"], npmi: Npmi, top_n: int = Config.loss_top_n
) -> Float[Array, "topics words"]:
    """W_C, Eq. 3. Words outside the top n are left out of the softmax, as in the authors' program.

    Args:
        beta: [topics, words]. The topics' logits.
        npmi: [words, words]. N, as an array or from `npmi_operand`.
        top_n: How many of each topic's words M_c keeps.

    Returns:
        [topics, words]. From 0, for the word that goes best with a topic's top words, to 1. It has no gradient.
    """
    logits, words = top_k(jax.lax.stop_gradient(beta), top_n)
    mean_npmi = mix_rows(npmi, words, jax.nn.softmax(logits))
    low, high = mean_npmi.min(axis=1, keepdims=True), mean_npmi.max(axis=1, keepdims=True)
    return 1 - (mean_npmi - low) / jnp.maximum(high - low, 1e-12)


def diversity_weight(
    beta: Float[Array, "topics words"],
    npmi: Npmi,
    lambda_d: ArrayLike = PAPER.lambda_d,
    top_n: int = Config.loss_top_n,
) -> Float[Array, "topics words"]:
    """W_D, Eq. 4.

    Args:
        beta: [topics, words]. The topics' logits.
        npmi: [words, words]. N, as an array or from `npmi_operand`.
        lambda_d: Above 0.5, a word costs more if another topic has it too. 0.5 gives W_C / 2.
        top_n: How many of each topic's words M_c and M_d look at.

    Returns:
        [topics, words]. It has no gradient in beta.
    """
    _, words = top_k(jax.lax.stop_gradient(beta), top_n)
    in_top = word_mask(words, beta.shape[1])
    in_another_top = in_top.sum(axis=0, keepdims=True) > in_top  # M_d
    return jnp.where(in_another_top, lambda_d, 1 - lambda_d) * coherence_weight(beta, npmi, top_n)


def auxiliary_loss(beta: Float[Array, "topics words"], weight: Float[Array, "topics words"]) -> Float[Array, ""]:
    """L_AUX, Eq. 5.

    Args:
        beta: [topics, words]. The topics' logits.
        weight: [topics, words]. W_D or W_C.

    Returns:
        A scalar: the sum over topics and words.
    """
    return 0.5 * jnp.sum(jax.nn.softmax(beta) ** 2 * weight)
