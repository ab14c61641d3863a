"""Spread work over cores, devices and hosts."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import jax
import numpy as np
import psutil
from jax.experimental import multihost_utils
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from jaxtyping import PyTree

from jaxtopics import cores

AXIS = "work"
OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# Without this a GPU adds scattered values, and picks kernels, differently from run to run. A CPU ignores it.
REPEATABLE = {"xla_gpu_deterministic_ops": True}
# A program that has a core to itself is not split over threads, and may use that core's widest vectors.
ONE_CORE = {"xla_cpu_prefer_vector_width": 512, "xla_disable_hlo_passes": "cpu-parallel-task-assigner"}


def on_cpu() -> bool:
    """Whether JAX computes on the CPU, and not on an accelerator."""
    return jax.default_backend() == "cpu"


def concurrent_programs() -> int:
    """How many programs to run at once.

    Our programs are too small for XLA to spread well over a CPU's cores, so each core gets one of its own.
    Several devices must all run their programs in the same order, and so one at a time.
    """
    if not on_cpu() or jax.device_count() > 1:
        return 1
    return cores.count()


def small_program_options() -> dict[str, Any]:
    """XLA's options for a program of which a CPU runs one on each core."""
    return REPEATABLE | ONE_CORE if on_cpu() else REPEATABLE


def _control_group_limits() -> Iterator[int]:
    """A container's and Slurm's limits on memory: those of this process's control groups, and of all above them."""
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else ():
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents) if controllers in ("", "memory") else ():
            file = GROUPS / controllers / folder / ("memory.limit_in_bytes" if controllers else "memory.max")
            with suppress(OSError, ValueError):  # no limit is "max"
                yield int(file.read_text())


def host_memory() -> int:
    """The bytes that this process may use."""
    return min([psutil.virtual_memory().total, *_control_group_limits()])


def memory() -> int:
    """The bytes that every device of every host can hold, so that all hosts choose the same shapes."""
    limits = [(device.memory_stats() or {}).get("bytes_limit") or host_memory() for device in jax.local_devices()]
    mebibytes = min(limits) // 2**20  # which fit the 32 bits that hosts exchange
    return least(mebibytes) * 2**20


def least(value: int) -> int:
    """The least of all hosts' values. Every host must ask.

    Args:
        value: This host's, under 2**31.

    Returns:
        The same number on every host.
    """
    return value if jax.process_count() == 1 else int(multihost_utils.process_allgather(np.int32(value)).min())


def agree(tree: PyTree) -> PyTree:
    """Let the first host decide, for steps that all hosts must take together. Every host must ask.

    Args:
        tree: This host's values, in the same structure and shapes as the others'.

    Returns:
        The first host's values.
    """
    return tree if jax.process_count() == 1 else multihost_utils.broadcast_one_to_all(jax.tree.map(np.asarray, tree))


def _sharding(*axes: str) -> NamedSharding:
    return NamedSharding(Mesh(np.array(jax.devices()), (AXIS,)), PartitionSpec(*axes))


def _place(tree: PyTree, sharding: NamedSharding) -> PyTree:
    if jax.process_count() == 1:
        return jax.device_put(tree, sharding)

    def place(x: Any) -> jax.Array:
        if getattr(x, "sharding", None) == sharding:
            return x
        return jax.make_array_from_callback(np.shape(x), sharding, np.asarray(x).__getitem__)

    return jax.tree.map(place, tree)


def replicate(tree: PyTree) -> PyTree:
    """Copy arrays to every device.

    Args:
        tree: Arrays that every host holds alike.

    Returns:
        The same tree, whole on each device.
    """
    return _place(tree, _sharding())


def split(tree: PyTree) -> PyTree:
    """Deal the leading axis of arrays over all devices.

    Args:
        tree: Arrays that every host holds alike. The number of devices must divide their leading axis.

    Returns:
        The same tree, with an equal run of rows on each device.
    """
    return _place(tree, _sharding(AXIS))


def gather(tree: PyTree) -> PyTree:
    """Bring whole arrays to every host. Every host must ask.

    Args:
        tree: Arrays, wherever they lie.

    Returns:
        The same tree, as NumPy arrays.
    """

    def whole(x: Any) -> np.ndarray:
        if getattr(x, "is_fully_addressable", True):
            return np.asarray(x)
        return multihost_utils.process_allgather(x, tiled=True)

    return jax.tree.map(whole, tree)


def sharded(
    function: Callable[[PyTree, PyTree], PyTree], options: dict[str, Any] = REPEATABLE
) -> Callable[..., PyTree]:
    """Compile a function to run on every device, each on its part of the work.

    Args:
        function: `function(shared, work)`. It sees all of `shared`, and one device's part of `work`'s leading axis.
        options: XLA's, for the compiler.

    Returns:
        A function of the same arguments, whose results are the devices' joined along the leading axis.
    """
    work = _sharding(AXIS)
    mapped = jax.shard_map(
        function, mesh=work.mesh, in_specs=(PartitionSpec(), work.spec), out_specs=work.spec, check_vma=False
    )
    return jax.jit(mapped, out_shardings=work, compiler_options=options)
