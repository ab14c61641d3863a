"""Write results so that a failure loses nothing, and that in a folder only our own unedited files are replaced."""

import hashlib
import json
import logging
import os
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from jaxtopics.errors import InputError, require

logger = logging.getLogger(__name__)

MANIFEST = "jaxtopics-files.json"  # not hidden, so that every way of copying a folder takes it along
FORMAT_1_MANIFEST = ".jaxtopics.json"
UNFINISHED = "jaxtopics-unfinished.txt"
BACKUP = ".backup-"
STAGING, LOCK = ".jaxtopics.staging", ".jaxtopics.lock"


def cache_folder() -> Path:
    """The folder for embeddings and compiled programs, made if need be, for this user alone."""
    folder = Path(os.environ.get("JAXTOPICS_CACHE") or user_cache_path("jaxtopics"))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def digest(file: Path) -> str:
    """Fingerprint a file.

    Args:
        file: Of any size.

    Returns:
        Its SHA-256, in hexadecimal.
    """
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digests(folder: Path) -> dict[str, str]:
    """Fingerprint every file in a folder.

    Args:
        folder: Those below it count too.

    Returns:
        The digests, by relative path.
    """
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): digest(file) for file in files}


def _move(source: Path, target: Path) -> None:
    with source.open("rb+") as stream:
        os.fsync(stream.fileno())
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists():  # a file that its owner made private stays so
        shutil.copymode(target, source)
    source.replace(target)


def _read_manifest(folder: Path) -> dict[str, list[str]]:
    """For each file that we wrote in `folder`, the digests that it may have."""
    file = folder / MANIFEST if (folder / MANIFEST).exists() else folder / FORMAT_1_MANIFEST
    if not file.exists():
        return {}
    try:
        listed = json.loads(file.read_bytes()).items()
    except (ValueError, AttributeError) as error:
        raise InputError(f"{file} is damaged. Choose another folder to write to.") from error
    return {name: known for name, known in listed if (folder / name).resolve().is_relative_to(folder.resolve())}


def listed(folder: Path) -> set[str]:
    """Find what we wrote in a folder.

    Args:
        folder: It need not exist.

    Returns:
        The relative paths, whether or not the files have changed since.
    """
    return set(_read_manifest(folder))


def is_ours(folder: Path, name: str) -> bool:
    """Tell our files from those that someone else has made or changed.

    Args:
        folder: The one that lists it.
        name: Its relative path.

    Returns:
        Whether the file is there, and as we wrote it.
    """
    return (folder / name).is_file() and digest(folder / name) in _read_manifest(folder).get(name, [])


def written_below(folder: Path) -> set[Path]:
    """Find our files among a folder of texts.

    Args:
        folder: The top one.

    Returns:
        The files that we wrote in it, and in any folder under it.
    """
    ours = {file.parent for name in (MANIFEST, FORMAT_1_MANIFEST) for file in folder.rglob(name)}
    return {parent / name for parent in ours for name in [MANIFEST, UNFINISHED, *_read_manifest(parent)]}


