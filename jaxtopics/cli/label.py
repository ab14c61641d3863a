"""`jaxtopics label`."""

import json
from collections import deque
from dataclasses import dataclass
from itertools import chain, tee
from pathlib import Path

from jaxtopics.cli.command import Command, check_out_file
from jaxtopics.cli.runtime import Launch, start_jax
from jaxtopics.settings import PATH, Labeling, Reading, option
from jaxtopics.terminal import inert

JSON_LINES = (".jsonl", ".json", ".ndjson")


@dataclass(frozen=True)
class Flags(Launch):
    """The flags of `label`, besides those for reading and labelling."""

    out: str | None = option(None, PATH, "A .csv or .jsonl file to write. Without it, JSON Lines go to stdout.")
    labeler: str | None = option(None, PATH, "A folder from train_labeler, in place of the model that we ship.")
    candidates: str | None = option(
        None, PATH, "A file of your own phrases, one a line, to rank in place of noun phrases."
    )


def run(path: str | None, options: dict, reading: dict, labeling: dict) -> None:
    """Give each document a title and a few topic phrases. With no INPUT, read standard input.

    Args:
        path: The input, as `read_table` takes it.
        options: Those of `Flags` that are on the command line.
        reading: And those of `Reading`.
        labeling: And those of `Labeling`.
    """
    from jaxtopics.io.csv_files import with_input_columns, write_csv
    from jaxtopics.io.folders import publish_file
    from jaxtopics.io.readers import Lines, read_table

    flags = Flags(**options)
    Labeling(**labeling)  # checks the values before any input is read
    inputs = path or "-", flags.candidates, flags.labeler
    out = check_out_file(flags.out, *inputs, formats=[".csv", *JSON_LINES]) if flags.out else None
    candidates = list(Lines(Path(flags.candidates))) if flags.candidates else None
    table = read_table(path or "-", Reading(**reading))

    from jaxtopics.titlepath import Labeler

    writes = start_jax(flags.distributed)
    rows, again = tee(table.rows)
    labels = Labeler.load(flags.labeler).stream(map(table.text, again), candidates=candidates, **labeling)
    results = enumerate(zip(rows, labels, strict=True))
    lines = (
        json.dumps(
            {"row": number, "title": title, "topics": [phrase._asdict() for phrase in topics]}, ensure_ascii=False
        )
        for number, (_, (title, topics)) in results
    )
    if not writes:
        deque(results, maxlen=0)
    elif out is None:
        for line in lines:
            print(inert(line))  # which is still the same JSON
    else:
        with publish_file(out) as draft:
            if out.suffix.lower() in JSON_LINES:
                with draft.open("w", encoding="utf-8") as stream:
                    stream.writelines(line + "\n" for line in lines)
            else:
                cells = (
                    [number, title, "; ".join(phrase.text for phrase in topics), *table.cells(row)]
                    for number, (row, (title, topics)) in results
                )
                write_csv(draft, chain([with_input_columns(["row", "title", "topics"], table.columns)], cells))


COMMAND = Command(run, ["[INPUT]"], [Flags, Reading, Labeling])
