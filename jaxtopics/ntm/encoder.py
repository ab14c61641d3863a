"""The approximate posterior of Eq. 2.

    q(logits | w) = Normal(mean, variance),  [mean, log variance] = batchnorm(MLP(x))

ProdLDA, CombinedTM and ZeroShotTM differ only in x: the counts, the counts beside a linear map of the
document's embedding, or the embedding. Batch norm has no learned scale or shift.
"""

import math
from collections.abc import Sequence

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax.typing import ArrayLike
from jaxtyping import Array, Float, PRNGKeyArray

from jaxtopics.ntm.config import Config
from jaxtopics.ntm.prior import Gaussian
from jaxtopics.ntm.support.batches import Batch, Data
from jaxtopics.ntm.support.counts import Counts
from jaxtopics.ntm.support.kernels import softplus

EPSILON = 1e-5  # of batch norm: PyTorch's default, and so the authors'

Statistics = Float[Array, "2 2*topics"]  # the mean and the variance of the MLP's outputs


class Linear(nn.Module):
    """A linear map that starts uniform in +-1/sqrt(fan-in), as PyTorch's does."""

    features: int

    @nn.compact
    def __call__(self, inputs: Sequence[Counts]) -> Float[Array, "documents features"]:
        """Map the inputs as if they stood side by side.

        Args:
            inputs: Each [documents, width], dense or sparse. Each has a kernel of its own.

        Returns:
            [documents, features].
        """
        bound = 1 / math.sqrt(sum(x.shape[1] for x in inputs))

        def uniform(key: PRNGKeyArray, shape: tuple[int, ...]) -> Array:
            return jax.random.uniform(key, shape, minval=-bound, maxval=bound)

        result = self.param("bias", uniform, (self.features,))[None]
        for index, x in enumerate(inputs):
            result = result + x @ self.param(f"kernel_{index}", uniform, (x.shape[1], self.features))
        return result


class Encoder(nn.Module):
    """The MLP."""

    config: Config

    @nn.compact
    def __call__(self, batch: Batch, dropout: ArrayLike = 1.0) -> Float[Array, "documents 2*topics"]:
        """Run the MLP on what the model reads: counts, embeddings or both.

        Args:
            batch: The documents.
            dropout: [documents, hidden]. Multiplies the last hidden layer; by default nothing is dropped.

        Returns:
            [documents, 2 * topics]. The posterior's mean and log-variance side by side, before batch norm.
        """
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


def _mlp(params: dict, batch: Batch, config: Config, dropout: ArrayLike = 1.0) -> Float[Array, "documents 2*topics"]:
    return jnp.asarray(Encoder(config).apply({"params": params["encoder"]}, batch, dropout))


def _full_precision_mlp(
    params: dict, batch: Batch, config: Config, dropout: ArrayLike = 1.0
) -> Float[Array, "documents 2*topics"]:
    """A GPU rounds a product's operands to 10 bits. Training's own noise is larger, but an answer has none."""
    with jax.default_matmul_precision("highest"):
        return _mlp(params, batch, config, dropout)


def encode(
    params: dict, batch: Batch, config: Config, dropout: ArrayLike = 1.0, statistics: Statistics | None = None
) -> Gaussian:
    """The posterior over each document's topic logits.

    Args:
        params: From `init` or `fit`.
        batch: The documents.
        config: The model.
        dropout: [documents, hidden]. Multiplies the last hidden layer; by default nothing is dropped.
        statistics: [2, 2 * topics]. Batch norm's, for a result in full precision that depends on no other
            document. By default they are this batch's own, as in training.

    Returns:
        A mean and a log-variance, each [documents, topics].
    """
    if statistics is None:
        outputs = _mlp(params, batch, config, dropout)
        mean, variance = outputs.mean(axis=0), outputs.var(axis=0)
    else:
        outputs = _full_precision_mlp(params, batch, config, dropout)
        mean, variance = statistics
    normalised = (outputs - mean[None]) * jax.lax.rsqrt(variance + EPSILON)[None]
    return Gaussian(*jnp.split(normalised, 2, axis=1))


def statistics(params: dict, data: Data, config: Config) -> Statistics:
    """Batch norm's statistics over the whole corpus, which depend on no batch that training happened to end on.

    Args:
        params: A trained model's.
        data: The corpus, from `make_data`.
        config: The model.

    Returns:
        [2, 2 * topics]. The mean and the variance of the MLP's outputs, for `encode` and `infer`.
    """

    def moments(documents: Array) -> tuple[Array, Array]:
        outputs = _full_precision_mlp(params, data.batch(documents), config)
        return outputs.mean(axis=0), outputs.var(axis=0)

    means, variances = jax.lax.map(moments, data.strata.T)
    return jnp.stack([means.mean(axis=0), variances.mean(axis=0) + means.var(axis=0)])


def infer(params: dict, statistics: Statistics, batch: Batch, config: Config) -> Float[Array, "documents topics"]:
    """Each document's theta: the softmax of its posterior mean, so that no draw and no other document matters.

    Args:
        params: A trained model's.
        statistics: [2, 2 * topics]. From `statistics` or `fit`.
        batch: The documents.
        config: The model.

    Returns:
        [documents, topics]. Each row sums to 1.
    """
    return jax.nn.softmax(encode(params, batch, config, statistics=statistics).mean)
