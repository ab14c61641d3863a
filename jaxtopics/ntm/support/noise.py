"""The random numbers of one step, cut from a single draw: on a CPU each draw has a large fixed cost."""

import math
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

from jaxtopics.ntm.config import Config


class Noise(NamedTuple):
    """Two dropout masks, whose entries are 0 or 1 / (1 - rate), and the standard normal that draws theta."""

    hidden_dropout: Float[Array, "documents hidden"]
    normal: Float[Array, "documents topics"]
    theta_dropout: Float[Array, "documents topics"]


def draw_noise(key: PRNGKeyArray, documents: int, config: Config) -> Noise:
    """Draw one step's noise. Each number takes 16 bits, so the normal's tails end at 4.3 standard deviations.

    Args:
        key: The step's.
        documents: The size of the batch.
        config: Gives the widths and the dropout rate.

    Returns:
        The masks and the normal, each with a row for every document.
    """
    hidden, topics = config.hidden_sizes[-1], config.num_topics
    bits = jax.random.bits(key, (documents, topics + math.ceil(hidden / 2)), jnp.uint32)
    low, high = (((half & 0xFFFF).astype(jnp.float32) + 0.5) / 2**16 for half in (bits, bits >> 16))

    def dropout(uniform: Array) -> Array:
        return (uniform >= config.dropout).astype(jnp.float32) / (1 - config.dropout)

    rest = jnp.concatenate([low[:, topics:], high[:, topics:]], axis=1)[:, :hidden]
    normal = math.sqrt(2) * jax.lax.erf_inv(2 * low[:, :topics] - 1)
    return Noise(dropout(rest), normal, dropout(high[:, :topics]))
