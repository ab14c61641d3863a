"""No save loses the user's names and edits in silence."""

import logging
import shutil
from pathlib import Path

from jaxtopics.errors import InputError
from jaxtopics.io import storage
from jaxtopics.io.folders import BACKUP, backup_path
from jaxtopics.result import Result
from jaxtopics.saved.model_format import KIND, load_model, save_model

logger = logging.getLogger(__name__)


def _would_lose_edits(folder: Path, result: Result) -> bool:
    if not (folder / storage.INDEX).exists():
        return False
    try:
        earlier = load_model(folder)
    except InputError:  # damaged, or from a later version: there is no telling
        return True
    return earlier.topics.is_edited and earlier.revision not in {result.revision, *result.earlier_revisions}


def replace_model(folder: Path, result: Result, backups: Path) -> None:
    """Save a model. One in the way is copied first, if it has names or edits that this one did not grow from.

    Args:
        folder: The model's own.
        result: The model.
        backups: The folder to put such a copy in.
    """
    storage.check_target(folder, KIND)
    if _would_lose_edits(folder, result):
        backup = backup_path(backups / "model")
        shutil.copytree(folder, backup, ignore=shutil.ignore_patterns(f"model{BACKUP}*"))
        logger.warning("The earlier model, with your names and edits, is kept in %s.", backup)
    save_model(folder, result)
