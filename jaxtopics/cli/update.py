"""`jaxtopics update`."""

from dataclasses import dataclass
from pathlib import Path

from jaxtopics.cli import transform
from jaxtopics.cli.command import Command
from jaxtopics.cli.fit import Results, checked_out, say_what_to_open
from jaxtopics.cli.runtime import start_jax
from jaxtopics.errors import require
from jaxtopics.report.files import CHANGES, PASSAGES
from jaxtopics.settings import Grouping, Outputs, Reading, like


@dataclass(frozen=True)
class Flags(Results):
    """The flags of `update`, besides the reader's."""

    encoder: str | None = like(transform.Flags, "encoder")


def run(folder: str, path: str, options: dict, reading: dict, grouping: dict, outputs: dict) -> None:
    """Code new texts with a model's topics, and add topics for what is new.

    Args:
        folder: The one that `fit` or `update` wrote, or a model's own. It is not changed.
        path: The input, as `read_table` takes it.
        options: Those of `Flags` that are on the command line.
        reading: And those of `Reading`.
        grouping: And those of `Grouping`.
        outputs: And those of `Outputs`.
    """
    from jaxtopics.io.readers import read_table
    from jaxtopics.report.source import Source

    flags = Flags(**options)
    if flags.out:
        written, model = Path(flags.out).resolve(), Path(folder).resolve()
        require(
            not written.is_relative_to(model) and model != (written / "model").resolve(),
            f"An update never changes {folder}. Give --out a folder outside it.",
        )
    source = Source.of(Path(path).resolve().name, read_table(path, Reading(**reading))).with_outputs(**outputs)
    source = source.grouped_by(flags.group_by, Grouping(**grouping), Path(path))

    from jaxtopics import pipeline
    from jaxtopics.report.console import print_topics, print_update
    from jaxtopics.saved.folder import open_model, write_folder
    from jaxtopics.saved.kept import Texts

    writes = start_jax(flags.distributed)
    result = open_model(Path(folder), flags.encoder)
    out = checked_out(
        flags, [*source.output_files, CHANGES, *[PASSAGES] * (result.featurizer.settings.unit == "sentence")], path
    )
    result, inferred = pipeline.update(result, source.texts, flags.embeddings)
    if not writes:
        return
    if out:
        write_folder(out, result, Texts(source, inferred))
    print_topics(result)
    print_update(result)
    say_what_to_open(out, source)


COMMAND = Command(run, ["DIR", "INPUT"], [Flags, Reading, Grouping, Outputs])
