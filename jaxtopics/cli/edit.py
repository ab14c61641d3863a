"""`jaxtopics edit`."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from jaxtopics.cli.command import Command
from jaxtopics.cli.runtime import start_jax
from jaxtopics.errors import require
from jaxtopics.settings import NAME, PATH, SWITCH, Outputs, Reading, like, option, several, whole

if TYPE_CHECKING:
    from jaxtopics.result import Result
    from jaxtopics.topics.assignment import Assignment

NUMBERS = several(whole(0), least=1)


@dataclass(frozen=True)
class Flags:
    """The flags of `edit`."""

    merge: tuple = option((), NUMBERS, "Topics to make one, such as 3,7. It may be repeated.", repeats=True)
    split: tuple = option((), NUMBERS, "A topic to split in two. It may be repeated.", repeats=True)
    drop: tuple = option((), NUMBERS, "A topic whose documents become unclear. It may be repeated.", repeats=True)
    num_topics: int | None = option(None, whole(1), "Merge the nearest topics until so many are left.")
    table: tuple = option((), PATH, "A table of topic and name. Equal names merge, and a blank drops.", repeats=True)
    reset: bool = option(False, SWITCH, "Forget every edit and name, and return to the fit.")
    llm_url: str | None = option(None, NAME, "A chat server that is to name the topics. It is sent words and examples.")
    llm_model: str | None = option(None, NAME, "The language model on that server.")
    sheet: str | None = like(Reading, "sheet")
    encoding: str | None = like(Reading, "encoding")
    embeddings: str | None = option(None, PATH, "The fit's .npy file, for a split in a folder that keeps none.")
    encoder: str | None = option(None, NAME, "Where the model's encoder is now, if it must embed again.")


def edit_folder(
    path: Path,
    flags: Flags,
    names: dict[int, str] | None = None,
    group_names: dict[int, str] | None = None,
    **outputs: bool,
) -> tuple["Result", "Assignment | None"]:
    """Edit a saved model, and write it back with every file beside it.

    Args:
        path: The folder that `fit` wrote, or a model's own.
        flags: What to change.
        names: New names by topic, besides.
        group_names: And by group.
        **outputs: Files to write or to leave out from now on.

    Returns:
        The edited model, and its topics for the folder's texts if there are any.
    """
    from jaxtopics.io.readers.name_tables import read_names

    require(len(flags.table) <= 1, "Give one --table at a time.")
    reading = Reading(sheet=flags.sheet, encoding=flags.encoding)
    table = read_names(Path(flags.table[0]), reading) if flags.table else {}

    from jaxtopics import pipeline
    from jaxtopics.io.folders import locked
    from jaxtopics.naming.chat import ChatNamer
    from jaxtopics.saved.folder import check_target, open_model, open_texts, results_folder, write_edit
    from jaxtopics.topics.requests import Edits

    namer = None if flags.llm_url is None else ChatNamer(flags.llm_url, flags.llm_model or "")
    start_jax()
    folder = results_folder(path)
    if folder:
        check_target(folder)
    with locked(folder) if folder else nullcontext():  # a second edit waits, and then starts from this one's result
        result = open_model(path, flags.encoder)
        drops, splits = ([number for group in groups for number in group] for groups in (flags.drop, flags.split))
        edits = Edits(names or {}, flags.merge, drops, splits, flags.num_topics, flags.reset, group_names or {})
        edits = edits.with_table(table, result.topics).checked(result.topics)
        texts = open_texts(folder, result, flags.embeddings) if folder else None
        if texts and not edits.reset:
            inferred = pipeline.ready(result, texts.inferred, flags.embeddings, to_split=bool(edits.splits))
            texts = texts._replace(inferred=inferred)
        result = pipeline.edit(result, edits, texts.inferred if texts else None, namer)
        return result, write_edit(path, result, texts and texts._replace(source=texts.source.with_outputs(**outputs)))


def run(folder: str, options: dict, outputs: dict) -> None:
    """Merge, split, drop or rename a fit's topics, and rewrite its folder.

    Args:
        folder: The one that `fit` wrote, or a model's own.
        options: Those of `Flags` that are on the command line.
        outputs: And those of `Outputs`.
    """
    from jaxtopics.io.folders import UNFINISHED

    flags = Flags(**options)
    require((flags.llm_url is None) == (flags.llm_model is None), "--llm_url and --llm_model go together.")
    asks = any([flags.merge, flags.split, flags.drop, flags.num_topics is not None, flags.table, flags.reset])
    require(
        asks or outputs or flags.llm_url or Path(folder, UNFINISHED).exists(),
        "Say what to change: --merge, --split, --drop, --num_topics, --table, --llm_url or --reset.",
    )
    result, assignment = edit_folder(Path(folder), flags, **outputs)

    from jaxtopics.report.console import print_topics

    print_topics(result, assignment)


COMMAND = Command(run, ["DIR"], [Flags, Outputs])
