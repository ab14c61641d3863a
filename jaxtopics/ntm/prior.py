"""The prior over a document's topic logits, and the KL term of Eq. 2.

    p(logits | alpha) = Normal(mean, variance),  theta = softmax(logits)
    mean_k = log alpha_k - mean(log alpha)
    variance_k = (1 - 2/K) / alpha_k + sum(1/alpha) / K^2

This is the Laplace approximation of Dirichlet(alpha) in the softmax basis (Srivastava and Sutton 2017).
"""

from typing import NamedTuple

import jax.numpy as jnp
from jaxtyping import Array, Float


class Gaussian(NamedTuple):
    """A diagonal Gaussian. Holding the variance's logarithm keeps it positive while it is learned."""

    mean: Float[Array, "*batch topics"]
    log_variance: Float[Array, "*batch topics"]

    @property
    def variance(self) -> Float[Array, "*batch topics"]:
        """exp(log_variance)."""
        return jnp.exp(self.log_variance)


def laplace_prior(alpha: Float[Array, "*batch topics"]) -> Gaussian:
    """The Gaussian over logits that approximates a Dirichlet over theta.

    Args:
        alpha: [..., topics]. The Dirichlet's concentrations, all above 0.

    Returns:
        A mean and a log-variance, each shaped like `alpha`.
    """
    topics = jnp.shape(alpha)[-1]
    mean = jnp.log(alpha) - jnp.log(alpha).mean(axis=-1, keepdims=True)
    variance = (1 - 2 / topics) / alpha + jnp.sum(1 / alpha, axis=-1, keepdims=True) / topics**2
    return Gaussian(mean, jnp.log(variance))


def kl_divergence(posterior: Gaussian, prior: Gaussian) -> Float[Array, " documents"]:
    """KL(posterior || prior), in closed form.

    Args:
        posterior: [documents, topics]. One Gaussian for each document.
        prior: [topics]. The one that they share.

    Returns:
        [documents]. In nats.
    """
    log_ratio = posterior.log_variance - prior.log_variance[None]
    distance = (posterior.mean - prior.mean[None]) ** 2 * jnp.exp(-prior.log_variance)[None]
    return 0.5 * jnp.sum(jnp.exp(log_ratio) + distance - 1 - log_ratio, axis=-1)
