"""`jaxtopics evaluate`."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path

from jaxtopics.cli.command import Command
from jaxtopics.errors import InputError
from jaxtopics.settings import PATH, SWITCH, Reading, Settings, like, option, whole

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Flags:
    """The flags of `evaluate`, besides those for reading."""

    reference: str | None = option(None, PATH, "The texts to count words in.")
    pretokenized: bool = like(Settings, "pretokenized")
    counting: str = like(Settings, "counting")
    whole_terms: bool | None = option(
        None, SWITCH, "Read the texts as the default preset does. It is on, unless --counting=gensim."
    )
    top_n: int = option(10, whole(2), "How many of each topic's words to score.")
    vectors: str | None = option(None, PATH, "A word2vec or GloVe file, to score WE too.")


def run(path: str, options: dict, reading: dict) -> None:
    """Score any model's topics on a reference text.

    Args:
        path: The topics, as `read_topics` takes them.
        options: Those of `Flags` that are on the command line.
        reading: And those of `Reading`, which apply to the reference.
    """
    from jaxtopics.io.readers import read_table, read_topics
    from jaxtopics.metrics import evaluate

    reference = options.pop("reference", None)
    if reference is None:
        raise InputError("Name the texts to count words in, with --reference.")
    topics, table = read_topics(Path(path)), read_table(reference, Reading(**reading))
    scores = evaluate(topics, table.texts(), **options)
    if scores["missing_words"]:
        logger.warning(
            "%d topic word(s) are not among the reference's tokens, and lower the scores. "
            "If the texts are tokens already, pass --pretokenized.",
            scores["missing_words"],
        )
    print(json.dumps(scores))


COMMAND = Command(run, ["TOPICS"], [Flags, Reading])
