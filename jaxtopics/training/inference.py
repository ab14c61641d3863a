"""Every seed's topic weights for any number of documents, from a few compiled shapes."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int
from scipy import sparse

from jaxtopics import cores, devices, ntm
from jaxtopics.features.documents import Documents
from jaxtopics.ntm.support.layout import choose_layout
from jaxtopics.streams import map_ahead
from jaxtopics.training.ensemble import Ensemble

ROWS = 512  # of every block, so that a document's weights are rounded alike in any company

T = TypeVar("T")
Rows = Int[np.ndarray, " rows"]
Block = Float[np.ndarray, "seeds block topics"]


def _infer_seeds(networks: tuple[dict, Array], batch: ntm.Batch, config: ntm.Config) -> Array:
    """Seeds go in turn and not under `vmap`, whose kernels would round differently for each number of them."""
    if isinstance(batch.counts, ntm.SparseCounts) and choose_layout(batch.counts.shape[1]).dense_counts:
        batch = batch._replace(counts=batch.counts.to_dense())
    return jax.lax.map(lambda network: ntm.infer(network[0], network[1], batch, config), networks)


@cache
def _program() -> Callable[..., Array]:
    return jax.jit(_infer_seeds, compiler_options=devices.small_program_options())


def _padded(counts: sparse.csr_array) -> ntm.SparseCounts:
    """Entries are padded to a power of four."""
    room = 4 ** max(6, (counts.nnz.bit_length() + 1) // 2)
    rows, columns = counts.tocoo().coords
    padding = (0, room - counts.nnz)
    entries = (np.pad(rows, padding, constant_values=ROWS - 1), np.pad(columns, padding), np.pad(counts.data, padding))
    rows, columns, values = jax.device_put(entries)
    return ntm.SparseCounts(rows, columns, values, (ROWS, counts.shape[1]))


class Inference:
    """Some seeds' encoders, placed on the device once, and the documents that they are to read.

    Args:
        ensemble: The seeds.
        documents: With their embeddings, if the model reads any.
    """

    def __init__(self, ensemble: Ensemble, documents: Documents) -> None:
        self._config, self._documents = ensemble.config, documents
        encoders = [({"encoder": network.params["encoder"]}, network.statistics) for network in ensemble.networks]
        self._networks = jax.device_put(jax.tree.map(lambda *seeds: np.stack(seeds), *encoders))
        self._no_counts = _padded(documents.counts[:0])

    def _weights(self, rows: Rows) -> Block:
        counts, embeddings = self._documents.counts, self._documents.embeddings
        batch = ntm.Batch(
            self._no_counts if self._config.model == "zeroshot" else _padded(counts[rows]),
            None if embeddings is None else jax.device_put(np.pad(embeddings[rows], ((0, ROWS - len(rows)), (0, 0)))),
        )
        return np.asarray(_program()(self._networks, batch, self._config))[:, : len(rows)]

    def map(self, use: Callable[[slice, Block], T], rows: Rows) -> list[T]:
        """Work out every seed's weights a block of documents at a time, on every core.

        Args:
            use: Takes a block's places in `rows`, and its weights as [seeds, block, topics].
            rows: [rows]. Which documents.

        Returns:
            What `use` gave for each block, in order.
        """
        blocks = [slice(first, first + ROWS) for first in range(0, len(rows), ROWS)]
        return list(map_ahead(lambda places: use(places, self._weights(rows[places])), blocks, cores.count()))


def compile_inference(seeds: int, config: ntm.Config, documents: Documents) -> None:
    """Have the program ready that `Inference` will need.

    Args:
        seeds: How many networks it will run.
        config: Their model.
        documents: Those that they will read.
    """
    counts, embeddings = documents.counts, documents.embeddings

    def untrained() -> ntm.Fitted:
        batch = ntm.Batch(jnp.zeros((1, counts.shape[1])), None if embeddings is None else jnp.asarray(embeddings[:1]))
        params = ntm.init(jax.random.key(0), batch, config).params
        return ntm.Fitted({"encoder": params["encoder"]}, jnp.zeros((2, 2 * config.num_topics)), jnp.zeros(0))

    network = jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), jax.eval_shape(untrained))
    ensemble = Ensemble(config, list(range(seeds)), [network] * seeds)
    Inference(ensemble, documents).map(lambda *_: None, np.flatnonzero(documents.usable)[:ROWS])
