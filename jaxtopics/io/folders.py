"""Write results so that a failure loses nothing, and that in a folder only our own unedited files are replaced."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from jaxtopics.errors import InputError, require

MANIFEST = "jaxtopics-files.json"  # not hidden, so that every way of copying a folder takes it along
FORMAT_1_MANIFEST = ".jaxtopics.json"
UNFINISHED = "jaxtopics-unfinished.txt"
STAGING, LOCK = ".jaxtopics.staging", ".jaxtopics.lock"


def cache_folder() -> Path:
    folder = Path(os.environ.get("JAXTOPICS_CACHE") or user_cache_path("jaxtopics"))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digests(folder: Path) -> dict[str, str]:
    """The digest of every file below `folder`, by relative path."""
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


def written_below(folder: Path) -> set[Path]:
    """The files that we wrote in `folder` and in any folder under it."""
    ours = {file.parent for name in (MANIFEST, FORMAT_1_MANIFEST) for file in folder.rglob(name)}
    return {parent / name for parent in ours for name in [MANIFEST, UNFINISHED, *_read_manifest(parent)]}


def _write_manifest(folder: Path, manifest: dict[str, list[str]]) -> None:
    (folder / STAGING / MANIFEST).write_text(json.dumps(manifest, indent=1))
    _move(folder / STAGING / MANIFEST, folder / MANIFEST)
    (folder / FORMAT_1_MANIFEST).unlink(missing_ok=True)


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuse unless the files `names` can be written in `folder` with nothing of anyone else's lost."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    require(nearest.is_dir(), f"{nearest} is a file, where a folder is needed. Write somewhere else.")
    require(os.access(nearest, os.W_OK), f"{nearest} is not writable. Write somewhere else.")
    manifest = _read_manifest(folder)
    for name in names:
        file = folder / name
        is_free = not file.exists() or (file.is_file() and digest(file) in manifest.get(name, []))
        why = (
            "has been changed since jaxtopics wrote it" if name in manifest else f"is not listed in {MANIFEST} as ours"
        )
        require(is_free, f"{file} exists, and {why}. Move it, or write somewhere else.")


def claim(folder: Path, files: Callable[[], dict[str, str]]) -> None:
    """If a folder has lost its list of our files, take them and their digests from `files`."""
    if not _read_manifest(folder):
        (folder / MANIFEST).write_text(json.dumps({name: [own] for name, own in files().items()}, indent=1))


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
def publish_folder(folder: Path, outdates: tuple[str, ...] = ()) -> Iterator[Path]:
    """Yield an empty folder to write in. If the block succeeds, its files replace our earlier ones in `folder`.

    Those are the files of the same names, and any whose names start as one of `outdates` does.

    Files move in by atomic renames, the deepest first. So a file at the top that names others further down
    switches from the old set to the new in one step.
    """
    check_folder(folder, [])
    folder.mkdir(parents=True, exist_ok=True)
    staging = folder / STAGING
    with FileLock(folder / LOCK):
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            yield staging
            old, new = _read_manifest(folder), digests(staging)
            check_folder(folder, new)
            _write_manifest(folder, old | {name: [*old.get(name, []), new[name]] for name in new})
            for name in sorted(new, key=lambda name: -name.count("/")):
                _move(staging / name, folder / name)
            _remove(folder, old, (name for name in old if name.startswith(outdates) and name not in new))
            _write_manifest(folder, old | {name: [new[name]] for name in new})
        finally:
            shutil.rmtree(staging, ignore_errors=True)


@contextmanager
def marked_unfinished(folder: Path, first: Path) -> Iterator[None]:
    """For a block that replaces the file `first` and then others. If it stops between them, a note says so."""
    note, before = folder / UNFINISHED, first.exists() and digest(first)
    agreed = not note.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        note.write_text("A fit stopped while writing here, so model/ and the tables may disagree. Run it again.\n")
        yield
    except BaseException:
        if agreed and before == (first.exists() and digest(first)):
            note.unlink(missing_ok=True)
        raise
    note.unlink(missing_ok=True)


def discard_files(folder: Path, starts: tuple[str, ...]) -> None:
    """Delete our files whose names start so, and the folder too if that empties it."""
    with publish_folder(folder, starts):
        pass
    if not _read_manifest(folder):
        for name in (MANIFEST, LOCK):
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()


def check_file(file: Path) -> Path:
    """Refuse unless `file` can be written or replaced."""
    check_folder(file.parent, [])
    require(file.is_file() or not file.exists(), f"{file} is not a plain file. Write somewhere else.")
    return file


@contextmanager
def publish_file(file: Path) -> Iterator[Path]:
    """Yield a path to write to. If the block succeeds, it becomes `file`."""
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
