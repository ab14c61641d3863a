"""`jaxtopics train_labeler`."""

import json
from dataclasses import dataclass
from pathlib import Path

from jaxtopics.cli.command import Command, check_out
from jaxtopics.cli.runtime import start_jax
from jaxtopics.errors import require
from jaxtopics.settings import NAME, PATH, LabelerTraining, Reading, option


@dataclass(frozen=True)
class Flags:
    """The flags of `train_labeler`, besides those for reading and training."""

    out: str | None = option(None, PATH, "The folder to write. The same command resumes a run that stopped.")
    title_column: str = option("title", NAME, "The column or key that holds the title.")


def run(path: str, options: dict, reading: dict, training: dict) -> None:
    """Train a span model on (title, text) pairs: a table, or a folder of tables.

    Args:
        path: The table, or the folder, whose tables are read in order of name.
        options: Those of `Flags` that are on the command line.
        reading: And those of `Reading`.
        training: And those of `LabelerTraining`.
    """
    from jaxtopics.corpus.texts import as_texts
    from jaxtopics.io.readers import find_column, is_table, read_table

    flags, settings = Flags(**options), LabelerTraining(**training)
    out = check_out(flags.out, path)
    files = sorted(filter(is_table, Path(path).iterdir())) if Path(path).is_dir() else [Path(path)]
    require(files, f"The folder {path} has no tables of titles and texts.")
    pairs: list[tuple[str, str]] = []
    for file in files:
        table = read_table(file, Reading(**reading))
        column, rows = find_column(table.columns, flags.title_column, file), list(table.rows)
        pairs += zip(as_texts(row.get(column) for row in rows), as_texts(map(table.text, rows)), strict=True)

    from jaxtopics.titlepath import train_labeler

    start_jax()
    print(json.dumps(train_labeler(pairs, out, settings)))


COMMAND = Command(run, ["PAIRS"], [Flags, Reading, LabelerTraining])
