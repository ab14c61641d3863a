"""What a command sets up before it computes, and the library never would on import."""

import os
from contextlib import suppress
from dataclasses import dataclass

from jaxtopics.settings import SWITCH, option

COMPILED_BYTES = 500_000_000


@dataclass(frozen=True)
class Launch:
    distributed: bool = option(False, SWITCH, "Join the other processes of a Slurm, MPI or hand-made launch.")


def start_jax(distributed: bool = False) -> bool:
    """Keep compiled programs between runs, and join the other hosts. Returns whether this process writes."""
    import jax

    from jaxtopics.folders import cache_folder

    if distributed:
        count, index = (os.environ.get(name) for name in ("JAX_NUM_PROCESSES", "JAX_PROCESS_ID"))
        jax.distributed.initialize(
            num_processes=int(count) if count else None, process_id=int(index) if index else None
        )
    elif jax.config.values["jax_compilation_cache_dir"] is None:
        with suppress(OSError):  # with no folder to keep them in, they are compiled again
            jax.config.update("jax_compilation_cache_dir", str(cache_folder() / "compiled"))
            jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.05)
            jax.config.update("jax_compilation_cache_max_size", COMPILED_BYTES)
    return jax.process_index() == 0
