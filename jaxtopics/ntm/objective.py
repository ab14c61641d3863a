"""The evidence lower bound: Eq. 2."""

import math

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

from jaxtopics.ntm.config import Config
from jaxtopics.ntm.data import Batch, SparseCounts
from jaxtopics.ntm.decoder import log_likelihood
from jaxtopics.ntm.encoder import encode
from jaxtopics.ntm.noise import draw_noise
from jaxtopics.ntm.prior import Gaussian, kl_divergence


def elbo(params: dict, batch: Batch, key: PRNGKeyArray, config: Config) -> Float[Array, ""]:
    """Reconstruction minus KL from one draw, summed over the batch. Training minimises its negative."""
    noise = draw_noise(key, batch.counts.shape[0], config)
    posterior = encode(params, batch, config, noise.hidden_dropout)
    theta = jax.nn.softmax(posterior.mean + jnp.exp(posterior.log_variance / 2) * noise.normal)
    targets = SparseCounts.of(batch.reconstructed)
    reconstruction = log_likelihood(params["beta"], theta * noise.theta_dropout, targets)
    if batch.anchors is not None:  # moving a document's prior towards its anchor is moving its posterior away
        lean = math.sqrt(config.num_topics) * jax.nn.one_hot(batch.anchors, config.num_topics)
        posterior = posterior._replace(mean=posterior.mean - lean)
    return reconstruction - kl_divergence(posterior, Gaussian(**params["prior"])).sum()
