"""The product-of-experts decoder: softmax(batchnorm(theta @ beta)), with no learned scale or shift."""

from functools import reduce

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from jaxtopics.ntm.data import SparseCounts
from jaxtopics.ntm.encoder import EPSILON

BLOCK = 2**21  # logits at once: far above this, XLA asks the system for fresh memory at every step on a CPU
MAX_BLOCKS = 20  # each adds to the time that compiling takes


@jax.custom_jvp
def _mix(
    theta: Float[Array, "documents topics"], beta: Float[Array, "topics words"]
) -> Float[Array, "documents words"]:
    return theta @ beta


@_mix.defjvp
def _mix_derivative(operands: tuple[Array, Array], tangents: tuple[Array, Array]) -> tuple[Array, Array]:
    """The usual one, with the topics padded to whole vector registers: that speeds theta's gradient by a third."""
    (theta, beta), padding = operands, ((0, 0), (0, -len(operands[1]) % 16))
    return theta @ beta, theta @ tangents[1] + jnp.pad(tangents[0], padding) @ jnp.pad(beta.T, padding).T


def _batch_norm(
    beta: Float[Array, "topics words"], theta: Float[Array, "documents topics"]
) -> tuple[Float[Array, "documents words"], Float[Array, " words"]]:
    """The two factors of batchnorm(theta @ beta). Centring theta centres the product, at a fraction of the cost."""
    centred = _mix(theta - theta.mean(axis=0, keepdims=True), beta)
    return centred, jax.lax.rsqrt(jnp.mean(centred * centred, axis=0) + EPSILON)


def decode(
    beta: Float[Array, "topics words"], theta: Float[Array, "documents topics"]
) -> Float[Array, "documents words"]:
    """Each document's log-probability for each word, normalised by this batch's statistics."""
    if theta.ndim != 2:
        raise ValueError("theta must be [documents, topics]: batch norm needs the whole batch.")
    centred, scale = _batch_norm(beta, theta)
    return jax.nn.log_softmax(centred * scale[None])


def log_likelihood(
    beta: Float[Array, "topics words"], theta: Float[Array, "documents topics"], counts: SparseCounts
) -> Float[Array, ""]:
    """`sum(counts * decode(beta, theta))`, reading only the words that occur, and a block of words at a time."""
    width = max(BLOCK // len(theta), -(-beta.shape[1] // MAX_BLOCKS))
    seen, totals = [], []
    for first in range(0, beta.shape[1], width):
        centred, scale = _batch_norm(beta[:, first : first + width], theta)
        columns = (counts.columns - first).clip(0, len(scale) - 1)
        values = jnp.where(columns == counts.columns - first, counts.values, 0)
        seen.append(jnp.vdot(values, centred[counts.rows, columns] * scale[columns]))
        logits = centred * scale[None]
        # Standardised logits are at most sqrt(documents), so in a batch of usual size exp needs no shift.
        totals.append(jnp.log(jnp.exp(logits).sum(axis=1)) if len(theta) <= 4096 else jax.nn.logsumexp(logits, axis=1))
    return reduce(jnp.add, seen) - jnp.vdot(counts.lengths(), reduce(jnp.logaddexp, totals))
