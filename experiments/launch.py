"""What every launch shares: its flags, its record of the machine, its resumable cells and its tables."""

import hashlib
import json
import logging
import os
import platform
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
from absl import app, flags

from jaxtopics import InputError, __version__

OUT = flags.DEFINE_string("out", "results", "The folder for results. A run resumes from the cells that it holds.")
QUICK = flags.DEFINE_bool("quick", False, "A tiny run, to see that the launch works.")
LIBRARIES = (
    "jax flax optax numpy scipy scikit-learn gensim tomotopy torch contextualized-topic-models "
    "sentence-transformers bertopic evoc keybert yake"
)

_notes: list[str] = []


def machine() -> dict[str, Any]:
    import jax

    cpu = Path("/proc/cpuinfo")
    names = (
        [line.partition(":")[2].strip() for line in cpu.read_text().splitlines() if "model name" in line]
        if cpu.exists()
        else []
    )
    installed = {dist.name.lower().replace("_", "-"): dist.version for dist in metadata.distributions()}
    return {
        "hardware": {
            "cpu": names[0] if names else platform.processor(),
            "cores": os.cpu_count(),
            "devices": [device.device_kind for device in jax.devices()],
        },
        "versions": {"python": platform.python_version(), "jaxtopics": __version__}
        | {name: installed[name] for name in LIBRARIES.split() if name in installed},
    }


def epochs() -> int | None:
    """For a `TopicModel`: its own choice, but few in a quick run."""
    return 10 if QUICK.value else None


def output(name: str) -> Path:
    path = Path(OUT.value) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_json(name: str, content: dict) -> None:
    draft = output(f"{name}.draft")
    draft.write_text(json.dumps(content, indent=1))
    draft.replace(output(name))


def _cell_name(settings: dict) -> str:
    key = json.dumps([settings, QUICK.value, __version__], sort_keys=True)
    return f"cells/{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"


def is_finished(settings: dict) -> bool:
    """Whether `--out` holds the result for `settings`."""
    return output(_cell_name(settings)).exists()


def cell(settings: dict, compute: Callable[[], Any]) -> Any:
    """The result for `settings`: that of an earlier run, if one finished it."""
    name = _cell_name(settings)
    if not is_finished(settings):
        print("Running", settings, file=sys.stderr)
        start = time.perf_counter()
        result = compute()
        write_json(name, {"settings": settings, "seconds": time.perf_counter() - start, **machine(), "result": result})
    return json.loads(output(name).read_text())["result"]


def flag_values() -> dict[str, Any]:
    """The launch's own flags."""
    by_module = flags.FLAGS.flags_by_module_dict()
    return {flag.name: flag.value for module in by_module if "experiments" in module for flag in by_module[module]}


def note(message: str) -> None:
    """Say something that a reader of the next table must know: now, and again below that table."""
    if message not in _notes:
        _notes.append(message)
        print(message, file=sys.stderr)


def mean_and_error(values: Sequence[float], digits: int = 3) -> str:
    error = f" ± {np.std(values, ddof=1) / np.sqrt(len(values)):.{digits}f}" if len(values) > 1 else ""
    return f"{np.mean(values):.{digits}f}{error}"


def publish(name: str, header: Sequence[str], rows: Iterable[Sequence[object]], results: Any) -> None:
    """Print a Markdown table, and write it beside the results, the flags and the machine as JSON."""
    lines = [header, ["---"] * len(header), *rows]
    table = "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
    table = "\n\n".join([table, *_notes])
    _notes.clear()
    print(table)
    output(f"{name}.md").write_text(table + "\n", encoding="utf-8")
    write_json(f"{name}.json", {"settings": flag_values(), **machine(), "results": results})


def run(main: Callable[[], int | None]) -> None:
    def guarded(arguments: list[str]) -> int | None:
        if arguments[1:]:
            raise app.UsageError(f"Unexpected argument {arguments[1]!r}.")
        logging.getLogger().setLevel(logging.WARNING)
        try:
            return main()
        except InputError as error:
            print(error, file=sys.stderr)
            return 2

    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # a launch's processes share the GPU
    app.run(guarded)
