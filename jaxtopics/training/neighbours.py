"""Each document's nearest neighbours, and the two things made of them: smooth positions and richer targets."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Self

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from jaxtopics import devices
from jaxtopics.streams import map_ahead
from jaxtopics.training.clusters import Positions, k_means, nearest

DIMENSIONS = 96  # of a position, at most: the search and the clustering take time in proportion
SAMPLE = 20_000  # documents that the projection is fitted on, and whose targets are made at once, to bound memory
EXACT_DOCUMENTS = 30_000  # an exact search is quadratic, so a larger corpus is searched in cells
CELL_DOCUMENTS = 8192  # at most. Smaller cells are faster, but more neighbours then lie across a border
QUERIES = 512  # searched at once, which bounds the [queries, cell] similarities
CELL_STEP = 2048  # cells are padded to a multiple of this, so that few shapes are compiled
MOST_NEIGHBOURS = 15  # more would reach further into other themes
HOPS = 3  # rounds of averaging. Each draws a theme's documents together, but also blurs its border
OWN_SHARE = 0.3  # of a target, kept for the document's words. The rest comes from its neighbours
TARGET_WORDS = 64  # the most distinct words in a target, which keeps a mix of many documents sparse
TARGET_LENGTH = 20.0  # every target's total count, so that long and short documents count alike


def _weighted(features: np.ndarray | sparse.csr_array) -> np.ndarray | sparse.csr_array:
    """Counts become TF-IDF."""
    if isinstance(features, np.ndarray):
        return features
    return sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(features))


def unit_vectors(features: np.ndarray | sparse.csr_array) -> np.ndarray | sparse.csr_array:
    """Ready some documents to be compared by cosine, with no projection or smoothing.

    Args:
        features: [documents, width] embeddings, or sparse [documents, words] counts.

    Returns:
        The embeddings less their mean, or the TF-IDF; each row of length 1.
    """
    return normalize(features - features.mean(axis=0)) if isinstance(features, np.ndarray) else _weighted(features)


def _project(features: np.ndarray | sparse.csr_array) -> Positions:
    """Unit vectors along the main directions of centred embeddings, or of TF-IDF where there are none."""
    features = _weighted(features)
    sample = normalize(features[np.random.default_rng(0).permutation(features.shape[0])[:SAMPLE]])
    rank = min(DIMENSIONS, *sample.shape, max(16, round(2 * math.sqrt(features.shape[0]))))
    directions = randomized_svd(sample, rank, n_iter=3, random_state=0)[2]
    return normalize(np.asarray(features @ directions.T, np.float32), copy=False)


def _cells(positions: Positions, members: np.ndarray, limit: int) -> Iterator[np.ndarray]:
    """Split documents by k-means, again and again, into cells of at most `limit`: n log n in all."""
    if len(members) <= limit:
        yield members
        return
    parts = min(16, math.ceil(2 * len(members) / CELL_DOCUMENTS))
    sample = positions[np.random.default_rng(0).choice(members, min(len(members), 300 * parts), replace=False)]
    labels = nearest(positions[members], k_means(sample, sample[:parts], rounds=8))
    if np.bincount(labels).max() > 0.9 * len(members):  # mostly copies of one text
        labels = np.arange(len(members)) % 2
    for part in np.unique(labels):
        yield from _cells(positions, members[labels == part], CELL_DOCUMENTS)


@partial(jax.jit, static_argnums=3, compiler_options=devices.REPEATABLE)
def _search(cell: Float[Array, "room dimensions"], size: int, first: int, number: int) -> Int[Array, "queries number"]:
    queries = jax.lax.dynamic_slice_in_dim(cell, first, QUERIES)
    similarity = jnp.matmul(queries, cell.T, precision="highest")  # a GPU's default rounding reorders near neighbours
    return jax.lax.top_k(jnp.where(jnp.arange(len(cell))[None] < size, similarity, -jnp.inf), number)[1]


def find_neighbours(positions: Positions, number: int) -> Int[np.ndarray, "documents number"]:
    """Search by dot product. It is exact up to EXACT_DOCUMENTS, and within k-means cells above that.

    Args:
        positions: [documents, dimensions]. Unit vectors.
        number: How many neighbours to find for each.

    Returns:
        [documents, number]. Rows of `positions`: the most similar first, a document itself among them.
    """

    def blocks() -> Iterator[tuple[np.ndarray, Array, int]]:
        for members in _cells(positions, np.arange(len(positions)), EXACT_DOCUMENTS):
            cell = jax.device_put(np.pad(positions[members], ((0, -len(members) % CELL_STEP), (0, 0))))
            yield from ((members, cell, first) for first in range(0, len(members), QUERIES))

    def search(block: tuple[np.ndarray, Array, int]) -> tuple[np.ndarray, np.ndarray]:
        members, cell, first = block
        rows = members[first : first + QUERIES]
        places = np.asarray(_search(cell, len(members), first, number))[: len(rows)]
        return rows, members[places % len(members)]  # a cell with too few documents gives places in its padding

    found = np.empty((len(positions), number), np.int32)
    for rows, neighbours in map_ahead(search, blocks(), devices.concurrent_programs()):
        found[rows] = neighbours
    return found


def _averaging(neighbours: Int[np.ndarray, "rows number"], documents: int) -> sparse.csr_array:
    rows, number = neighbours.shape
    entries = (np.full(neighbours.size, 1 / number, np.float32), neighbours.ravel(), np.arange(rows + 1) * number)
    return sparse.csr_array(entries, (rows, documents))


class Neighbourhood(NamedTuple):
    """Each document's nearest neighbours, and the position that it is clustered by."""

    neighbours: Int[np.ndarray, "documents number"]
    positions: Positions  # averaged over neighbours a few times, which draws each theme's documents together

    @classmethod
    def of(cls, features: np.ndarray | sparse.csr_array, topics: int | None = None) -> Self:
        """Project the documents, find their neighbours, and smooth their positions.

        Args:
            features: [documents, width] embeddings, or sparse [documents, words] counts.
            topics: How many are wanted, if that is known. A document has fewer neighbours where topics are small.

        Returns:
            A neighbourhood whose positions are unit vectors.
        """
        positions = _project(features)
        number = min(MOST_NEIGHBOURS, math.sqrt(len(positions)) / 4, len(positions) / (topics or 1) / 3)
        neighbours = find_neighbours(positions, max(1, round(number)))
        averaging = _averaging(neighbours, len(positions))
        for _ in range(HOPS):
            positions = normalize(averaging @ positions, copy=False)
        return cls(neighbours, positions)

    def mean(self, features: np.ndarray | sparse.csr_array) -> np.ndarray | sparse.csr_array:
        """Average over each document's neighbours.

        Args:
            features: [documents, features], dense or sparse.

        Returns:
            The means, likewise.
        """
        return _averaging(self.neighbours, len(self.neighbours)) @ features


