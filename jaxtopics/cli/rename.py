"""`jaxtopics rename`."""

import logging

from jaxtopics.cli.command import Command
from jaxtopics.errors import require

logger = logging.getLogger(__name__)


def run(folder: str, topic: str, name: str) -> None:
    """Give a saved model's topic a name of your own."""
    from jaxtopics.model import TopicModel

    require(topic.isdecimal(), f"TOPIC must be a topic's number, not {topic!r}.")
    TopicModel.load(folder).rename({int(topic): name}).save(folder)
    logger.info("Renamed. Tables that were already written keep the old name; transform writes the new one.")


COMMAND = Command(run, ["DIR", "TOPIC", "NAME"], [])
