"""`jaxtopics rename`."""

from pathlib import Path

from jaxtopics.cli.command import Command
from jaxtopics.cli.edit import Flags, edit_folder
from jaxtopics.errors import require


def run(folder: str, topic: str, name: str) -> None:
    """Give a topic a name of your own, and rewrite its folder.

    Args:
        folder: The one that `fit` wrote, or a model's own.
        topic: Its number.
        name: The new name.
    """
    require(topic.isdecimal() and len(topic) < 10, f"TOPIC must be a topic's number, not {topic!r}.")
    edit_folder(Path(folder), Flags(), {int(topic): name})


COMMAND = Command(run, ["DIR", "TOPIC", "NAME"], [])
