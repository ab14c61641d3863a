"""Progress bars and stage timings."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(title: str, total: int | None) -> Iterator[Callable[..., None]]:
    """Draw a bar on stderr while the block runs, in terminals and notebooks only.

    Args:
        title: Shown before the bar.
        total: The number of steps, or None if it is not known.

    Yields:
        `advance(steps, note="")`, which moves the bar on and shows the note after it.
    """
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    with progress.Progress(
        progress.TextColumn(title),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.fields[note]}"),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not (console.is_terminal or console.is_jupyter),
    ) as bar:
        task = bar.add_task(title, total=total, note="")
        yield lambda steps, note="": bar.update(task, advance=steps, note=note)


@contextmanager
def timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    """Time a block. One that raises is not counted.

    Args:
        seconds: The totals by stage, which are changed in place.
        stage: The total to add the block's time to.

    Yields:
        Nothing.
    """
    start = time.perf_counter()
    yield
    seconds[stage] = seconds.get(stage, 0.0) + time.perf_counter() - start
