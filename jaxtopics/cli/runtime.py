"""What a command sets up before it computes, and the library never would on import."""

import os
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from jaxtopics.errors import InputError
from jaxtopics.settings import SWITCH, option

COMPILED_BYTES = 500_000_000  # each new shape of corpus adds programs, so the cache needs a limit
MIN_COMPILE_SECONDS = 0.05  # by default JAX keeps only programs that took a second, and ours are small


@dataclass(frozen=True)
class Launch:
    """The flag of the commands that can run on several hosts."""

    distributed: bool = option(False, SWITCH, "Join the other processes of a Slurm, MPI or hand-made launch.")


def _healed(cache: Path) -> Path:
    """JAX writes a program and then its time of use. One that a full disk left with no time blocks all later writes."""
    for program in cache.glob("*-cache"):
        if not program.with_name(program.name.removesuffix("cache") + "atime").exists():
            program.unlink(missing_ok=True)
    return cache


def start_jax(distributed: bool = False) -> bool:
    """Keep compiled programs between runs, or join the other hosts.

    Args:
        distributed: Join the launch that started this process. No cache of programs is then set up.

    Returns:
        Whether this is the process that writes the results.
    """
    import jax

    from jaxtopics.io.folders import cache_folder

    if distributed:
        count, index = (os.environ.get(name) for name in ("JAX_NUM_PROCESSES", "JAX_PROCESS_ID"))
        try:
            jax.distributed.initialize(
                num_processes=int(count) if count else None, process_id=int(index) if index else None
            )
        except ValueError as error:
            raise InputError(
                f"--distributed found no launch to join ({error}) Start it with srun or mpirun, or set "
                "JAX_COORDINATOR_ADDRESS, JAX_NUM_PROCESSES and JAX_PROCESS_ID."
            ) from error
    elif jax.config.values["jax_compilation_cache_dir"] is None:
        with suppress(OSError):  # with no folder to keep them in, they are compiled again
            jax.config.update("jax_compilation_cache_dir", str(_healed(cache_folder() / "compiled")))
            warnings.filterwarnings("ignore", "Error (reading|writing) persistent compilation cache")
            jax.config.update("jax_persistent_cache_min_compile_time_secs", MIN_COMPILE_SECONDS)
            jax.config.update("jax_compilation_cache_max_size", COMPILED_BYTES)
    return jax.process_index() == 0
