"""The diversity-aware coherence loss: Eq. 3 to 6 of Li et al. (2023)."""

from functools import reduce
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import ArrayLike
from jaxtyping import Array, Float, Int
from scipy import sparse

DENSE_WORDS = 3000  # up to here N is small enough to hold whole
TILE = 32  # entries
SLAB = 4096  # tiles that are gathered at once


class SparseNpmi(NamedTuple):
    """N[i, j] = -1 + rarity[i] + rarity[j] + a correction that is zero unless i and j ever co-occur.

    Each row's corrections fill whole tiles, so that rows of any length can be gathered with static shapes.
    """

    rarity: Float[Array, " words"]
    pointers: Int[Array, " words+1"]  # to tiles
    columns: Int[Array, "tiles tile"]
    corrections: Float[Array, "tiles tile"]

    def mix(self, words: Int[Array, "topics top"], shares: Float[Array, "topics top"]) -> Float[Array, "topics words"]:
        """For each topic, the rows of N for its `words`, weighted by `shares` that sum to 1."""
        top = words.shape[1]
        stops = self.pointers[words + 1].ravel()
        ends = jnp.cumsum(stops - self.pointers[words].ravel())

        def add_slab(slab: Array, mixed: Array) -> Array:
            place = slab * SLAB + jnp.arange(SLAB)
            owner = jnp.searchsorted(ends, place, side="right")  # past the end, the update is dropped
            tile = stops[owner] - (ends[owner] - place)
            values = shares.ravel()[owner, None] * self.corrections[tile]
            return mixed.at[owner[:, None] // top, self.columns[tile]].add(values, mode="drop")

        apart = self.rarity[None] + jnp.sum(shares * self.rarity[words], axis=1, keepdims=True) - 1
        return jax.lax.fori_loop(0, -(-ends[-1] // SLAB), add_slab, apart)


Npmi = Float[Array, "words words"] | SparseNpmi


def npmi_operand(rarity: Float[np.ndarray, " words"], corrections: sparse.csr_array) -> Npmi:
    """N as `coherence_weight` takes it, from `Cooccurrence.npmi_parts()`: dense only while that is small."""
    if len(rarity) <= DENSE_WORDS:
        return jnp.asarray(corrections.toarray() + rarity[:, None] + rarity[None, :] - 1, jnp.float32)
    lengths = np.diff(corrections.indptr)
    pointers = np.concatenate([[0], np.cumsum(-(-lengths // TILE))])
    at = np.arange(corrections.nnz) + np.repeat(pointers[:-1] * TILE - corrections.indptr[:-1], lengths)
    columns, values = np.zeros((pointers[-1], TILE), np.int32), np.zeros((pointers[-1], TILE), np.float32)
    columns.flat[at], values.flat[at] = corrections.indices, corrections.data
    return SparseNpmi(*jax.device_put([rarity.astype(np.float32), pointers.astype(np.int32), columns, values]))


def _top(beta: Float[Array, "topics words"], n: int) -> tuple[Float[Array, "topics n"], Int[Array, "topics n"]]:
    """`top_k`, kept apart from later slices of it: XLA would merge them and sort whole rows."""
    logits, words = map(jax.lax.optimization_barrier, jax.lax.top_k(beta, min(n, beta.shape[1])))
    return logits, words


def coherence_weight(beta: Float[Array, "topics words"], npmi: Npmi, top_n: int = 20) -> Float[Array, "topics words"]:
    """Eq. 3: W_C = 1 - normalize(softmax(top_n of beta) @ N), a constant to the gradient.

    Words outside the top n are left out of the softmax, as in the authors' program, not given a logit of 0.
    """
    logits, words = _top(jax.lax.stop_gradient(beta), top_n)
    shares = jax.nn.softmax(logits)
    if isinstance(npmi, SparseNpmi):
        mixed = npmi.mix(words, shares)
    else:
        mixed = reduce(jnp.add, (shares[:, i, None] * npmi[words[:, i]] for i in range(words.shape[1])))
    low, high = mixed.min(axis=1, keepdims=True), mixed.max(axis=1, keepdims=True)
    return 1 - (mixed - low) / jnp.maximum(high - low, 1e-12)


def diversity_weight(
    beta: Float[Array, "topics words"], npmi: Npmi, lambda_d: ArrayLike = 0.7, top_n: int = 20
) -> Float[Array, "topics words"]:
    """Eq. 4: W_C times lambda_d for words in another topic's top n (M_d), and times 1 - lambda_d elsewhere."""
    _, words = _top(jax.lax.stop_gradient(beta), top_n)
    in_top = jnp.zeros(beta.shape, int).at[jnp.arange(len(beta))[:, None], words].set(1)
    in_others = in_top.sum(axis=0, keepdims=True) > in_top
    return jnp.where(in_others, lambda_d, 1 - lambda_d) * coherence_weight(beta, npmi, top_n)


def auxiliary_loss(beta: Float[Array, "topics words"], weight: Float[Array, "topics words"]) -> Float[Array, ""]:
    """Eq. 5: half the sum of softmax(beta)^2 * W."""
    return 0.5 * jnp.sum(jax.nn.softmax(beta) ** 2 * weight)


def warm_up(epoch: ArrayLike, warmup_epochs: ArrayLike) -> Float[Array, ""]:
    """The share of lambda_a in force in `epoch`, counted from 0: it rises linearly to 1."""
    return jnp.where(jnp.less(epoch, warmup_epochs), epoch / jnp.maximum(warmup_epochs, 1), 1.0)
