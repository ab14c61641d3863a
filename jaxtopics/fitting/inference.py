"""Topic weights for any number of documents, from a few compiled shapes."""

from collections.abc import Iterator, Sequence

import jax
import numpy as np
from jaxtyping import Float, Int
from scipy import sparse

from jaxtopics import ntm
from jaxtopics.fitting.documents import Documents

ROWS = 512

_infer = jax.jit(ntm.infer)


def _padded(counts: sparse.csr_array) -> ntm.SparseCounts:
    """Entries are padded to a power of four."""
    room = 4 ** max(6, -(-counts.nnz.bit_length() // 2))
    rows, columns = counts.tocoo().coords
    padding = (0, room - counts.nnz)
    entries = (np.pad(rows, padding, constant_values=ROWS - 1), np.pad(columns, padding), np.pad(counts.data, padding))
    rows, columns, values = jax.device_put(entries)
    return ntm.SparseCounts(rows, columns, values, (ROWS, counts.shape[1]))


def seed_weights(
    networks: Sequence[ntm.Fitted],
    config: ntm.Config,
    documents: Documents,
    rows: Int[np.ndarray, " rows"] | None = None,
) -> Iterator[Float[np.ndarray, "seeds block topics"]]:
    """Each seed's weights for the documents, or for `rows` of them, a block at a time."""
    counts, embeddings = documents.counts, documents.embeddings
    rows = np.arange(counts.shape[0]) if rows is None else rows
    placed = jax.device_put([(network.params, network.statistics) for network in networks])
    unread = _padded(counts[:0])
    for first in range(0, len(rows), ROWS):
        block = rows[first : first + ROWS]
        batch = ntm.Batch(
            unread if config.model == "zeroshot" else _padded(counts[block]),
            None if embeddings is None else jax.device_put(np.pad(embeddings[block], ((0, ROWS - len(block)), (0, 0)))),
        )
        yield np.stack([_infer(*network, batch, config) for network in placed])[:, : len(block)]
