"""The evidence lower bound.

    ELBO = -KL[q(theta | w) || p(theta | alpha)] + E_q[log p(w | theta, beta)]    (Eq. 2)

The expectation is estimated from one reparameterised draw for each document.
"""

import math

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int, PRNGKeyArray

from jaxtopics.ntm.config import Config
from jaxtopics.ntm.decoder import log_likelihood
from jaxtopics.ntm.encoder import encode
from jaxtopics.ntm.prior import Gaussian, kl_divergence
from jaxtopics.ntm.support.batches import Batch
from jaxtopics.ntm.support.noise import draw_noise


def elbo(params: dict, batch: Batch, key: PRNGKeyArray, config: Config) -> Float[Array, ""]:
    """Eq. 2, with dropout. Training minimises its negative.

    Args:
        params: From `init` or `fit`.
        batch: The documents.
        key: Draws theta and both dropout masks.
        config: The model.

    Returns:
        A scalar: the sum over the batch, not the mean, as in the authors' program.
    """
    noise = draw_noise(key, batch.counts.shape[0], config)
    posterior = encode(params, batch, config, noise.hidden_dropout)
    theta = jax.nn.softmax(posterior.mean + jnp.exp(posterior.log_variance / 2) * noise.normal)
    reconstruction = log_likelihood(params["beta"], theta * noise.theta_dropout, batch.reconstructed)
    if batch.anchors is not None:
        posterior = _relative_to_anchors(posterior, batch.anchors, config.num_topics)
    return reconstruction - kl_divergence(posterior, Gaussian(**params["prior"])).sum()


def _relative_to_anchors(posterior: Gaussian, anchors: Int[Array, " documents"], topics: int) -> Gaussian:
    """Not in the paper: each document's prior mean is raised for one topic. To the KL, that lowers its posterior's.

    The rise is sqrt(K), about where batch norm puts the logit of a topic that holds one document in K.
    """
    return posterior._replace(mean=posterior.mean - math.sqrt(topics) * jax.nn.one_hot(anchors, topics))
