"""A batch's word counts, dense or sparse. The equations use only `@`, `lengths` and `counted_sum`, which take both."""

from dataclasses import dataclass, field

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class SparseCounts:
    """A [documents, words] matrix as (row, column, value): in order of rows, each place once, padded with zeros."""

    rows: Int[Array, " entries"]
    columns: Int[Array, " entries"]
    values: Float[Array, " entries"]
    shape: tuple[int, int] = field(metadata={"static": True})

    def __matmul__(self, matrix: Float[Array, "words width"]) -> Float[Array, "documents width"]:
        terms = self.values[:, None] * matrix[self.columns]
        return jax.ops.segment_sum(terms, self.rows, self.shape[0], indices_are_sorted=True)

    def to_dense(self) -> Float[Array, "documents words"]:
        """The same matrix as a plain array. No two writes meet, so a GPU makes them all at once and still repeats."""
        out_of_bounds = self.shape[1] + jnp.arange(len(self.values))
        columns = jnp.where(self.values != 0, self.columns, out_of_bounds)
        zeros = jnp.zeros(self.shape, self.values.dtype)
        return zeros.at[self.rows, columns].set(self.values, unique_indices=True, mode="drop")


Counts = SparseCounts | Float[Array, "documents words"]


def lengths(counts: Counts) -> Float[Array, " documents"]:
    """Each document's number of words.

    Args:
        counts: [documents, words].

    Returns:
        [documents].
    """
    if isinstance(counts, SparseCounts):
        return jax.ops.segment_sum(counts.values, counts.rows, counts.shape[0], indices_are_sorted=True)
    return jnp.sum(counts, axis=1)


def counted_sum(
    counts: Counts, words: slice, matrix: Float[Array, "documents block"], scale: Float[Array, " block"]
) -> Float[Array, ""]:
    """`sum(counts[:, words] * matrix * scale)`. Sparse counts read only the entries of words that occur.

    Args:
        counts: [documents, words].
        words: A block of the vocabulary.
        matrix: [documents, block].
        scale: [block]. It comes apart, so that its product with all of `matrix` need not be stored.

    Returns:
        A scalar.
    """
    if isinstance(counts, SparseCounts):
        columns = (counts.columns - words.start).clip(0, len(scale) - 1)
        in_block = columns == counts.columns - words.start
        return jnp.vdot(jnp.where(in_block, counts.values, 0), matrix[counts.rows, columns] * scale[columns])
    return jnp.sum(counts[:, words] * (matrix * scale[None]))
