"""The product-of-experts decoder, and the reconstruction term of Eq. 2.

    p(word | theta, beta) = softmax(batchnorm(theta @ beta))

Batch norm standardises each word's logit over the batch, with no learned scale or shift.
"""

from functools import reduce

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from jaxtopics.ntm.encoder import EPSILON
from jaxtopics.ntm.support.counts import Counts, counted_sum, lengths
from jaxtopics.ntm.support.kernels import logsumexp_standardised, mix_topics, word_blocks


def _batch_norm(
    beta: Float[Array, "topics words"], theta: Float[Array, "documents topics"]
) -> tuple[Float[Array, "documents words"], Float[Array, " words"]]:
    """The two factors of batchnorm(theta @ beta). Centring theta centres the product, at a fraction of the cost."""
    centred = mix_topics(theta - theta.mean(axis=0, keepdims=True), beta)
    return centred, jax.lax.rsqrt(jnp.mean(centred * centred, axis=0) + EPSILON)


def decode(
    beta: Float[Array, "topics words"], theta: Float[Array, "documents topics"]
) -> Float[Array, "documents words"]:
    """Each document's distribution over words.

    Args:
        beta: [topics, words]. The topics' logits.
        theta: [documents, topics]. A whole batch's topic weights, since batch norm runs over them.

    Returns:
        [documents, words]. Log-probabilities.
    """
    if theta.ndim != 2:
        raise ValueError("theta must be [documents, topics]: batch norm needs the whole batch.")
    centred, scale = _batch_norm(beta, theta)
    return jax.nn.log_softmax(centred * scale[None])


def log_likelihood(
    beta: Float[Array, "topics words"], theta: Float[Array, "documents topics"], counts: Counts
) -> Float[Array, ""]:
    """`sum(counts * decode(beta, theta))`, worked out as sum(counts * logits) - sum(lengths * logsumexp(logits)).

    Args:
        beta: [topics, words]. The topics' logits.
        theta: [documents, topics]. A whole batch's topic weights.
        counts: [documents, words]. Dense or sparse.

    Returns:
        A scalar: the sum over the batch.
    """
    observed, normalisers = [], []
    for words in word_blocks(*counts.shape):
        centred, scale = _batch_norm(beta[:, words], theta)
        observed.append(counted_sum(counts, words, centred, scale))
        normalisers.append(logsumexp_standardised(centred * scale[None]))
    return reduce(jnp.add, observed) - jnp.sum(lengths(counts) * reduce(jnp.logaddexp, normalisers))
