"""A corpus as the parts that come to the device one at a time."""

import math
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int
from scipy import sparse

from jaxtopics import devices, ntm
from jaxtopics.ntm.support.batches import StratifiedRows, stratify

CPU_BYTES = 256_000_000  # of a part, which on a CPU is a second copy in the same memory
Rows = Int[np.ndarray, " documents"] | slice  # of the corpus


def part_bytes() -> int:
    """The most that one part may hold. An accelerator keeps the rest of its memory for the seeds."""
    return CPU_BYTES if devices.on_cpu() else devices.memory() // 4


class Part(NamedTuple):
    """Some of a corpus's documents, ready for `ntm`."""

    rows: Rows
    data: ntm.Data


class Parts:
    """One part if the corpus fits. Otherwise each is made when asked for, and all have one shape to compile.

    Args:
        counts: [documents, words]. The bags of words.
        embeddings: [documents, width]. None for ProdLDA.
        batch_size: Documents in a step. A part holds whole batches.
        targets: [documents, decoded words]. What the decoder reconstructs, if not the counts.
        embedding_rows: [documents]. Each one's row of `embeddings`, if that has other rows too. It saves a copy.
    """

    def __init__(
        self,
        counts: sparse.csr_array,
        embeddings: Float[np.ndarray, "documents width"] | None = None,
        batch_size: int = 64,
        targets: sparse.csr_array | None = None,
        embedding_rows: Int[np.ndarray, " documents"] | None = None,
    ) -> None:
        self.embedding_rows = np.arange(counts.shape[0]) if embedding_rows is None else embedding_rows
        self.counts, self.embeddings, self.batch_size, self.targets = counts, embeddings, batch_size, targets
        entries = sum(matrix.nnz for matrix in (counts, targets) if matrix is not None)
        width = 0 if embeddings is None else embeddings.shape[1]
        corpus_bytes = 8 * entries + 4 * width * counts.shape[0]  # a word and a count, 4 each
        strata = np.random.default_rng(0).permuted(stratify(counts, targets, batch_size), axis=1)
        steps = strata.shape[1]
        num_parts = min(steps, math.ceil(corpus_bytes / part_bytes()))
        # The last part is filled up with batches from the first.
        padded = strata.take(range(steps + -steps % num_parts), axis=1, mode="wrap")
        self.rows = np.stack(np.split(padded, num_parts, axis=1))  # [parts, batch, steps]

    def __len__(self) -> int:
        return len(self.rows)

    def _embeddings(self, rows: np.ndarray | slice) -> Array | None:
        return None if self.embeddings is None else jnp.asarray(self.embeddings[self.embedding_rows[rows]])

    def __getitem__(self, index: int) -> Part:
        if len(self) == 1:
            every = slice(None)
            return Part(every, ntm.make_data(self.counts, self._embeddings(every), self.batch_size, self.targets))
        rows = self.rows[index].ravel()

        def part_of(matrix: sparse.csr_array) -> StratifiedRows:
            """Padded to the most that any part needs."""
            lengths = np.diff(matrix.indptr)[self.rows]
            return StratifiedRows.of(matrix[rows], lengths.max(axis=(0, 2)), lengths.sum(axis=(1, 2)).max())

        data = ntm.Data(
            jnp.arange(len(rows), dtype=jnp.int32).reshape(self.rows[index].shape),
            part_of(self.counts),
            self._embeddings(rows),
            None if self.targets is None else part_of(self.targets),
        )
        return Part(rows, data)
