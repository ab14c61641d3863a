"""`jaxtopics fit`."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from jaxtopics.cli.command import Command, check_out
from jaxtopics.cli.runtime import Launch, start_jax
from jaxtopics.report.files import FILES, PASSAGES, TOPICS
from jaxtopics.settings import NAME, PATH, Grouping, Outputs, Reading, Settings, option

if TYPE_CHECKING:
    from jaxtopics.io.readers.codebooks import Theme
    from jaxtopics.report.source import Source

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Results(Launch):
    """The flags of the commands that write a folder of results."""

    out: str | None = option(None, PATH, "The folder to write. Without it, the topics are only printed.")
    embeddings: str | None = option(None, PATH, "A .npy file with a row for each input row.")
    group_by: tuple = option((), NAME, "Columns to compare by in the report, separated by commas.", repeats=True)


@dataclass(frozen=True)
class Flags(Results):
    """The flags of `fit`, besides the reader's and the model's."""

    codebook: str | None = option(None, PATH, "Your own themes: a name on each line, or a table with a column name.")


def _show_curve(curve: list[dict], chosen: int) -> None:
    best = max(point["score"] for point in curve) or 1
    bars = "".join("▁▂▃▄▅▆▇█"[round(7 * point["score"] / best)] for point in curve)
    logger.info("Chose %d topics. Score from 2 to %d: %s", chosen, curve[-1]["num_topics"], bars)


def checked_out(flags: Results, names: Sequence[str], *inputs: str | None) -> Path | None:
    """Refuse an `--out` that cannot take the results, before any long work.

    Args:
        flags: The command's.
        names: The files that will be written besides the usual ones.
        *inputs: What must not be replaced, besides the embeddings.

    Returns:
        The folder, or None if none was asked for.
    """
    from jaxtopics.io import folders
    from jaxtopics.saved.folder import check_target

    if flags.out is None:
        return None
    out = check_out(flags.out, *inputs, flags.embeddings, names=[*FILES, *names])
    folders.check_folder(out, [*FILES, *names])
    check_target(out)
    return out


def say_what_to_open(out: Path | None, source: "Source") -> None:
    """End a run with where its results are.

    Args:
        out: The folder, if one was written.
        source: Says which files it has.
    """
    if out:
        logger.info("Open %s", " or ".join(str(out / name) for name in source.output_files or [TOPICS]))
    else:
        logger.info("Nothing was saved: --out=DIR writes the model and a report.")


def fit_source(
    source: "Source", flags: Flags, settings: Settings, codebook: Sequence["Theme"] = (), path: str | None = None
) -> None:
    """Fit, write the folder, and print the topics.

    Args:
        source: The input.
        flags: Where to write, and any embeddings.
        settings: The model's.
        codebook: The user's themes.
        path: The input's file, which must not be replaced.
    """
    from jaxtopics import pipeline
    from jaxtopics.io import storage
    from jaxtopics.report.console import print_topics
    from jaxtopics.saved.folder import write_folder
    from jaxtopics.saved.kept import Texts

    out = checked_out(flags, source.output_files + [PASSAGES] * (settings.unit == "sentence"), path, flags.codebook)
    if out:
        storage.check_target(out / "resume", "snapshot")
    writes = start_jax(flags.distributed)
    result, inferred = pipeline.fit(source.texts, flags.embeddings, settings, out and out / "resume", codebook=codebook)
    if not writes:
        return
    if out:
        write_folder(out, result, Texts(source, inferred))
        storage.discard(out / "resume")
    print_topics(result)
    if curve := result.record["num_topics_curve"]:
        _show_curve(curve, result.topics.consensus.num_topics)
    say_what_to_open(out, source)


def run(path: str, options: dict, reading: dict, grouping: dict, outputs: dict, chosen: dict) -> None:
    """Find the topics of a file of texts.

    Args:
        path: The input, as `read_table` takes it.
        options: Those of `Flags` that are on the command line.
        reading: And those of `Reading`.
        grouping: And those of `Grouping`.
        outputs: And those of `Outputs`.
        chosen: And those of `Settings`.
    """
    from jaxtopics.io.readers import Lines, read_table
    from jaxtopics.io.readers.codebooks import read_codebook
    from jaxtopics.report.source import Source

    for name in "stop_words", "keep_words":
        if len(words := chosen.get(name, ())) == 1 and words[0].lower().endswith(".txt"):
            chosen[name] = [line.strip() for line in Lines(Path(words[0]).expanduser())]
    flags, settings = Flags(**options), Settings.resolve(**chosen)
    codebook = [] if flags.codebook is None else read_codebook(Path(flags.codebook))
    source = Source.of(Path(path).resolve().name, read_table(path, Reading(**reading))).with_outputs(**outputs)
    fit_source(source.grouped_by(flags.group_by, Grouping(**grouping), Path(path)), flags, settings, codebook, path)


COMMAND = Command(run, ["INPUT"], [Flags, Reading, Grouping, Outputs, Settings])