def _thin(mixtures: sparse.csr_array) -> sparse.csr_array:
    """Round rows that sum to 1 to TARGET_WORDS equal parts, by systematic sampling, which has no bias."""
    parts = np.diff(np.floor(np.cumsum(mixtures.data, dtype=float) * TARGET_WORDS + 0.5), prepend=0)
    mixtures.data = (parts / TARGET_WORDS).astype(np.float32)
    mixtures.eliminate_zeros()
    return mixtures.copy()  # frees the room that the zeros took


def neighbour_targets(counts: sparse.csr_array, neighbours: Int[np.ndarray, "documents number"]) -> sparse.csr_array:
    """What the decoder reconstructs: a mix of a document's words and its neighbours'.

    Args:
        counts: [documents, words]. Of the words that are decoded.
        neighbours: [documents, number]. From `find_neighbours`.

    Returns:
        [documents, words]. Each row sums to TARGET_LENGTH, unless there were no words to mix.
    """
    shares = normalize(counts, "l1")
    blocks = []
    for first in range(0, len(neighbours), SAMPLE):
        rows = slice(first, first + SAMPLE)
        neighbour_shares = normalize(_averaging(neighbours[rows], len(neighbours)) @ shares, "l1")
        mixtures = normalize(OWN_SHARE * shares[rows] + (1 - OWN_SHARE) * neighbour_shares, "l1")
        blocks.append(TARGET_LENGTH * _thin(mixtures))
    return sparse.csr_array(sparse.vstack(blocks, format="csr"))
