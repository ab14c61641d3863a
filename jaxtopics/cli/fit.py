"""`jaxtopics fit`."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from jaxtopics.cli.command import Command, check_out
from jaxtopics.cli.runtime import Launch, start_jax
from jaxtopics.report.files import FILES
from jaxtopics.settings import NAME, PATH, Reading, Settings, option

if TYPE_CHECKING:
    from jaxtopics.io.readers import Table

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Flags(Launch):
    """The flags of `fit`, besides the reader's and the model's."""

    out: str | None = option(None, PATH, "The folder to write. Without it, the topics are only printed.")
    embeddings: str | None = option(None, PATH, "A .npy file with a row for each input row.")
    group_by: str | None = option(None, NAME, "A column to break the topics' shares down by, in the report.")


def _show_curve(curve: list[dict], chosen: int) -> None:
    best = max(point["score"] for point in curve) or 1
    bars = "".join("▁▂▃▄▅▆▇█"[round(7 * point["score"] / best)] for point in curve)
    logger.info("Chose %d topics. Score from 2 to %d: %s", chosen, curve[-1]["num_topics"], bars)


def fit_table(title: str, table: "Table", flags: Flags, settings: Settings) -> None:
    """Fit, write the folder, and print the topics.

    Args:
        title: For the report.
        table: The input.
        flags: Where to write, and any embeddings and column of groups.
        settings: The model's.
    """
    from jaxtopics import pipeline
    from jaxtopics.io import folders, storage
    from jaxtopics.report.console import print_topics
    from jaxtopics.report.source import Source
    from jaxtopics.saved import folder
    from jaxtopics.saved.kept import Texts

    out = Path(flags.out) if flags.out else None
    if out:
        folders.check_folder(out, FILES)
        folder.check_target(out)
        storage.check_target(out / "resume", "snapshot")
    source = Source.of(title, table, flags.group_by)
    writes = start_jax(flags.distributed)
    result, inferred = pipeline.fit(source.texts, flags.embeddings, settings, out and out / "resume")
    if not writes:
        return
    if out:
        folder.write_folder(out, result, Texts(source, inferred))
        storage.discard(out / "resume")
    print_topics(result)
    if curve := result.record["num_topics_curve"]:
        _show_curve(curve, len(result.topics.fitted))
    logger.info(f"Open {out / 'report.html'}" if out else "Nothing was saved: --out=DIR writes the model and a report.")


def run(path: str, options: dict, reading: dict, chosen: dict) -> None:
    """Find the topics of a file of texts.

    Args:
        path: The input, as `read_table` takes it.
        options: Those of `Flags` that are on the command line.
        reading: And those of `Reading`.
        chosen: And those of `Settings`.
    """
    from jaxtopics.io.readers import Lines, find_column, read_table

    for name in "stop_words", "keep_words":
        if len(words := chosen.get(name, ())) == 1 and words[0].lower().endswith(".txt"):
            chosen[name] = [line.strip() for line in Lines(Path(words[0]).expanduser())]
    settings = Settings.resolve(**chosen)
    if "out" in options:
        check_out(options["out"], path, options.get("embeddings"), names=FILES)
    table = read_table(path, Reading(**reading))
    if "group_by" in options:
        options["group_by"] = find_column(table.columns, options["group_by"], Path(path))
    fit_table(Path(path).resolve().name, table, Flags(**options), settings)


COMMAND = Command(run, ["INPUT"], [Flags, Reading, Settings])
