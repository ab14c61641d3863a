"""Train many seeds of `ntm`: vmapped in groups that fit in memory, over all cores, devices and hosts."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cache, lru_cache, partial
from typing import NamedTuple

import jax
import numpy as np
from jaxtyping import Array, Float, Int, PyTree

from jaxtopics import devices, ntm
from jaxtopics.io.storage import Snapshots
from jaxtopics.ntm import Npmi
from jaxtopics.progress import progress_bar
from jaxtopics.training.own_loss import OwnLoss
from jaxtopics.training.parts import Parts, Rows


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


class _Network(NamedTuple):
    """What is kept of a state once it is trained: `ntm.Fitted`, less the losses."""

    params: dict
    statistics: Array | np.ndarray


def _start(problem: Problem, seed: Int[Array, ""], beta: Array | None) -> ntm.State:
    return ntm.init(jax.random.key(seed), problem.data.batch(), problem.config, problem.hyper, beta)


def _epoch(problem: Problem, seed: Int[Array, ""], anchors: Array | None, state: ntm.State) -> tuple[ntm.State, Array]:
    return ntm.epoch(jax.random.key(seed), state, *problem, anchors=anchors)


def _finish(problem: Problem, state: ntm.State) -> _Network:
    return _Network(state.params, ntm.statistics(state.params, problem.data, problem.config))


@cache
def _over_seeds(function: Callable[..., PyTree]) -> Callable[[Problem, tuple], PyTree]:
    """Compile one seed's function for a group of seeds, which is dealt over the devices."""

    def group(problem: Problem, work: tuple) -> PyTree:
        if len(jax.tree.leaves(work)[0]) > 1:
            return jax.vmap(lambda per_seed: function(problem, *per_seed))(work)
        # A batch axis of one would send the CPU's products to slower, batched kernels.
        only_seed = jax.tree.map(lambda x: x[0], work)
        return jax.tree.map(lambda x: x[None], function(problem, *only_seed))

    return devices.sharded(group, devices.small_program_options())


def _bytes(tree: PyTree) -> int:
    return sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(tree))


