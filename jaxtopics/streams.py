"""Work on long inputs a piece at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Group a stream into lists.

    Args:
        items: Read only as far as the chunks are.
        size: How many go in a chunk.

    Yields:
        The chunks, in order. The last may be shorter, but none is empty.
    """
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def map_ahead(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """`map` in threads. Unlike `Executor.map`, it reads only a little ahead of its consumer.

    Args:
        function: Called once for each item.
        items: The work. At most two for each thread are under way or waiting.
        threads: How many calls may run at once.

    Yields:
        The results, in order.
    """
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[R]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) >= 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