def _write_manifest(folder: Path, manifest: dict[str, list[str]]) -> None:
    (folder / STAGING / MANIFEST).write_text(json.dumps(manifest, indent=1))
    _move(folder / STAGING / MANIFEST, folder / MANIFEST)
    (folder / FORMAT_1_MANIFEST).unlink(missing_ok=True)


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuse unless some files can be written with nothing of anyone else's lost.

    Args:
        folder: It need not exist.
        names: Their relative paths.
    """
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    require(nearest.is_dir(), f"{nearest} is a file, where a folder is needed. Write somewhere else.")
    require(os.access(nearest, os.W_OK), f"{nearest} is not writable. Write somewhere else.")
    ours = listed(folder)
    for name in names:
        why = "has been changed since jaxtopics wrote it" if name in ours else f"is not listed in {MANIFEST} as ours"
        is_free = not (folder / name).exists() or is_ours(folder, name)
        require(is_free, f"{folder / name} exists, and {why}. Move it, or write somewhere else.")


def backup_path(path: Path) -> Path:
    """Name a backup.

    Args:
        path: A file or a folder, such as topics.csv.

    Returns:
        The first of topics.backup-1.csv, topics.backup-2.csv and so on that is free.
    """
    backups = (path.with_stem(f"{path.stem}{BACKUP}{number}") for number in count(1))
    return next(backup for backup in backups if not backup.exists())


def _back_up(folder: Path, names: Iterable[str]) -> None:
    """Copy each of these files that is not as we wrote it to a name that is free."""
    for name in names:
        file = folder / name
        if file.exists() and not is_ours(folder, name):
            backup = backup_path(file)
            shutil.copy2(check_file(file), backup)
            logger.warning("%s was not as jaxtopics wrote it, so it is kept as %s.", file, backup.name)


def locked(folder: Path) -> AbstractContextManager:
    """Keep other writers out of a folder. A thread may take the lock again while it holds it.

    Args:
        folder: It must exist.

    Returns:
        A context that waits for the lock, and holds it.
    """
    return FileLock(folder.resolve() / LOCK, is_singleton=True)


def claim(folder: Path, files: Callable[[], dict[str, str]]) -> None:
    """Give a folder back its list of our files, if it has lost that.

    Args:
        folder: Ours.
        files: Gives their digests, by relative path.
    """
    if not _read_manifest(folder):
        (folder / MANIFEST).write_text(json.dumps({name: [known] for name, known in files().items()}, indent=1))


def _remove(folder: Path, manifest: dict[str, list[str]], names: Iterable[str]) -> None:
    """Take `names` out of `manifest`, and delete those of them that are as we wrote them."""
    for name in list(names):
        file, known = folder / name, manifest.pop(name)
        if file.is_file() and digest(file) in known:
            file.unlink()
            with suppress(OSError):  # stops at the first folder that still holds something
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()


@contextmanager
def publish_folder(folder: Path, outdates: tuple[str, ...] = (), back_up: bool = False) -> Iterator[Path]:
    """Replace some of a folder's files, if a block that writes the new ones succeeds.

    Files move in by atomic renames, the deepest first. So a file at the top that names others further down
    switches from the old set to the new in one step.

    Args:
        folder: It need not exist.
        outdates: Our earlier files whose names start with one of these go too.
        back_up: Whether to copy a file in the way that is not as we wrote it. By default that is an error.

    Yields:
        An empty folder to write in.
    """
    check_folder(folder, [])
    folder.mkdir(parents=True, exist_ok=True)
    staging = folder / STAGING
    with locked(folder):
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            yield staging
            old, new = _read_manifest(folder), digests(staging)
            (_back_up if back_up else check_folder)(folder, new)
            _write_manifest(folder, old | {name: [*old.get(name, []), new[name]] for name in new})
            for name in sorted(new, key=lambda name: -name.count("/")):
                _move(staging / name, folder / name)
            _remove(folder, old, (name for name in old if name.startswith(outdates) and name not in new))
            _write_manifest(folder, old | {name: [new[name]] for name in new})
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def mark_unfinished(folder: Path) -> None:
    """Leave a note that a folder's tables may not be its model's.

    Args:
        folder: The one that `fit` wrote.
    """
    (folder / UNFINISHED).write_text(
        "model/ was written without the tables, so they may be another model's.\n"
        "`jaxtopics edit` on this folder, with no flags, writes them again if it still has its texts.\n"
        "So do a new fit, and TopicModel.report with the texts.\n"
    )


@contextmanager
def marked_unfinished(folder: Path, first: Path) -> Iterator[None]:
    """For a block that replaces one file and then others. If it stops between them, a note says so.

    Args:
        folder: For the note.
        first: That file.

    Yields:
        Nothing.
    """
    note, before = folder / UNFINISHED, first.exists() and digest(first)
    agreed = not note.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        mark_unfinished(folder)
        yield
    except BaseException:
        if agreed and before == (first.exists() and digest(first)):
            note.unlink(missing_ok=True)
        raise
    note.unlink(missing_ok=True)


def discard_files(folder: Path, starts: tuple[str, ...]) -> None:
    """Delete some of our files, and their folder too if that empties it.

    Args:
        folder: Theirs.
        starts: How their names start.
    """
    with publish_folder(folder, starts):
        pass
    if not _read_manifest(folder):
        for name in (MANIFEST, LOCK):
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()


def check_file(file: Path) -> Path:
    """Refuse unless a file can be written or replaced.

    Args:
        file: It need not exist.

    Returns:
        The same path.
    """
    check_folder(file.parent, [])
    require(file.is_file() or not file.exists(), f"{file} is not a plain file. Write somewhere else.")
    return file


@contextmanager
def publish_file(file: Path) -> Iterator[Path]:
    """Replace a file, if a block that writes the new one succeeds.

    Args:
        file: It need not exist.

    Yields:
        A path to write to.
    """
    file.parent.mkdir(parents=True, exist_ok=True)
    drafts = f".jaxtopics-{hashlib.sha256(os.fsencode(file.name)).hexdigest()[:8]}-"
    for stray in file.parent.glob(f"{drafts}*"):  # from a run that was killed
        stray.unlink(missing_ok=True)
    draft = file.with_name(drafts + uuid.uuid4().hex[:8])
    try:
        yield draft
        _move(draft, check_file(file))
    finally:
        draft.unlink(missing_ok=True)
