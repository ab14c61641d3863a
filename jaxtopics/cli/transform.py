"""`jaxtopics transform`."""

from dataclasses import dataclass

from jaxtopics.cli.command import Command, check_out_file
from jaxtopics.cli.runtime import Launch, start_jax
from jaxtopics.settings import PATH, Reading, option


@dataclass(frozen=True)
class Flags(Launch):
    out: str | None = option(None, PATH, "The CSV file to write. Without it, the table goes to stdout.")
    embeddings: str | None = option(None, PATH, "A .npy file with a row for each input row.")


def run(folder: str, path: str, own: dict, reading: dict) -> None:
    """Give new texts the topics of a fitted model."""
    from jaxtopics.corpus.files import read_table
    from jaxtopics.folders import publish_file
    from jaxtopics.report import document_rows, write_csv

    flags = Flags(**own)
    out = check_out_file(flags.out, path, flags.embeddings, formats=[".csv"]) if flags.out else None
    table = read_table(path, Reading(**reading))
    rows = list(table.rows)

    from jaxtopics.model import TopicModel

    writes = start_jax(flags.distributed)
    model = TopicModel.load(folder)
    weights = model.transform(map(table.text, rows), embeddings=flags.embeddings)
    if writes and out:
        with publish_file(out) as draft:
            write_csv(draft, document_rows(weights, model.names_, rows))
    elif writes:
        write_csv(None, document_rows(weights, model.names_, rows))


COMMAND = Command(run, ["DIR", "INPUT"], [Flags, Reading])