def seeds_per_device(problem: Problem, seeds: int) -> int:
    """How many seeds one program holds. A CPU is fastest with one, whose arrays then stay in a core's cache.

    Args:
        problem: Only its shapes matter.
        seeds: How many there are to train, over all devices.

    Returns:
        At least 1, and otherwise no more than a device's memory has room for.
    """
    if devices.on_cpu():
        return 1
    state = jax.eval_shape(_start, problem, np.uint32(0), None)
    batch_bytes = 4 * len(problem.data.strata) * problem.data.counts.words  # one [batch, words] array of floats
    seed_bytes = 3 * _bytes(state) + 8 * batch_bytes  # an estimate, with gradients and activations
    room = max(1, devices.memory() // 2 // seed_bytes)  # the other half is for the corpus and N
    wanted = math.ceil(seeds / jax.device_count())
    return math.ceil(wanted / math.ceil(wanted / room))  # equal groups, so that one program serves them all


def _load_part(parts: Parts, common: tuple, index: int) -> tuple[Problem, Rows]:
    """Bring one part of the corpus to every device. `common` has the fields of `Problem` that follow `data`."""
    rows, data = parts[index]
    return Problem(devices.replicate(data), *common), rows


class _Run:
    """The seeds, in groups that are trained as one program, and how far each group has come.

    A group is known by its number. It trains by passes, each over one part of the corpus.
    """

    def __init__(self, seeds: Sequence[int], parts: Parts, common: tuple, epochs: int, guidance: Guidance) -> None:
        self.seeds, self.guidance = np.asarray(seeds, np.uint32), guidance
        self.load_part = lru_cache(1)(partial(_load_part, parts, common))  # the devices keep only the latest
        self.passes_per_epoch, self.passes_per_group = len(parts), epochs * len(parts)

        first_problem, _ = self.load_part(0)
        self.group_size = seeds_per_device(first_problem, len(seeds)) * jax.device_count()
        num_groups = math.ceil(len(seeds) / self.group_size)
        # Each group's places in `seeds`. The last is filled up with seeds from the first.
        self.members = np.resize(np.arange(len(seeds)), (num_groups, self.group_size))

        self.passes_done = [0] * num_groups
        self.states: dict[int, ntm.State] = {}  # of the groups in training
        self.networks: dict[int, _Network] = {}  # of those that have finished, on the host
        self.losses = np.zeros((num_groups, self.group_size, epochs), np.float32)

    def unfinished(self) -> list[int]:
        """The groups that have passes left to make."""
        return [group for group, done in enumerate(self.passes_done) if done < self.passes_per_group]

    def train(self, groups: list[int], pool: Executor) -> list[Float[np.ndarray, " seeds"]]:
        """Make the next pass of each of `groups`, all at once, and give their losses."""
        states = [devices.split(self.states[group]) if group in self.states else self._init(group) for group in groups]
        next_parts = [self.load_part(self.passes_done[group] % self.passes_per_epoch) for group in groups]
        results = list(pool.map(self._pass, groups, states, next_parts))
        for group, (problem, _), (state, loss) in zip(groups, next_parts, results, strict=True):
            self._record(group, problem, state, loss)
        return [loss for _, loss in results]

    def _init(self, group: int) -> ntm.State:
        members, betas = self.members[group], self.guidance.betas
        first_problem, _ = self.load_part(0)
        per_seed = devices.split((self.seeds[members], None if betas is None else betas[members]))
        return _over_seeds(_start)(first_problem, per_seed)

    def _pass(self, group: int, state: ntm.State, part: tuple[Problem, Rows]) -> tuple[ntm.State, np.ndarray]:
        """This runs in a thread, so it changes nothing here."""
        problem, rows = part
        members, anchors = self.members[group], self.guidance.anchors
        per_seed = devices.split((self.seeds[members], None if anchors is None else anchors[members][:, rows]))
        state, loss = _over_seeds(_epoch)(problem, (*per_seed, state))
        return state, devices.gather(loss)

    def _record(self, group: int, problem: Problem, state: ntm.State, loss: np.ndarray) -> None:
        """Keep what a pass gave. After a group's last, its network takes the place of its state."""
        epoch = self.passes_done[group] // self.passes_per_epoch
        self.losses[group, :, epoch] += loss / self.passes_per_epoch
        self.passes_done[group] += 1
        self.states[group] = state
        if self.passes_done[group] == self.passes_per_group:
            self.networks[group] = devices.gather(_over_seeds(_finish)(problem, (self.states.pop(group),)))

    def save(self, snapshots: Snapshots) -> None:
        """Write a snapshot. Every host must call this, as each holds some of the states."""
        snapshots.write((devices.gather(self.states), self.networks, self.losses), {"passes": self.passes_done})

    def restore(self, leaves: list[np.ndarray], position: dict) -> None:
        """Go on from what `save` wrote. Only its leaves were kept, so a new state supplies the structure."""
        self.passes_done = position["passes"]
        state = self._init(0)
        states = {group: state for group in self.unfinished() if self.passes_done[group]}
        finished = [group for group, done in enumerate(self.passes_done) if done == self.passes_per_group]
        networks = dict.fromkeys(finished, _Network(state.params, statistics=np.empty(0)))
        structure = jax.tree.structure((states, networks, self.losses))
        self.states, self.networks, self.losses = jax.tree.unflatten(structure, leaves)

    def fitted(self, index: int) -> ntm.Fitted:
        """The trained network of `seeds[index]`."""
        group, place = divmod(index, self.group_size)
        whole_group = ntm.Fitted._make([*self.networks[group], self.losses[group]])
        return jax.tree.map(lambda x: x[place], whole_group)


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
    """`ntm.fit` for each seed, a pass over one part of the corpus at a time, to show progress and leave snapshots.

    Args:
        seeds: A network is trained from each.
        parts: The corpus.
        config: The model.
        hyper: The same for every seed. To `ntm` each pass is an epoch, so `warmup_epochs` counts passes.
        npmi: [words, words]. N, or None to train without the coherence loss.
        epochs: How many times to go through all the parts.
        guidance: Each seed's starting topics and anchors, in the order of `seeds`.
        snapshots: Where to resume from, and to save progress whenever that is due.
        auxiliary: The user's own loss.

    Returns:
        The networks in the order of `seeds`, on the host. Any that diverged are among them.
    """
    common = devices.replicate((config, ntm.Hyper(*np.array(hyper, np.float32)), npmi, auxiliary))
    run = _Run(seeds, parts, common, epochs, guidance or Guidance())
    if snapshots and (saved := snapshots.read()):
        run.restore(*saved)

    at_once, passes = devices.concurrent_programs(), len(run.members) * run.passes_per_group
    with progress_bar("Training", passes) as advance, ThreadPoolExecutor(at_once) as pool:
        advance(sum(run.passes_done))
        while groups := run.unfinished()[:at_once]:
            for loss in run.train(groups, pool):
                advance(1, f"loss {loss[0]:.1f}")
            if snapshots and devices.agree(snapshots.due()):
                run.save(snapshots)
    return [run.fitted(index) for index in range(len(seeds))]
