"""The folder that `fit` writes. Its files change together, and nothing of the user's is lost when they do."""

import logging
from pathlib import Path
from typing import Any

import jax

from jaxtopics import pipeline
from jaxtopics.errors import InputError, require
from jaxtopics.io import folders, storage
from jaxtopics.report.files import FILES, KEPT, OPTIONAL, TABLES
from jaxtopics.report.folder import write_files
from jaxtopics.result import Result
from jaxtopics.saved.backups import replace_model
from jaxtopics.saved.kept import Kept, Texts, write_kept
from jaxtopics.saved.model_format import KIND, load_model
from jaxtopics.saved.recovery import recover_inferred, recover_source
from jaxtopics.topics.assignment import Assignment, assign

logger = logging.getLogger(__name__)

MODEL = "model"


def results_folder(path: Path) -> Path | None:
    """Tell a model that has tables beside it from one that stands alone.

    Args:
        path: A model's folder, or the one that `fit` wrote.

    Returns:
        The one that `fit` wrote, if there is one.
    """
    model = storage.model_folder(path)
    model = model if model.name == MODEL else model.resolve()
    if model.name != MODEL or not (model / storage.INDEX).is_file():
        return None
    folder = model.parent
    has_tables = all((folder / name).is_file() for name in TABLES)  # a copy may lack the list of our files
    return folder if has_tables or not folders.listed(folder).isdisjoint(FILES) else None


def open_model(path: Path, encoder: str | Path | None = None) -> Result:
    """Load a model, with a warning if the tables beside it may not be its own.

    Args:
        path: The model's folder, or the one that `fit` wrote.
        encoder: Where its encoder is now, if it has moved.

    Returns:
        The model.
    """
    result, folder = load_model(path, encoder), storage.model_folder(path).resolve()
    if folder.name == MODEL and (folder.parent / folders.UNFINISHED).exists():
        logger.warning("The tables in %s may be another model's: see %s there.", folder.parent, folders.UNFINISHED)
    return result


def check_target(folder: Path) -> None:
    """Refuse unless a model and its tables can be written in a folder.

    Args:
        folder: It need not exist.
    """
    folders.check_folder(folder, [])
    require(not (folder / storage.INDEX).exists(), f"{folder} is itself a saved model's folder. Write somewhere else.")
    storage.check_target(folder / MODEL, KIND)


def open_texts(folder: Path, result: Result, embeddings: Any = None) -> Texts | None:
    """Read a folder's texts, and work out again whatever it does not keep of them.

    Args:
        folder: The one that `fit` wrote.
        result: Its model.
        embeddings: The user's own, should the networks have to read the texts again.

    Returns:
        The texts; or None, with a notice, if they are lost.
    """
    store = Kept(folder)
    try:
        source = store.source() or recover_source(folder, result)
    except InputError as error:
        logger.warning("The texts cannot be read back. %s Restore it, or write the folder anew: fit, or report.", error)
        return None
    inferred = store.inferred(result, source) or recover_inferred(folder, result, source)
    if inferred is None:
        logger.info("%s keeps no weights of this model's, so its texts are read and embedded again.", folder)
        inferred = pipeline.infer(result, source.texts, embeddings)
    return Texts(source, inferred)


def write_folder(folder: Path, result: Result, texts: Texts, *, is_edit: bool = False) -> Assignment | None:
    """Write a model with its tables and its page. Everything is made first, and then moved in.

    A file that the user has changed is first copied to a backup, and so is a model whose edits would be lost.

    Args:
        folder: It need not exist.
        result: The model.
        texts: Those that the tables are of, with their embeddings if a topic has been split.
        is_edit: Whether the model and the texts came from this folder.

    Returns:
        The texts' topics, as written; None on any host but the first, which alone writes.
    """
    if jax.process_index() != 0:
        return None
    check_target(folder)
    assignment = assign(result.topics, texts.inferred)
    rewrites_kept = not (is_edit and Kept(folder).holds(result, texts))
    with (
        folders.marked_unfinished(folder, folder / MODEL / storage.INDEX),
        folders.publish_folder(folder, (*OPTIONAL, f"{KEPT}/") if rewrites_kept else OPTIONAL, back_up=True) as staging,
    ):
        write_files(staging, result, texts.source, texts.inferred, assignment)
        if rewrites_kept:
            write_kept(staging, result, texts)
        replace_model(folder / MODEL, result, backups=folder)
    return assignment


def write_edit(path: Path, result: Result, texts: Texts | None) -> Assignment | None:
    """Save an edited model where it came from, and have any tables there follow.

    Args:
        path: The model's folder, or the one that `fit` wrote.
        result: The edited model.
        texts: The folder's, if it has any. Otherwise its tables are marked as out of date.

    Returns:
        The texts' topics, if the tables were written.
    """
    folder = results_folder(path)
    if folder and texts:
        inferred = pipeline.ready(result, texts.inferred)
        return write_folder(folder, result, Texts(texts.source, inferred), is_edit=True)
    model = storage.model_folder(path)
    replace_model(model, result, backups=folder or model)
    if folder:
        folders.mark_unfinished(folder)
        logger.warning("Only the model is saved: the tables and the report in %s are not of its topics.", folder)
    return None


def save(path: Path, result: Result, texts: Texts | None = None) -> None:
    """Save a model. In the folder of its own fit, the tables follow.

    Args:
        path: A folder for the model, or one that `fit` wrote.
        result: The model.
        texts: Any that are open already, which saves reading the folder's if they are the same.
    """
    if jax.process_index() != 0:
        return
    folder = results_folder(path)
    if folder and (Kept(folder).fit_id or load_model(folder).fit_id) == result.fit_id:
        is_open = texts is not None and texts.source == Kept(folder).source()
        write_edit(path, result, texts if is_open else open_texts(folder, result))
    else:
        write_edit(path, result, None)
