"""Train many seeds of `ntm`: vmapped in groups that fit in memory, over all cores, devices and hosts."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, NamedTuple

import jax
import numpy as np
from jaxtyping import Array, Float, Int, PyTree
from scipy import sparse

from jaxtopics import devices, ntm
from jaxtopics.ntm.coherence import Npmi
from jaxtopics.progress import progress_bar
from jaxtopics.storage import Snapshots

SNAPSHOT_SECONDS = 60.0
CPU_OPTIONS = {"xla_cpu_prefer_vector_width": 512, "xla_disable_hlo_passes": "cpu-parallel-task-assigner"}
GPU_OPTIONS = {"xla_gpu_deterministic_ops": True}


class Problem(NamedTuple):
    """What every seed shares."""

    data: ntm.Data
    config: ntm.Config
    hyper: ntm.Hyper
    npmi: Npmi | None


class Guidance(NamedTuple):
    """What each seed is given, if anything: topics to start from, and a topic for each document to lean to."""

    betas: Float[np.ndarray, "seeds topics words"] | None = None
    anchors: Int[np.ndarray, "seeds documents"] | None = None


class Part(NamedTuple):
    rows: Int[np.ndarray, " documents"] | slice  # of the corpus
    data: ntm.Data


def _start(problem: Problem, seed: Int[Array, ""], beta: Array | None) -> ntm.State:
    return ntm.init(jax.random.key(seed), problem.data.batch(), problem.config, problem.hyper, beta)


def _epoch(problem: Problem, seed: Int[Array, ""], anchors: Array | None, state: ntm.State) -> tuple[ntm.State, Array]:
    return ntm.epoch(jax.random.key(seed), state, *problem, anchors=anchors)


def _finish(problem: Problem, state: ntm.State) -> tuple[dict, Array]:
    return state.params, ntm.statistics(state.params, problem.data, problem.config)


@cache
def _over_seeds(function: Callable[..., PyTree]) -> Callable[[Problem, tuple], PyTree]:
    """Compile one seed's function for a group of seeds, which is dealt over the devices."""

    def group(problem: Problem, work: tuple) -> PyTree:
        if len(jax.tree.leaves(work)[0]) > 1:
            return jax.vmap(lambda own: function(problem, *own))(work)
        # A batch axis of one would send the CPU's products to slower, batched kernels.
        return jax.tree.map(lambda x: x[None], function(problem, *jax.tree.map(lambda x: x[0], work)))

    return devices.sharded(group, compiler_options=CPU_OPTIONS if devices.on_cpu() else GPU_OPTIONS)


def _bytes(tree: PyTree) -> int:
    return sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(tree))


def seeds_per_device(problem: Problem, seeds: int) -> int:
    """How many seeds one program holds. A CPU is fastest with one, whose arrays then stay in a core's cache."""
    if devices.on_cpu():
        return 1
    state = jax.eval_shape(_start, problem, np.uint32(0), None)
    activations = 4 * len(problem.data.strata) * problem.data.counts.words
    room = max(1, devices.memory() // 2 // (3 * _bytes(state) + 8 * activations))
    wanted = math.ceil(seeds / jax.device_count())
    return math.ceil(wanted / math.ceil(wanted / room))  # equal groups, so that one program serves them all


def make_parts(
    counts: sparse.csr_array, embeddings: np.ndarray | None, targets: sparse.csr_array | None, batch_size: int
) -> list[Part]:
    """The corpus as one part on the device or, if it is too large for that, as several on the host."""
    size = 8 * sum(matrix.nnz for matrix in (counts, targets) if matrix is not None)
    size += 0 if embeddings is None else 4 * embeddings.size
    number = math.ceil(size / (devices.memory() / 4))
    if number <= 1:
        return [Part(slice(None), ntm.make_data(counts, embeddings, batch_size, targets))]

    def part(rows: np.ndarray) -> Part:
        own_embeddings, own_targets = (None if x is None else x[rows] for x in (embeddings, targets))
        return Part(rows, jax.device_get(ntm.make_data(counts[rows], own_embeddings, batch_size, own_targets)))

    return [
        part(np.sort(rows)) for rows in np.array_split(np.random.default_rng(0).permutation(counts.shape[0]), number)
    ]


def train_seeds(
    seeds: Sequence[int],
    parts: list[Part],
    config: ntm.Config,
    hyper: ntm.Hyper,
    npmi: Npmi | None,
    epochs: int,
    guidance: Guidance | None = None,
    snapshots: Snapshots | None = None,
) -> list[ntm.Fitted]:
    """`ntm.fit` for each seed, an epoch at a time so as to show progress and to leave snapshots.

    Each part of the corpus is an epoch to `ntm`, and comes to the device for its turn if there are several.
    """
    hyper = hyper._replace(warmup_epochs=np.multiply(hyper.warmup_epochs, len(parts)))
    shared = devices.replicate(Problem(parts[0].data, config, ntm.Hyper(*np.array(hyper, np.float32)), npmi))
    size = seeds_per_device(shared, len(seeds)) * jax.device_count()
    groups = np.resize(np.arange(len(seeds)), (math.ceil(len(seeds) / size), size))  # the last may repeat seeds
    numbers, (betas, anchors) = np.asarray(seeds, np.uint32), guidance or Guidance()

    def start(group: np.ndarray) -> ntm.State:
        return _over_seeds(_start)(shared, devices.split((numbers[group], None if betas is None else betas[group])))

    def train(problem: Problem, part: Part, group: np.ndarray, state: ntm.State) -> tuple[ntm.State, np.ndarray]:
        own = devices.split((numbers[group], None if anchors is None else anchors[group][:, part.rows]))
        state, loss = _over_seeds(_epoch)(problem, (*own, state))
        return state, devices.gather(loss)

    # A group's entry is its state while it trains, and then its parameters and statistics.
    results: dict[int, Any] = {}
    losses, done = np.zeros((len(groups), size, epochs), np.float32), [0] * len(groups)
    if snapshots and (saved := snapshots.read()):
        leaves, done = saved[0], saved[1]["epochs"]
        state = start(groups[0])
        shapes = {i: state if n < epochs else (state.params, 0) for i, n in enumerate(done) if n}
        results, losses = jax.tree.unflatten(jax.tree.structure((shapes, 0)), leaves)

    saved_at = time.monotonic()
    with progress_bar("Training", len(groups) * epochs) as advance, ThreadPoolExecutor(devices.lanes()) as pool:
        advance(sum(done))
        while waiting := [i for i, n in enumerate(done) if n < epochs][: devices.lanes()]:
            states = [devices.split(results[i]) if done[i] else start(groups[i]) for i in waiting]
            for part in parts:
                problem = shared if part is parts[0] else shared._replace(data=devices.replicate(part.data))
                states, loss = zip(*pool.map(partial(train, problem, part), groups[waiting], states), strict=True)
                losses[waiting, :, [done[i] for i in waiting]] += np.stack(loss) / len(parts)
            advance(len(waiting), f"loss {loss[0][0]:.1f}")
            for i, state in zip(waiting, states, strict=True):
                done[i] += 1
                results[i] = state if done[i] < epochs else devices.gather(_over_seeds(_finish)(shared, (state,)))
            if snapshots and devices.agree(time.monotonic() - saved_at > SNAPSHOT_SECONDS):
                snapshots.write((devices.gather(results), losses), {"epochs": done})
                saved_at = time.monotonic()

    def fitted(group: int, place: int) -> ntm.Fitted:
        return jax.tree.map(lambda x: x[place], ntm.Fitted._make([*results[group], losses[group]]))

    return [fitted(*divmod(index, size)) for index in range(len(seeds))]
