"""Spread the host's own work over its cores. Nothing here needs JAX."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

MOST = 16  # past this, workers wait for the interpreter and for memory more than they work


def count() -> int:
    """How many workers to run at once: one for each core that this process may use."""
    return min(MOST, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def in_threads(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`map` on every core, for work that NumPy, SciPy or XLA does outside the interpreter.

    Args:
        function: Called once for each item.
        items: The work.

    Returns:
        The results, in order.
    """
    with ThreadPoolExecutor(count()) as pool:
        return list(pool.map(function, items))


def in_processes(function: Callable[[T], R], items: list[T]) -> list[R]:
    """`map` on every core, for plain Python. Starting the processes takes about half a second.

    joblib's, unlike the standard library's, neither fork JAX's threads nor run the user's script again.

    Args:
        function: Called once for each item. It and its arguments are pickled.
        items: The work. A single item is done in this process.

    Returns:
        The results, in order.
    """
    if len(items) == 1:
        return [function(items[0])]
    from joblib import Parallel, delayed

    return Parallel(min(count(), len(items)), idle_worker_timeout=1)(map(delayed(function), items))


@contextmanager
def meanwhile(function: Callable[..., object], *arguments: object, apart: bool = True) -> Iterator[None]:
    """Have another process do some plain Python while a block runs.

    Args:
        function: Called once. It and its arguments are pickled.
        *arguments: For it.
        apart: False calls it here, after the block; as does a single core.

    Yields:
        Nothing. Leaving the block waits for the call, and raises what that raised.
    """
    if not apart or count() == 1:
        yield
        function(*arguments)
        return
    from joblib.externals.loky import ProcessPoolExecutor

    helper = ProcessPoolExecutor(1)
    try:
        call = helper.submit(function, *arguments)
        yield
        call.result()
    finally:
        helper.shutdown(kill_workers=True)


def serial_blas() -> AbstractContextManager:
    """A context in which a NumPy product keeps to one core, so that those of `in_threads` do not queue."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")
