"""The inference network. ProdLDA, CombinedTM and ZeroShotTM differ only in what it reads."""

import math
from collections.abc import Sequence

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax.typing import ArrayLike
from jaxtyping import Array, Float, PRNGKeyArray

from jaxtopics.ntm.config import Config
from jaxtopics.ntm.data import Batch, Counts, Data
from jaxtopics.ntm.prior import Gaussian

EPSILON = 1e-5  # of batch norm

Statistics = Float[Array, "2 2*topics"]  # the mean and the variance of the encoder's outputs


@jax.custom_jvp
def softplus(x: Float[Array, "*shape"]) -> Float[Array, "*shape"]:
    """Several times faster on a CPU than `jax.nn.softplus`, whose log1p has precision that we do not need."""
    return jnp.maximum(x, 0) + jnp.log(1 + jnp.exp(-jnp.abs(x)))


softplus.defjvps(lambda tangent, _, x: tangent * jax.nn.sigmoid(x))


class Linear(nn.Module):
    """A linear map of inputs side by side, dense or sparse, that starts uniform in +-1/sqrt(fan-in)."""

    features: int

    @nn.compact
    def __call__(self, inputs: Sequence[Counts]) -> Float[Array, "documents features"]:
        bound = 1 / math.sqrt(sum(x.shape[1] for x in inputs))

        def uniform(key: PRNGKeyArray, shape: tuple[int, ...]) -> Array:
            return jax.random.uniform(key, shape, minval=-bound, maxval=bound)

        result = self.param("bias", uniform, (self.features,))[None]
        for index, x in enumerate(inputs):
            result = result + x @ self.param(f"kernel_{index}", uniform, (x.shape[1], self.features))
        return result


class Encoder(nn.Module):
    config: Config

    @nn.compact
    def __call__(self, batch: Batch, dropout: ArrayLike = 1.0) -> Float[Array, "documents 2*topics"]:
        """The posterior's mean and log-variance side by side, before batch norm."""
        match self.config.model, batch.embeddings:
            case "prodlda", _:
                inputs = [batch.counts]
            case "zeroshot", embeddings if embeddings is not None:
                inputs = [embeddings]
            case "combined", embeddings if embeddings is not None:
                inputs = [batch.counts, Linear(batch.counts.shape[1], name="adapter")([embeddings])]
            case model, _:
                raise ValueError(f"The model must be prodlda, or zeroshot or combined with embeddings: {model}.")
        for index, size in enumerate(self.config.hidden_sizes):
            hidden = softplus(Linear(size, name=f"hidden_{index}")(inputs))
            inputs = [hidden]
        return Linear(2 * self.config.num_topics, name="heads")([hidden * dropout])


def encode(
    params: dict, batch: Batch, config: Config, dropout: ArrayLike = 1.0, statistics: Statistics | None = None
) -> Gaussian:
    """The posterior over each document's topic logits, normalised by `statistics` or else by this batch."""
    heads = jnp.asarray(Encoder(config).apply({"params": params["encoder"]}, batch, dropout))
    mean, variance = (heads.mean(axis=0), heads.var(axis=0)) if statistics is None else statistics
    return Gaussian(*jnp.split((heads - mean[None]) * jax.lax.rsqrt(variance + EPSILON)[None], 2, axis=1))


def statistics(params: dict, data: Data, config: Config) -> Statistics:
    """Batch norm's statistics over the whole corpus, which depend on no batch that training happened to end on."""

    def moments(documents: Array) -> tuple[Array, Array]:
        heads = jnp.asarray(Encoder(config).apply({"params": params["encoder"]}, data.batch(documents)))
        return heads.mean(axis=0), heads.var(axis=0)

    means, variances = jax.lax.map(moments, data.strata.T)
    return jnp.stack([means.mean(axis=0), variances.mean(axis=0) + means.var(axis=0)])


def infer(params: dict, statistics: Statistics, batch: Batch, config: Config) -> Float[Array, "documents topics"]:
    """Each document's topic weights: the softmax of its posterior mean, so no draw and no neighbour matters."""
    return jax.nn.softmax(encode(params, batch, config, statistics=statistics).mean)
