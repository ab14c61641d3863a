"""Time and memory of one piece of work."""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_command(words: list[str], cache: Path) -> None:
    """Run `jaxtopics` in a process of its own."""
    environment = os.environ | {"JAXTOPICS_CACHE": str(cache)}
    subprocess.run([sys.executable, "-m", "jaxtopics", *words], env=environment, check=True, capture_output=True)


def peak_gigabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # Linux's rusage would count the parent's peak too
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def apart(function: Callable[..., T], *arguments: Any) -> T:
    """Run in a fresh process, which has compiled nothing and shares no threads or memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


@cache
def on_cpu() -> bool:
    """Whether JAX finds no accelerator. Another process asks, so that this one leaves the device to those it times."""
    return apart(_backend) == "cpu"


def _backend() -> str:
    import jax

    return jax.default_backend()


def compile_clock() -> Callable[[], float]:
    """A function that gives the seconds since now during which JAX was tracing, lowering or compiling."""
    import jax

    spans: list[tuple[float, float]] = []

    def note(event: str, start_time: float, end_time: float, **_: Any) -> None:
        if event.startswith("/jax/core/compile"):
            spans.append((start_time, end_time))

    def total() -> float:
        covered = reach = 0.0
        for start, end in sorted(spans):  # spans nest, and overlap between threads
            covered, reach = covered + max(0, end - max(start, reach)), max(reach, end)
        return covered

    jax.monitoring.register_event_time_span_listener(note)
    return total


def evenly(items: list[T], limit: int | None) -> list[T]:
    return items[:: max(1, len(items) // limit)][:limit] if limit else items
