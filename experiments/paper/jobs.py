"""Run a launch's cells side by side. One cell leaves a GPU idle while it compiles, counts words and scores topics."""

import logging
import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

from absl import flags

from experiments import launch
from jaxtopics import cores

JOBS = flags.DEFINE_integer(
    "jobs", None, "Cells at once, each in a process. By default up to 6 on a GPU, and 1 elsewhere.", lower_bound=1
)
MOST_JOBS = 6  # as kept an H100 busy
CORES_PER_JOB = 2
BYTES_PER_JOB = 6 * 10**9  # of a GPU: the largest cell of the published grid, and CUDA's own, with room to spare
MEMORY_SHARE = 0.75  # of a GPU, that JAX takes by default


def _usual_jobs() -> int:
    """On a CPU, one cell's seeds already fill the cores."""
    import jax

    from jaxtopics import devices

    if jax.default_backend() != "gpu":
        return 1
    return max(1, min(MOST_JOBS, cores.count() // CORES_PER_JOB, devices.memory() // BYTES_PER_JOB))


def _start_worker(values: dict[str, Any], jobs: int) -> None:
    """Take the launch's flags, and an equal share of the GPU's memory."""
    for name, value in values.items():
        setattr(flags.FLAGS, name, value)
    flags.FLAGS.mark_as_parsed()
    logging.getLogger().setLevel(logging.WARNING)
    if not {"XLA_CLIENT_MEM_FRACTION", "XLA_PYTHON_CLIENT_MEM_FRACTION"} & os.environ.keys():
        os.environ["XLA_CLIENT_MEM_FRACTION"] = f"{MEMORY_SHARE / jobs:.3f}"


def _run_cell(compute: Callable[[dict], Any], settings: dict) -> None:
    launch.cell(settings, partial(compute, settings))


def run_cells(cells: Sequence[dict], compute: Callable[[dict], Any]) -> None:
    """Work out cells, and leave their results in `--out`.

    Args:
        cells: Each one's settings. Equal ones run once.
        compute: From those to its result. A function at the top of a module, so that another process can find it.
    """
    distinct = [cell for index, cell in enumerate(cells) if cell not in cells[:index]]
    jobs = min(JOBS.value or _usual_jobs(), len(distinct))
    if jobs <= 1:
        for settings in distinct:
            _run_cell(compute, settings)
        return
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, spawn, _start_worker, (launch.flag_values(), jobs)) as pool:
        list(pool.map(partial(_run_cell, compute), distinct))
