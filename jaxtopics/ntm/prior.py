"""The prior over a document's topic logits."""

from typing import NamedTuple

import jax.numpy as jnp
from jaxtyping import Array, Float


class Gaussian(NamedTuple):
    """A diagonal Gaussian. Holding the variance's logarithm keeps it positive while it is learned."""

    mean: Float[Array, "*batch topics"]
    log_variance: Float[Array, "*batch topics"]

    @property
    def variance(self) -> Float[Array, "*batch topics"]:
        return jnp.exp(self.log_variance)


def laplace_prior(alpha: Float[Array, "*batch topics"]) -> Gaussian:
    """The Laplace approximation of Dirichlet(alpha) in the softmax basis (Srivastava and Sutton 2017).

    mean_k = log a_k - mean(log a), and variance_k = (1 - 2/K) / a_k + sum(1/a) / K^2.
    """
    topics = jnp.shape(alpha)[-1]
    variance = (1 - 2 / topics) / alpha + jnp.sum(1 / alpha, axis=-1, keepdims=True) / topics**2
    return Gaussian(jnp.log(alpha) - jnp.log(alpha).mean(axis=-1, keepdims=True), jnp.log(variance))


def kl_divergence(posterior: Gaussian, prior: Gaussian) -> Float[Array, " documents"]:
    """KL(posterior || prior) for each document."""
    log_ratio = posterior.log_variance - prior.log_variance[None]
    distance = (posterior.mean - prior.mean[None]) ** 2 * jnp.exp(-prior.log_variance)[None]
    return 0.5 * jnp.sum(jnp.exp(log_ratio) + distance - 1 - log_ratio, axis=-1)
