"""The matrix N of Eq. 3, dense or sparse. The equation uses only `mix_rows`, which takes both."""

from functools import reduce
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int
from scipy import sparse

from jaxtopics.ntm.support.layout import choose_layout

TILE = 32  # entries; each row is padded to whole tiles, so a larger one wastes more
TILES_AT_ONCE = 4096  # in one pass of the loop, whose shapes must be static however long the rows are
ROWS_AT_ONCE = 256  # of a dense N, that are summed in float64, so that it is never held whole at that size


class SparseNpmi(NamedTuple):
    """N[i, j] = -1 + rarity[i] + rarity[j] + a correction that is zero unless i and j ever co-occur.

    Each row's corrections fill whole tiles, so that rows of any length can be gathered with static shapes.
    """

    rarity: Float[Array, " words"]
    pointers: Int[Array, " words+1"]  # to each row's first tile
    columns: Int[Array, "tiles tile"]
    corrections: Float[Array, "tiles tile"]


Npmi = Float[Array, "words words"] | SparseNpmi


def npmi_operand(rarity: Float[np.ndarray, " words"], corrections: sparse.csr_array, dense: bool | None = None) -> Npmi:
    """Put N on the device: `npmi_operand(*count_cooccurrence(tokens).npmi_parts())`. Call this outside `jit`.

    Args:
        rarity: [words]. As in `SparseNpmi`.
        corrections: [words, words]. Likewise.
        dense: Whether to hold N whole. By default the device and the vocabulary's size decide.

    Returns:
        N, as `diversity_weight`, `step`, `epoch` and `fit` take it.
    """
    dense = choose_layout(len(rarity)).dense_npmi if dense is None else dense
    return _dense(rarity, corrections) if dense else _tiled(rarity, corrections)


def _dense(rarity: Float[np.ndarray, " words"], corrections: sparse.csr_array) -> Float[Array, "words words"]:
    whole = np.empty(corrections.shape, np.float32)
    for first in range(0, len(rarity), ROWS_AT_ONCE):
        rows = slice(first, first + ROWS_AT_ONCE)
        whole[rows] = corrections[rows].toarray() + rarity[rows, None] + rarity[None, :] - 1
    return jax.device_put(whole)


def _tiled(rarity: Float[np.ndarray, " words"], corrections: sparse.csr_array) -> SparseNpmi:
    lengths = np.diff(corrections.indptr)
    pointers = np.concatenate([[0], np.cumsum((lengths + TILE - 1) // TILE)])
    padding_before = pointers[:-1] * TILE - corrections.indptr[:-1]
    places = np.arange(corrections.nnz) + np.repeat(padding_before, lengths)
    columns, values = np.zeros((pointers[-1], TILE), np.int32), np.zeros((pointers[-1], TILE), np.float32)
    columns.flat[places], values.flat[places] = corrections.indices, corrections.data
    return SparseNpmi(*jax.device_put([rarity.astype(np.float32), pointers.astype(np.int32), columns, values]))


def mix_rows(
    npmi: Npmi, words: Int[Array, "topics n"], shares: Float[Array, "topics n"]
) -> Float[Array, "topics words"]:
    """`p @ N` for a p with only n words in each topic, reading only their rows of N.

    Args:
        npmi: [words, words]. N.
        words: [topics, n]. Where p is not zero.
        shares: [topics, n]. Its values there, which sum to 1 for each topic.

    Returns:
        [topics, words].
    """
    if isinstance(npmi, SparseNpmi):
        return _mix_tiles(npmi, words, shares)
    return reduce(jnp.add, (shares[:, rank, None] * npmi[words[:, rank]] for rank in range(words.shape[1])))


def _mix_tiles(
    npmi: SparseNpmi, words: Int[Array, "topics n"], shares: Float[Array, "topics n"]
) -> Float[Array, "topics words"]:
    """Lay the wanted rows' tiles end to end, and add them to the uncorrected mix a fixed number at a time."""
    stops = npmi.pointers[words + 1].ravel()
    ends = jnp.cumsum(stops - npmi.pointers[words].ravel())

    def add_tiles(index: Array, mixed: Array) -> Array:
        place = index * TILES_AT_ONCE + jnp.arange(TILES_AT_ONCE)
        row = jnp.searchsorted(ends, place, side="right")  # past the last, the update is dropped
        tile = stops[row] - (ends[row] - place)
        topic = row[:, None] // words.shape[1]
        return mixed.at[topic, npmi.columns[tile]].add(shares.ravel()[row, None] * npmi.corrections[tile], mode="drop")

    uncorrected = npmi.rarity[None] + jnp.sum(shares * npmi.rarity[words], axis=1, keepdims=True) - 1
    return jax.lax.fori_loop(0, (ends[-1] + TILES_AT_ONCE - 1) // TILES_AT_ONCE, add_tiles, uncorrected)
