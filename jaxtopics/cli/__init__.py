"""The `jaxtopics` command. Each subcommand is a module with a `COMMAND`; JAX loads only when one runs."""

import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from jaxtopics import __version__
from jaxtopics.cli.command import Command
from jaxtopics.errors import InputError, require
from jaxtopics.terminal import inert

COMMANDS = (
    "demo",
    "fit",
    "edit",
    "rename",
    "compare",
    "update",
    "transform",
    "label",
    "evaluate",
    "embed",
    "train_labeler",
)


class _Notices(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return inert(record.getMessage())


def _command(name: str) -> Command:
    return import_module(f"jaxtopics.cli.{name}").COMMAND


def _overview() -> str:
    lines = [f"  {name:<15}{_command(name).summary}" for name in COMMANDS]
    return "\n".join(
        ["Usage: jaxtopics COMMAND [flags]", "", *lines, "", "jaxtopics COMMAND --help lists a command's flags."]
    )


def _dispatch(arguments: Sequence[str]) -> None:
    name, *rest = arguments or ["--help"]
    if name in ("--help", "-h", "help"):
        print(_overview())
    elif name == "--version":
        print(f"jaxtopics {__version__}")
    else:
        require(name in COMMANDS, f"There is no command {name!r}. The commands are: {', '.join(COMMANDS)}.")
        _command(name).run(name, rest)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Results go to stdout and notices to stderr.

    Args:
        arguments: By default, those of the process.

    Returns:
        The exit status: 2 for a user's mistake, and 1 for a failure of the system.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    gc.set_threshold(100_000)  # collecting among the objects that imports make would add a fifth to a short command
    logger, handler = logging.getLogger("jaxtopics"), logging.StreamHandler()
    handler.setFormatter(_Notices())
    before = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        _dispatch(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        print("jaxtopics:", *map(inert, str(error).split()), file=sys.stderr)
        return 2 if isinstance(error, InputError | PermissionError) else 1
    except MemoryError:
        print("jaxtopics: Out of memory. Use a smaller input, or a larger machine.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        logger.removeHandler(handler)
        logger.level, logger.propagate = before
    return 0
