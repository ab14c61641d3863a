"""A corpus as arrays that stay on the device, and batches drawn from it.

The corpus's counts stay sparse. To give every batch one static shape with no padding to the longest text, documents
are sorted by length into as many strata as a batch has places, and each batch takes one from every stratum.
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

from jaxtopics.ntm.support.counts import Counts, SparseCounts
from jaxtopics.ntm.support.layout import choose_layout


class Batch(NamedTuple):
    """Some documents.

    Attributes:
        counts: [documents, words]. A plain array, or `SparseCounts`.
        embeddings: [documents, width]. For ZeroShotTM and CombinedTM.
        targets: [documents, words]. What the decoder reconstructs, if not the counts.
        anchors: [documents]. A topic that each document's prior leans to.
    """

    counts: Counts
    embeddings: Float[Array, "documents width"] | None = None
    targets: Counts | None = None
    anchors: Int[Array, " documents"] | None = None

    @property
    def reconstructed(self) -> Counts:
        """The targets, or else the counts."""
        return self.counts if self.targets is None else self.targets


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class StratifiedRows:
    """A CSR matrix, and the plan of a batch of it: each place has room for its stratum's longest row."""

    pointers: Int[Array, " documents+1"]
    columns: Int[Array, " stored"]
    values: Float[Array, " stored"]
    places: Int[Array, " entries"]  # the place in the batch that each of its entries belongs to
    offsets: Int[Array, " entries"]  # and which entry of that place's row it is
    words: int = field(metadata={"static": True})
    dense: bool = field(metadata={"static": True})

    @classmethod
    def of(
        cls, matrix: sparse.csr_array, room: Int[np.ndarray, " batch"], stored: int, dense: bool | None = None
    ) -> Self:
        """Put a matrix on the device.

        Args:
            matrix: [documents, words]. With no place stored twice.
            room: [batch]. The most entries that a row has in each stratum.
            stored: The matrix's number of entries; or more, to share a shape with another matrix.
            dense: As for `make_data`.

        Returns:
            The rows, ready to `take`.
        """
        places, padding = np.repeat(np.arange(len(room)), room), (0, stored - matrix.nnz)
        offsets = np.arange(len(places)) - (room.cumsum() - room)[places]
        return cls(
            pointers=jax.device_put(matrix.indptr.astype(np.int32)),
            columns=jax.device_put(np.pad(matrix.indices.astype(np.int32, copy=False), padding)),
            values=jax.device_put(np.pad(matrix.data.astype(np.float32, copy=False), padding)),
            places=jax.device_put(places.astype(np.int32)),
            offsets=jax.device_put(offsets.astype(np.int32)),
            words=matrix.shape[1],
            dense=choose_layout(matrix.shape[1]).dense_counts if dense is None else dense,
        )

    def take(self, documents: Int[Array, " batch"]) -> Counts:
        """Some rows of the matrix.

        Args:
            documents: [batch]. One from each stratum, in order.

        Returns:
            [batch, words]. In the layout that was chosen.
        """
        entries = self.pointers[documents][self.places] + self.offsets
        in_row = entries < self.pointers[documents + 1][self.places]
        entries = jnp.where(in_row, entries, 0)
        values = jnp.where(in_row, self.values[entries], 0)
        counts = SparseCounts(self.places, self.columns[entries], values, (len(documents), self.words))
        return counts.to_dense() if self.dense else counts


class Data(NamedTuple):
    """A corpus on the device, from `make_data`. Each row of `strata` lists documents of about one length."""

    strata: Int[Array, "batch steps"]
    counts: StratifiedRows
    embeddings: Float[Array, "documents width"] | None
    targets: StratifiedRows | None

    def shuffle(self, key: PRNGKeyArray) -> Int[Array, "steps batch"]:
        """An epoch's batches.

        Args:
            key: Draws the order.

        Returns:
            [steps, batch]. Documents' numbers: each row is an argument for `batch`.
        """
        return jax.random.permutation(key, self.strata, axis=1, independent=True).T

    def batch(self, documents: Int[Array, " batch"] | None = None) -> Batch:
        """Gather one batch.

        Args:
            documents: [batch]. A row of `shuffle`; by default the first document of each stratum. It cannot be any
                documents that you like, since a place has room only for the lengths in its own stratum.

        Returns:
            Their counts, and their embeddings and targets if the corpus has any.
        """
        documents = self.strata[:, 0] if documents is None else documents
        return Batch(
            self.counts.take(documents),
            None if self.embeddings is None else self.embeddings[documents],
            None if self.targets is None else self.targets.take(documents),
        )


def stratify(
    counts: sparse.csr_array, targets: sparse.csr_array | None, batch_size: int
) -> Int[np.ndarray, "batch steps"]:
    """Sort documents into strata of equal size, by how many entries they store.

    Args:
        counts: [documents, words].
        targets: [documents, words], or None.
        batch_size: The most strata that there may be.

    Returns:
        [batch, steps]. Documents' numbers, a row for each stratum.
    """
    documents = counts.shape[0]
    steps = math.ceil(documents / batch_size)
    places = math.ceil(documents / steps) * steps
    order = np.argsort(np.diff(counts.indptr) + (0 if targets is None else np.diff(targets.indptr)), kind="stable")
    return order[np.arange(places) * documents // places].reshape(-1, steps)


def _without_duplicates(matrix: sparse.sparray | np.ndarray) -> sparse.csr_array:
    """SciPy lets a matrix store one place twice, to mean the sum. A dense batch would keep only one of the two."""
    matrix = sparse.csr_array(matrix)
    if matrix.has_canonical_format:
        return matrix
    summed = matrix.copy()
    summed.sum_duplicates()
    return summed if summed.nnz < matrix.nnz else matrix


def make_data(
    counts: sparse.sparray | np.ndarray,
    embeddings: ArrayLike | None = None,
    batch_size: int = 64,
    targets: sparse.sparray | np.ndarray | None = None,
    *,
    dense: bool | None = None,
) -> Data:
    """Put a corpus on the device. Call this outside `jit`: its shapes depend on the counts.

    Args:
        counts: [documents, words]. A NumPy array, or any SciPy sparse matrix.
        embeddings: [documents, width]. For ZeroShotTM and CombinedTM.
        batch_size: The most documents in a batch. Batches are evened out, and the few places left over repeat a
            document, so that an epoch trains on every document whatever their number.
        targets: [documents, words]. What the decoder reconstructs, if not the counts.
        dense: Whether a batch's counts are a plain array. By default the device and the vocabulary's size decide.

    Returns:
        The corpus, as `epoch`, `fit` and `statistics` take it.
    """
    counts, targets = _without_duplicates(counts), None if targets is None else _without_duplicates(targets)
    documents = counts.shape[0]
    if any(other is not None and np.shape(other)[0] != documents for other in (embeddings, targets)):
        raise ValueError("counts, embeddings and targets need one row each for every document.")
    strata = stratify(counts, targets, batch_size)

    def laid_out(matrix: sparse.csr_array) -> StratifiedRows:
        longest = np.diff(matrix.indptr)[strata].max(axis=1)
        return StratifiedRows.of(matrix, longest, matrix.nnz, dense)

    return Data(
        jax.device_put(strata.astype(np.int32)),
        laid_out(counts),
        None if embeddings is None else jnp.asarray(embeddings, jnp.float32),
        None if targets is None else laid_out(targets),
    )
