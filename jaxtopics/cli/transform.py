"""`jaxtopics transform`."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from jaxtopics.cli.command import Command, check_out_file
from jaxtopics.cli.runtime import Launch, start_jax
from jaxtopics.settings import NAME, PATH, Reading, option


@dataclass(frozen=True)
class Flags(Launch):
    out: str | None = option(None, PATH, "The CSV file to write. Without it, the table goes to stdout.")
    embeddings: str | None = option(None, PATH, "A .npy file with a row for each input row.")
    encoder: str | None = option(None, NAME, "Where the model's encoder is now: a folder or a hub name.")


def run(folder: str, path: str, own: dict, reading: dict) -> None:
    """Give new texts the topics of a fitted model."""
    from jaxtopics.io.folders import publish_file
    from jaxtopics.io.readers import read_table
    from jaxtopics.report import document_rows, write_csv

    flags = Flags(**own)
    model = Path(folder, "model") if Path(folder, "model").is_dir() else folder
    out = (
        check_out_file(flags.out, path, model, flags.embeddings, flags.encoder, formats=[".csv"]) if flags.out else None
    )
    table = read_table(path, Reading(**reading))
    rows = list(table.rows)

    from jaxtopics.fitting.saving import load_result  # not TopicModel, which waits for scikit-learn and pandas
    from jaxtopics.fitting.weighing import weigh

    writes = start_jax(flags.distributed)
    result, _ = load_result(Path(folder), flags.encoder)
    weights = weigh(map(table.text, rows), flags.embeddings, result).weights
    if writes:
        with publish_file(out) if out else nullcontext() as draft:
            write_csv(draft, document_rows(weights, result.topics.names, rows))


COMMAND = Command(run, ["DIR", "INPUT"], [Flags, Reading])
