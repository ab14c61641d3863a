"""`jaxtopics evaluate`."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path

from jaxtopics.cli.command import Command
from jaxtopics.errors import InputError, require
from jaxtopics.settings import PATH, Reading, Settings, like, option, whole

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Flags:
    reference: str | None = option(None, PATH, "The texts to count words in.")
    pretokenized: bool = like(Settings, "pretokenized")
    counting: str = like(Settings, "counting")
    top_n: int = option(10, whole(2), "How many of each topic's words to score.")
    vectors: str | None = option(None, PATH, "A word2vec or GloVe file, to score WE too.")


def _read_topics(path: Path) -> list[list[str]]:
    """A table's `words` column, or else a line for each topic. Commas separate its words if it has any."""
    from jaxtopics.corpus.files import read_lines, read_table

    require(path.is_file(), f"There is no file {path}.")
    lines = list(read_lines(path))
    if path.suffix.lower() in (".csv", ".tsv") and any("words" in line.lower() for line in lines[:1]):
        table = read_table(path, Reading(text_column="words"))
        # A cell that starts like a formula was written with an apostrophe before it.
        topics = [
            (text[1:] if text[:2] in ("'=", "'+", "'-", "'@") else text).split() for text in map(table.text, table.rows)
        ]
    else:
        topics = [[word.strip() for word in line.split("," if "," in line else None) if word.strip()] for line in lines]
    require(any(len(topic) > 1 for topic in topics), f"{path} has no topics. Give each topic's words on a line.")
    return [topic for topic in topics if topic]


def run(path: str, own: dict, reading: dict) -> None:
    """Score any model's topics on a reference text."""
    from jaxtopics.corpus.files import read_table
    from jaxtopics.metrics import evaluate

    reference = own.pop("reference", None)
    if reference is None:
        raise InputError("Name the texts to count words in, with --reference.")
    topics, table = _read_topics(Path(path)), read_table(reference, Reading(**reading))
    scores = evaluate(topics, map(table.text, table.rows), **own)
    if scores["missing_words"]:
        logger.warning("%d topic word(s) never occur in the reference, and lower the scores.", scores["missing_words"])
    print(json.dumps(scores))


COMMAND = Command(run, ["TOPICS"], [Flags, Reading])
