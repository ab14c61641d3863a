"""`jaxtopics transform`."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from jaxtopics.cli.command import Command, check_out_file
from jaxtopics.cli.runtime import Launch, start_jax
from jaxtopics.settings import NAME, PATH, Reading, option


@dataclass(frozen=True)
class Flags(Launch):
    """The flags of `transform`, besides the reader's."""

    out: str | None = option(None, PATH, "The CSV file to write. Without it, the table goes to stdout.")
    embeddings: str | None = option(None, PATH, "A .npy file with a row for each input row.")
    encoder: str | None = option(None, NAME, "Where the model's encoder is now: a folder or a hub name.")


def run(folder: str, path: str, options: dict, reading: dict) -> None:
    """Give new texts the topics of a fitted model.

    Args:
        folder: The one that `fit` wrote, or a model's own.
        path: The input, as `read_table` takes it.
        options: Those of `Flags` that are on the command line.
        reading: And those of `Reading`.
    """
    from jaxtopics.io.csv_files import write_csv
    from jaxtopics.io.folders import publish_file
    from jaxtopics.io.readers import read_table
    from jaxtopics.report.source import Source

    flags = Flags(**options)
    model = Path(folder, "model") if Path(folder, "model").is_dir() else folder
    out = (
        check_out_file(flags.out, path, model, flags.embeddings, flags.encoder, formats=[".csv"]) if flags.out else None
    )
    source = Source.of(path, read_table(path, Reading(**reading)))

    from jaxtopics import pipeline  # not TopicModel, which waits for scikit-learn and pandas
    from jaxtopics.report.tables import document_rows
    from jaxtopics.saved.folder import open_model

    writes = start_jax(flags.distributed)
    result = open_model(Path(folder), flags.encoder)
    assignment = pipeline.transform(result, source.texts, flags.embeddings)
    if writes:
        with publish_file(out) if out else nullcontext() as draft:
            write_csv(draft, document_rows(result.topics, assignment, source.columns))


COMMAND = Command(run, ["DIR", "INPUT"], [Flags, Reading])
