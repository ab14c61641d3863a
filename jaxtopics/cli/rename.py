"""`jaxtopics rename`."""

from dataclasses import dataclass
from pathlib import Path

from jaxtopics.cli import edit
from jaxtopics.cli.command import Command
from jaxtopics.errors import require
from jaxtopics.settings import SWITCH, option


@dataclass(frozen=True)
class Flags:
    """The flags of `rename`."""

    group: bool = option(False, SWITCH, "NUMBER is a group's, and not a topic's.")


def run(folder: str, number: str, name: str, options: dict) -> None:
    """Give a topic or a group a name of your own, and rewrite its folder.

    Args:
        folder: The one that `fit` wrote, or a model's own.
        number: Its number.
        name: The new name.
        options: Those of `Flags` that are on the command line.
    """
    require(number.isdecimal() and len(number) < 10, f"NUMBER must be a topic's or a group's number, not {number!r}.")
    names = {int(number): name}
    edit.edit_folder(Path(folder), edit.Flags(), *([{}, names] if Flags(**options).group else [names, {}]))


COMMAND = Command(run, ["DIR", "NUMBER", "NAME"], [Flags])
