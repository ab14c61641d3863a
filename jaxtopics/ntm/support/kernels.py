"""Ordinary operations, written so that XLA runs them fast."""

import math

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from jaxtopics import devices

BLOCK = 2**21  # logits at once: far above this, XLA asks the system for fresh memory at every step on a CPU
MAX_BLOCKS = 20  # each adds to the time that compiling takes
REGISTER = 16  # float32 values in a CPU's widest vector
UNSHIFTED_DOCUMENTS = 4096  # exp(sqrt(4096)) is 6e27, far inside float32


@jax.custom_jvp
def softplus(x: Float[Array, "*shape"]) -> Float[Array, "*shape"]:
    """Several times faster on a CPU than `jax.nn.softplus`, whose log1p has precision that we do not need.

    Args:
        x: Any shape.

    Returns:
        log(1 + exp(x)).
    """
    return jnp.maximum(x, 0) + jnp.log(1 + jnp.exp(-jnp.abs(x)))


softplus.defjvps(lambda tangent, _, x: tangent * jax.nn.sigmoid(x))


@jax.custom_jvp
def mix_topics(
    theta: Float[Array, "documents topics"], beta: Float[Array, "topics words"]
) -> Float[Array, "documents words"]:
    """A plain product, whose gradient in theta is a third faster on a CPU.

    Args:
        theta: [documents, topics].
        beta: [topics, words].

    Returns:
        [documents, words]. `theta @ beta`.
    """
    return theta @ beta


@mix_topics.defjvp
def _padded_derivative(operands: tuple[Array, Array], tangents: tuple[Array, Array]) -> tuple[Array, Array]:
    """The product rule, with the topics padded to whole vector registers on a CPU. A GPU would only copy them."""
    (theta, beta), (theta_tangent, beta_tangent) = operands, tangents
    padding = ((0, 0), (0, -len(beta) % REGISTER if devices.on_cpu() else 0))
    return theta @ beta, theta @ beta_tangent + jnp.pad(theta_tangent, padding) @ jnp.pad(beta.T, padding).T


def word_blocks(documents: int, words: int) -> list[slice]:
    """Cut a vocabulary so that a batch's logits for one block stay small.

    Args:
        documents: The size of a batch.
        words: The size of the vocabulary.

    Returns:
        Slices that cover the vocabulary in order: one, unless it is large.
    """
    width = max(BLOCK // documents, math.ceil(words / MAX_BLOCKS))
    return [slice(first, first + width) for first in range(0, words, width)]


def logsumexp_standardised(logits: Float[Array, "documents words"]) -> Float[Array, " documents"]:
    """`logsumexp` over words, with no pass to find the largest: after batch norm none exceeds sqrt(documents).

    Args:
        logits: [documents, words]. Each column has mean 0 and a variance of at most 1.

    Returns:
        [documents].
    """
    if len(logits) > UNSHIFTED_DOCUMENTS:
        return jax.nn.logsumexp(logits, axis=1)
    return jnp.log(jnp.exp(logits).sum(axis=1))


def top_k(beta: Float[Array, "topics words"], n: int) -> tuple[Float[Array, "topics n"], Int[Array, "topics n"]]:
    """`jax.lax.top_k`, kept apart from later slices of it: XLA would merge them and sort whole rows.

    Args:
        beta: [topics, words].
        n: How many to take of each row; all of them, if it has fewer.

    Returns:
        The largest values and their columns, each [topics, n].
    """
    logits, words = map(jax.lax.optimization_barrier, jax.lax.top_k(beta, min(n, beta.shape[1])))
    return logits, words


def word_mask(words: Int[Array, "topics n"], size: int) -> Int[Array, "topics size"]:
    """Mark each topic's words.

    Args:
        words: [topics, n]. Distinct within a row, which lets a GPU write them all at once.
        size: The size of the vocabulary.

    Returns:
        [topics, size]. 1 at `words`, and 0 elsewhere.
    """
    topics = jnp.arange(len(words))[:, None]
    return jnp.zeros((len(words), size), int).at[topics, words].set(1, unique_indices=True)
