"""Train many seeds of `ntm`: vmapped in groups that fit in memory, over all cores, devices and hosts."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from typing import Any, NamedTuple

import jax
import numpy as np
from jaxtyping import Array, Float, Int, PyTree

from jaxtopics import devices, ntm
from jaxtopics.io.storage import Snapshots
from jaxtopics.ntm import Npmi
from jaxtopics.progress import progress_bar
from jaxtopics.training.own_loss import OwnLoss
from jaxtopics.training.parts import Parts


class Problem(NamedTuple):
    """What every seed shares."""

    data: ntm.Data
    config: ntm.Config
    hyper: ntm.Hyper
    npmi: Npmi | None
    auxiliary: OwnLoss | None = None


class Guidance(NamedTuple):
    """What each seed is given, if anything: topics to start from, and a topic for each document to lean to."""

    betas: Float[np.ndarray, "seeds topics words"] | None = None
    anchors: Int[np.ndarray, "seeds documents"] | None = None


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

    return devices.sharded(group, devices.small_program_options())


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


def train_seeds(
    seeds: Sequence[int],
    parts: Parts,
    config: ntm.Config,
    hyper: ntm.Hyper,
    npmi: Npmi | None,
    epochs: int,
    guidance: Guidance | None = None,
    snapshots: Snapshots | None = None,
    auxiliary: OwnLoss | None = None,
) -> list[ntm.Fitted]:
    """`ntm.fit` for each seed, a turn at a time so as to show progress and to leave snapshots.

    A turn is a pass over one part of the corpus. It is an epoch to `ntm`, and so to `hyper.warmup_epochs`.
    """
    common = devices.replicate((config, ntm.Hyper(*np.array(hyper, np.float32)), npmi, auxiliary))

    @lru_cache(1)
    def part(index: int) -> tuple[Problem, np.ndarray | slice]:
        rows, data = parts[index]
        return Problem(devices.replicate(data), *common), rows

    size, turns = seeds_per_device(part(0)[0], len(seeds)) * jax.device_count(), epochs * len(parts)
    groups = np.resize(np.arange(len(seeds)), (math.ceil(len(seeds) / size), size))  # the last may repeat seeds
    numbers, (betas, anchors) = np.asarray(seeds, np.uint32), guidance or Guidance()

    def start(group: np.ndarray) -> ntm.State:
        own = devices.split((numbers[group], None if betas is None else betas[group]))
        return _over_seeds(_start)(part(0)[0], own)

    def train(group: np.ndarray, state: ntm.State, problem: Problem, rows: Any) -> tuple[ntm.State, np.ndarray]:
        own = devices.split((numbers[group], None if anchors is None else anchors[group][:, rows]))
        state, loss = _over_seeds(_epoch)(problem, (*own, state))
        return state, devices.gather(loss)

    # A group's entry is its state while it trains, and then its parameters and statistics.
    results: dict[int, Any] = {}
    losses, done = np.zeros((len(groups), size, epochs), np.float32), [0] * len(groups)
    if snapshots and (saved := snapshots.read()):
        leaves, done = saved[0], saved[1]["turns"]
        state = start(groups[0])
        shapes = {i: state if n < turns else (state.params, 0) for i, n in enumerate(done) if n}
        results, losses = jax.tree.unflatten(jax.tree.structure((shapes, 0)), leaves)

    with (
        progress_bar("Training", len(groups) * turns) as advance,
        ThreadPoolExecutor(devices.concurrent_programs()) as pool,
    ):
        advance(sum(done))
        while waiting := [i for i, n in enumerate(done) if n < turns][: devices.concurrent_programs()]:
            states = [devices.split(results[i]) if done[i] else start(groups[i]) for i in waiting]
            problems, rows = zip(*(part(done[i] % len(parts)) for i in waiting), strict=True)
            trained = list(pool.map(train, groups[waiting], states, problems, rows))
            for i, problem, (state, loss) in zip(waiting, problems, trained, strict=True):
                losses[i, :, done[i] // len(parts)] += loss / len(parts)
                done[i] += 1
                results[i] = state if done[i] < turns else devices.gather(_over_seeds(_finish)(problem, (state,)))
                advance(1, f"loss {loss[0]:.1f}")
            if snapshots and devices.agree(snapshots.due()):
                snapshots.write((devices.gather(results), losses), {"turns": done})

    def fitted(group: int, place: int) -> ntm.Fitted:
        return jax.tree.map(lambda x: x[place], ntm.Fitted._make([*results[group], losses[group]]))

    return [fitted(*divmod(index, size)) for index in range(len(seeds))]
