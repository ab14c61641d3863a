"""A map of the documents. Each topic is an island, with an area for its size, among those of its group.

Groups are placed by classical multidimensional scaling of their centres, and so are the topics in each. A document's
place on its island comes from the island's first two principal components. So the time is linear.
"""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from scipy import linalg

from jaxtopics.training.clusters import cluster_means

DIMENSIONS = 32  # that the islands' components are sought in: those in which documents vary most about their topics
SAMPLE = 4000  # documents that those are found from
TOPIC_GAP, GROUP_GAP = 1.08, 1.06  # multiply the radii, to leave water between them
ROUNDS = 150  # of moving circles, in the first half of which they are drawn together too

Points = Float[np.ndarray, "points 2"]


class Layout(NamedTuple):
    """Places in a square from 0 to 1."""

    documents: Points
    islands: Points  # each topic's centre
    radii: Float[np.ndarray, " topics"]


def _components(vectors: Float[np.ndarray, "points dimensions"], number: int) -> Float[np.ndarray, "dimensions number"]:
    """The main directions of centred vectors. There are zeros for any that they lack."""
    width = vectors.shape[1]
    directions = linalg.eigh(vectors.T @ vectors, subset_by_index=(max(0, width - number), width - 1))[1][:, ::-1]
    return np.pad(directions, ((0, 0), (0, number - directions.shape[1])))


def pack_circles(vectors: Float[np.ndarray, "points dimensions"], radii: Float[np.ndarray, " points"]) -> Points:
    """Lay out circles that lie near where their vectors do, close together, and hardly overlap.

    Args:
        vectors: [points, dimensions].
        radii: [points].

    Returns:
        [points, 2]. Their centres, about 0.
    """
    offsets = vectors - vectors.mean(axis=0)
    left, lengths, _ = linalg.svd(offsets, full_matrices=False)
    centres = np.pad((left * lengths)[:, :2], ((0, 0), (0, max(0, 2 - len(lengths))))).astype(float)
    centres += np.random.default_rng(0).normal(0, 1e-3 * centres.std() + 1e-9, centres.shape)
    centres *= np.linalg.norm(radii) / np.abs(centres).max()
    needed = radii[:, None] + radii[None]
    yielding = radii[None] ** 2 / (radii[:, None] ** 2 + radii[None] ** 2)  # a small circle makes way for a large one
    for step in range(ROUNDS if len(radii) > 1 else 0):
        centres *= 0.97 if 2 * step < ROUNDS else 1
        apart = centres[:, None] - centres[None]
        distances = np.linalg.norm(apart, axis=2).clip(1e-9)
        centres += np.einsum("ab,abx->ax", (needed - distances).clip(0) * yielding / distances, apart)
    return centres - ((centres + radii[:, None]).max(axis=0) + (centres - radii[:, None]).min(axis=0)) / 2


def _on_disc(offsets: Float[np.ndarray, "points dimensions"]) -> Points:
    """Each keeps its direction and its rank in distance, which spreads them evenly over a disc of radius 1."""
    x, y = (offsets @ _components(offsets, 2)).T
    ranks = np.argsort(np.argsort(np.hypot(x, y), kind="stable"))
    angles = np.where(np.hypot(x, y) > 1e-6, np.arctan2(y, x), 2.4 * ranks)  # copies of one text go round a spiral
    return np.sqrt((ranks + 0.5) / len(ranks))[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def lay_out(
    vectors: Float[np.ndarray, "documents dimensions"],
    topics: Int[np.ndarray, " documents"],
    groups: Int[np.ndarray, " topics"],
) -> Layout:
    """Map a corpus.

    Args:
        vectors: [documents, dimensions]. At least one.
        topics: [documents]. Each one's nearest topic.
        groups: [topics]. Each one's group.

    Returns:
        The places. A topic with no documents has a radius of 0.
    """
    sizes, means = np.bincount(topics, minlength=len(groups)), cluster_means(vectors, topics, len(groups))
    radii, islands = np.sqrt(sizes), np.zeros((len(groups), 2))
    by_group = [np.flatnonzero((groups == group) & (sizes > 0)) for group in np.unique(groups[sizes > 0])]
    for own in by_group:
        islands[own] = pack_circles(means[own], TOPIC_GAP * radii[own])
    extents = np.array([(np.linalg.norm(islands[own], axis=1) + radii[own]).max() for own in by_group])
    group_means = np.array([np.average(means[own], axis=0, weights=sizes[own]) for own in by_group])
    for own, centre in zip(by_group, pack_circles(group_means, GROUP_GAP * extents), strict=True):
        islands[own] += centre

    sample = slice(None, None, 1 + len(vectors) // SAMPLE)
    basis = _components(vectors[sample] - means[topics[sample]], min(DIMENSIONS, vectors.shape[1]))
    offsets, documents = vectors @ basis - (means @ basis)[topics], islands[topics]
    for topic, rows in enumerate(np.split(np.argsort(topics, kind="stable"), np.cumsum(sizes)[:-1])):
        if len(rows):
            documents[rows] += radii[topic] * _on_disc(offsets[rows])
    side = 2 * (np.abs(islands) + radii[:, None]).max()
    return Layout(documents / side + 0.5, islands / side + 0.5, radii / side)
