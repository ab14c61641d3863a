"""Spread work over cores, devices and hosts."""

from collections.abc import Callable
from typing import Any

import jax
import numpy as np
import psutil
from jax.experimental import multihost_utils
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from jaxtyping import PyTree

from jaxtopics import cores

AXIS = "work"
# Without this a GPU adds scattered values, and picks kernels, differently from run to run. A CPU ignores it.
REPEATABLE = {"xla_gpu_deterministic_ops": True}
ONE_CORE = {"xla_cpu_prefer_vector_width": 512, "xla_disable_hlo_passes": "cpu-parallel-task-assigner"}


def on_cpu() -> bool:
    return jax.default_backend() == "cpu"


def lanes() -> int:
    """How many programs to run at once.

    Our programs are too small for XLA to spread well over a CPU's cores, so each core gets one of its own.
    Several devices must all run their programs in the same order, which takes one lane.
    """
    if not on_cpu() or jax.device_count() > 1:
        return 1
    return cores.count()


def small_program_options() -> dict[str, Any]:
    """XLA's options for a program of which a CPU runs one on each core."""
    return REPEATABLE | ONE_CORE if on_cpu() else REPEATABLE


def host_memory() -> int:
    return psutil.virtual_memory().total


def memory() -> int:
    """The bytes that one device can hold."""
    return (jax.local_devices()[0].memory_stats() or {}).get("bytes_limit") or host_memory()


def agree(tree: PyTree) -> PyTree:
    """The first host's values, for steps that all hosts must take together."""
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
    """Copy arrays, which every host holds alike, to every device."""
    return _place(tree, _sharding())


def split(tree: PyTree) -> PyTree:
    """Deal the leading axis of arrays, which every host holds alike, over all devices."""
    return _place(tree, _sharding(AXIS))


def gather(tree: PyTree) -> PyTree:
    """Bring whole arrays to every host."""

    def whole(x: Any) -> np.ndarray:
        return (
            np.asarray(x)
            if getattr(x, "is_fully_addressable", True)
            else multihost_utils.process_allgather(x, tiled=True)
        )

    return jax.tree.map(whole, tree)


def sharded(
    function: Callable[[PyTree, PyTree], PyTree], options: dict[str, Any] = REPEATABLE
) -> Callable[..., PyTree]:
    """Compile `function(shared, work)` to run on every device, each on its part of `work`'s leading axis."""
    work = _sharding(AXIS)
    mapped = jax.shard_map(
        function, mesh=work.mesh, in_specs=(PartitionSpec(), work.spec), out_specs=work.spec, check_vma=False
    )
    return jax.jit(mapped, out_shardings=work, compiler_options=options)
