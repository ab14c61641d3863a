"""The transformer encoder of BERT (Devlin et al. 2019) and MPNet (Song et al. 2020)."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from jaxtopics import devices
from jaxtopics.encoders.products import matmul

SUM_UNIT = 2.0**-15  # float32 then holds the sum of 512 weights exactly; bfloat16 rounds far more


@dataclass(frozen=True)
class BertConfig:
    """The architecture of a BERT or MPNet encoder."""

    vocabulary_size: int
    width: int
    depth: int
    heads: int
    inner_width: int  # of the feed-forward block
    positions: int  # rows in the table of position embeddings
    epsilon: float  # of layer norm
    token_types: int = 0  # BERT only
    first_position: int = 0  # MPNet counts from its padding id + 1
    relative_buckets: int = 0  # MPNet only


class KeysValues(NamedTuple):
    """What one layer keeps of the tokens that it has read, laid out as attention multiplies it."""

    keys: Float[Array, "rows heads head_width tokens"]
    values: Float[Array, "rows heads tokens head_width"]


class Linear(nn.Module):
    """A linear map that starts as BERT's do, and whose operands may be rounded.

    Attributes:
        features: The width of the result.
        products: What the operands are rounded to.
    """

    features: int
    products: str = "float32"

    @nn.compact
    def __call__(self, x: Float[Array, "*batch inner"]) -> Float[Array, "*batch out"]:
        """`x @ kernel + bias`.

        Args:
            x: [..., inner].

        Returns:
            [..., features]. In float32.
        """
        kernel = self.param("kernel", nn.initializers.normal(0.02), (x.shape[-1], self.features))
        bias = self.param("bias", nn.initializers.zeros, (self.features,))
        return matmul(x, kernel, self.products) + jax.lax.broadcast_to_rank(bias, x.ndim)


def gelu(x: Float[Array, "*shape"]) -> Float[Array, "*shape"]:
    """The exact GELU. `jax.nn.gelu` computes it through erfc, which is slower on a CPU.

    Args:
        x: Of any shape.

    Returns:
        x times the standard normal distribution function at x.
    """
    return 0.5 * x * (1 + jax.lax.erf(x * math.sqrt(0.5)))


def attend(
    queries: Float[Array, "rows heads queries head_width"],
    memory: list[KeysValues],
    bias: Float[Array, "#rows #heads queries keys"],
    exact_sums: bool = False,
) -> Float[Array, "rows heads queries head_width"]:
    """Attention over the parts of `memory` in turn, which are never joined: that would copy the cache.

    Args:
        queries: [rows, heads, queries, head_width]. Not yet scaled.
        memory: The keys and values to attend to, part by part.
        bias: [rows or 1, heads or 1, queries, keys]. Added to the scores. Its last axis runs over the parts in order.
        exact_sums: Whether to sum the weights as whole multiples of SUM_UNIT; see `Bert`.

    Returns:
        [rows, heads, queries, head_width]. For each query, a weighted mean of the values.
    """
    queries = queries / math.sqrt(queries.shape[-1])
    scores = jnp.concatenate([jnp.matmul(queries, part.keys, precision="highest") for part in memory], -1)
    scores += bias
    weights = jnp.exp(scores - jax.lax.stop_gradient(scores.max(-1, keepdims=True)))
    ends = np.cumsum([part.keys.shape[-1] for part in memory])
    mixed = sum(
        jnp.matmul(share, part.values, precision="highest")
        for share, part in zip(jnp.split(weights, ends[:-1], axis=-1), memory, strict=True)
    )
    if exact_sums:
        return mixed / (jnp.round(weights / SUM_UNIT).sum(-1, keepdims=True) * SUM_UNIT)
    return mixed / weights.sum(-1, keepdims=True)


def relative_buckets(length: int, buckets: int, max_distance: int = 128) -> Int[np.ndarray, "length length"]:
    """MPNet's bucket for each (query, key): one for each near offset, logarithmic for far ones.

    Args:
        length: The number of tokens.
        buckets: How many there are. The upper half is for keys that follow the query.
        max_distance: Offsets of this or more share the last bucket of their half.

    Returns:
        [length, length]. Indexed by query, then key.
    """
    offset = np.arange(length)[None, :] - np.arange(length)[:, None]
    half, exact, distance = buckets // 2, buckets // 4, np.abs(offset)
    far = exact + np.log2(np.maximum(distance, 1) / exact) / np.log2(max_distance / exact) * (half - exact)
    return half * (offset > 0) + np.where(distance < exact, distance, np.minimum(far.astype(int), half - 1))


class Layer(nn.Module):
    """One transformer layer: self-attention, then a feed-forward block. Its attributes are those of `Bert`."""

    config: BertConfig
    products: str
    exact_sums: bool

    @nn.compact
    def __call__(
        self,
        x: Float[Array, "rows tokens width"],
        bias: Float[Array, "#rows #heads tokens keys"],
        past: list[KeysValues],
    ) -> tuple[Float[Array, "rows tokens width"], KeysValues]:
        """Run the layer, with layer norm after each residual sum.

        Args:
            x: [rows, tokens, width]. The states from the layer below.
            bias: [rows or 1, heads or 1, tokens, keys]. Added to attention's scores: the mask, and MPNet's relative
                bias.
            past: This layer's keys and values from earlier calls, which come before those of `x`.

        Returns:
            The new states as [rows, tokens, width], and the keys and values of `x`.
        """
        config = self.config

        def linear(name: str, x: Array, features: int = config.width) -> Array:
            return Linear(features, self.products, name=name)(x)

        query, key, value = (
            linear(name, x).reshape(*x.shape[:2], config.heads, -1) for name in ("query", "key", "value")
        )
        present = KeysValues(key.transpose(0, 2, 3, 1), value.transpose(0, 2, 1, 3))
        by_head = attend(query.transpose(0, 2, 1, 3), [*past, present], bias, self.exact_sums)
        mixed = by_head.transpose(0, 2, 1, 3).reshape(x.shape)
        x = nn.LayerNorm(config.epsilon, name="attention_norm")(x + linear("merge", mixed))
        inner = gelu(linear("expand", x, config.inner_width))
        return nn.LayerNorm(config.epsilon, name="output_norm")(x + linear("contract", inner)), present


class Bert(nn.Module):
    """`lookup` turns ids into vectors, `embed` adds their positions, and `encode` runs the layers.

    Attributes:
        config: The architecture.
        products: What the operands of the linear maps are rounded to.
        exact_sums: For texts that are packed into rows. The order in which attention sums its weights follows a
            text's place in its row, and bfloat16 magnifies that last digit a thousand times. With this they are
            summed as whole numbers, which no order rounds differently.
    """

    config: BertConfig
    products: str = "float32"
    exact_sums: bool = False

    def setup(self) -> None:
        """Declare the embeddings and the layers."""
        config = self.config
        self.words = nn.Embed(config.vocabulary_size, config.width)
        self.positions = nn.Embed(config.positions, config.width)
        if config.token_types:
            self.token_types = nn.Embed(config.token_types, config.width)
        if config.relative_buckets:
            self.relative_bias = nn.Embed(config.relative_buckets, config.heads)
        self.input_norm = nn.LayerNorm(config.epsilon)
        self.layers = [Layer(config, self.products, self.exact_sums) for _ in range(config.depth)]

    def lookup(self, ids: Int[Array, "*shape"]) -> Float[Array, "*shape width"]:
        """Find tokens' vectors.

        Args:
            ids: Indices into the vocabulary, in any shape.

        Returns:
            [..., width]. With no position added, so that a caller can add to them or mix them.
        """
        return self.words(ids)

    def embed(
        self, vectors: Float[Array, "rows tokens width"], positions: Int[Array, "#rows tokens"]
    ) -> Float[Array, "rows tokens width"]:
        """Make the first layer's input: add the positions and BERT's first token type, and normalise.

        Args:
            vectors: [rows, tokens, width]. From `lookup`, or any of that width.
            positions: [rows or 1, tokens]. Counted from 0 in both families.

        Returns:
            [rows, tokens, width].
        """
        x = vectors + self.positions(positions + self.config.first_position)
        if self.config.token_types:
            x += self.token_types(jnp.zeros((1, 1), int))
        return self.input_norm(x)

    def encode(
        self,
        x: Float[Array, "rows tokens width"],
        mask: Bool[Array, "#rows #tokens keys"],
        past: tuple[list[KeysValues], ...] = (),
    ) -> tuple[Float[Array, "rows tokens width"], list[KeysValues]]:
        """Run the layers.

        Args:
            x: [rows, tokens, width]. From `embed`.
            mask: [rows or 1, tokens or 1, keys]. True where a token may attend. Its last axis runs over the tokens of
                `past`, in order, and then over those of `x`.
            past: The keys and values that earlier calls returned, a list for each call.

        Returns:
            The last layer's states as [rows, tokens, width], and each layer's keys and values for `x`.
        """
        tokens, keys = x.shape[1], mask.shape[-1]
        bias = jnp.where(mask, 0.0, -1e9)[:, None]
        if self.config.relative_buckets:
            buckets = relative_buckets(keys, self.config.relative_buckets)[-tokens:]
            bias += self.relative_bias(jnp.asarray(buckets)).transpose(2, 0, 1)[None]
        cache = []
        for index, layer in enumerate(self.layers):
            x, present = layer(x, bias, [call[index] for call in past])
            cache.append(present)
        return x, cache

    def __call__(
        self,
        ids: Int[Array, "rows tokens"],
        positions: Int[Array, "#rows tokens"],
        mask: Bool[Array, "#rows #tokens tokens"],
    ) -> Float[Array, "rows tokens width"]:
        """`lookup`, `embed` and `encode` in one.

        Args:
            ids: [rows, tokens]. Indices into the vocabulary.
            positions: [rows or 1, tokens]. Each token's place in its text, from 0.
            mask: [rows or 1, tokens or 1, tokens]. True where a token may attend.

        Returns:
            [rows, tokens, width]. The last layer's states.
        """
        return self.encode(self.embed(self.lookup(ids), positions), mask)[0]


def narrow_kernels(params: dict, products: str) -> dict:
    """Round the weight matrices once, so that inference does not round them at every call.

    Args:
        params: Those of a `Bert`, or of a model that holds one.
        products: The dtype to round to, from `product_dtype`.

    Returns:
        The same tree. Embeddings, biases and norms are left as they are.
    """
    return jax.tree.map_with_path(
        lambda path, leaf: leaf.astype(jnp.dtype(products)) if path[-1].key == "kernel" else leaf, params
    )


def batch_tokens(config: BertConfig) -> int:
    """The size of one device's batch. On a CPU: enough to pay for reading the weights, and still in cache.

    Args:
        config: The architecture. On a CPU, a wider model gets a larger batch.

    Returns:
        A number of tokens, padding included.
    """
    return 512 * max(1, config.width // 384) if devices.on_cpu() else 32_768
