"""A corpus as arrays that stay on the device, and batches drawn from it.

Counts stay sparse. To give every batch one static shape with no padding to the longest text, documents are
sorted by length into as many strata as a batch has places, and each batch takes one from every stratum.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import ArrayLike
from jaxtyping import Array, Float, Int, PRNGKeyArray
from scipy import sparse


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class SparseCounts:
    """A [documents, words] matrix as (row, column, value), in order of rows and padded with zero values."""

    rows: Int[Array, " entries"]
    columns: Int[Array, " entries"]
    values: Float[Array, " entries"]
    shape: tuple[int, int] = field(metadata={"static": True})

    @classmethod
    def of(cls, counts: Self | Float[Array, "documents words"]) -> "SparseCounts":
        """Take dense counts too, as every entry of them."""
        if isinstance(counts, SparseCounts):
            return counts
        documents, words = counts.shape
        rows, columns = jnp.indices((documents, words)).reshape(2, -1)
        return cls(rows, columns, jnp.ravel(counts), (documents, words))

    def lengths(self) -> Float[Array, " documents"]:
        return jax.ops.segment_sum(self.values, self.rows, self.shape[0], indices_are_sorted=True)

    def __matmul__(self, matrix: Float[Array, "words width"]) -> Float[Array, "documents width"]:
        terms = self.values[:, None] * matrix[self.columns]
        return jax.ops.segment_sum(terms, self.rows, self.shape[0], indices_are_sorted=True)


Counts = SparseCounts | Float[Array, "documents words"]


class Batch(NamedTuple):
    counts: Counts
    embeddings: Float[Array, "documents width"] | None = None
    targets: Counts | None = None  # what the decoder reconstructs, if not the counts
    anchors: Int[Array, " documents"] | None = None  # a topic that each document's prior leans to

    @property
    def reconstructed(self) -> Counts:
        return self.counts if self.targets is None else self.targets


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class StratifiedRows:
    """A CSR matrix, and the layout of a batch of it: each place has room for its stratum's longest row."""

    pointers: Int[Array, " documents+1"]
    columns: Int[Array, " stored"]
    values: Float[Array, " stored"]
    places: Int[Array, " entries"]
    offsets: Int[Array, " entries"]
    words: int = field(metadata={"static": True})

    @classmethod
    def of(cls, matrix: sparse.csr_array, room: Int[np.ndarray, " batch"], stored: int) -> Self:
        """`stored` is the matrix's number of entries, or more, to share a shape with another."""
        places, padding = np.repeat(np.arange(len(room)), room), (0, stored - matrix.nnz)
        return cls(
            pointers=jnp.asarray(matrix.indptr, jnp.int32),
            columns=jnp.asarray(np.pad(matrix.indices, padding), jnp.int32),
            values=jnp.asarray(np.pad(matrix.data, padding), jnp.float32),
            places=jnp.asarray(places, jnp.int32),
            offsets=jnp.asarray(np.arange(len(places)) - (room.cumsum() - room)[places], jnp.int32),
            words=matrix.shape[1],
        )

    def take(self, documents: Int[Array, " batch"]) -> SparseCounts:
        at = self.pointers[documents][self.places] + self.offsets
        inside = at < self.pointers[documents + 1][self.places]
        at = jnp.where(inside, at, 0)
        values = jnp.where(inside, self.values[at], 0)
        return SparseCounts(self.places, self.columns[at], values, (len(documents), self.words))


class Data(NamedTuple):
    strata: Int[Array, "batch steps"]
    counts: StratifiedRows
    embeddings: Float[Array, "documents width"] | None
    targets: StratifiedRows | None

    def shuffle(self, key: PRNGKeyArray) -> Int[Array, "steps batch"]:
        """An epoch's batches."""
        return jax.random.permutation(key, self.strata, axis=1, independent=True).T

    def batch(self, documents: Int[Array, " batch"] | None = None) -> Batch:
        """`documents` holds one from each stratum, in order: by default the first."""
        documents = self.strata[:, 0] if documents is None else documents
        return Batch(
            self.counts.take(documents),
            None if self.embeddings is None else self.embeddings[documents],
            None if self.targets is None else self.targets.take(documents),
        )


def stratify(
    counts: sparse.csr_array, targets: sparse.csr_array | None, batch_size: int
) -> Int[np.ndarray, "batch steps"]:
    """The documents, in a row for each stratum of length."""
    documents = counts.shape[0]
    steps = math.ceil(documents / batch_size)
    places = math.ceil(documents / steps) * steps
    order = np.argsort(np.diff(counts.indptr) + (0 if targets is None else np.diff(targets.indptr)), kind="stable")
    return order[np.arange(places) * documents // places].reshape(-1, steps)


def make_data(
    counts: sparse.sparray | np.ndarray,
    embeddings: ArrayLike | None = None,
    batch_size: int = 64,
    targets: sparse.sparray | np.ndarray | None = None,
) -> Data:
    """Put a corpus on the device. Call this outside `jit`: its shapes depend on the counts.

    Batches are evened out to at most `batch_size`, and the few places left over repeat a document, so
    that an epoch trains on every document whatever their number.
    """
    counts, targets = sparse.csr_array(counts), None if targets is None else sparse.csr_array(targets)
    documents = counts.shape[0]
    if any(other is not None and np.shape(other)[0] != documents for other in (embeddings, targets)):
        raise ValueError("counts, embeddings and targets need one row each for every document.")
    strata = stratify(counts, targets, batch_size)

    def laid_out(matrix: sparse.csr_array) -> StratifiedRows:
        return StratifiedRows.of(matrix, np.diff(matrix.indptr)[strata].max(axis=1), matrix.nnz)

    return Data(
        jnp.asarray(strata, jnp.int32),
        laid_out(counts),
        None if embeddings is None else jnp.asarray(embeddings, jnp.float32),
        None if targets is None else laid_out(targets),
    )
