"""Saved models and training snapshots: arrays in an Orbax checkpoint, all else in one JSON file.

Orbax reads brackets in a path as a pattern and backslashes as separators. So it never sees the user's: its files
pass through a temporary folder.
"""

import hashlib
import json
import logging
import shutil
import time
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import jax
import numpy as np
from jaxtyping import PyTree

from jaxtopics.errors import InputError, require
from jaxtopics.io.folders import check_folder, claim, digest, digests, discard_files, publish_folder

logger = logging.getLogger(__name__)

INDEX, CONTENTS = "model.json", "contents-"
FORMATS = {"topic model": 2, "labeler": 1, "snapshot": 1}  # the version that we write of each
LEAF_OVERHEAD = 8192  # bytes that Orbax may add to an array
SNAPSHOT_SECONDS, QUICK_WRITE = 15.0, 0.3  # slower snapshots are rarer, so that they take at most 2% of a run


def _copy(source: Path, target: Path) -> None:
    """Copy the files below a folder, and not their permissions: a model that is read-only is opened so too."""
    for file in filter(Path.is_file, source.rglob("*")):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _check_room(folder: Path, size: int) -> None:
    """Try writing so many bytes. If the disk fills inside Orbax, each of its threads prints a traceback."""
    try:
        with TemporaryFile(dir=folder) as trial:
            trial.write(bytes(size))
    except OSError as error:
        raise OSError(f"could not write the model in {folder.parent} (TMPDIR): {error.strerror}") from error


def _write_arrays(path: Path, arrays: dict) -> None:
    """By the first host alone. Orbax's v1 `save` waits for every host whatever it is told, so this uses v0."""
    from orbax import checkpoint as orbax

    alone = orbax.options.MultiprocessingOptions(active_processes={0})
    handler = orbax.PyTreeCheckpointHandler(multiprocessing_options=alone)
    with TemporaryDirectory() as scratch:
        _check_room(Path(scratch), sum(np.asarray(leaf).nbytes + LEAF_OVERHEAD for leaf in jax.tree.leaves(arrays)))
        try:
            checkpointer = orbax.Checkpointer(handler, multiprocessing_options=alone)
            checkpointer.save(Path(scratch, "arrays"), jax.tree.map(np.asarray, arrays))
        except ValueError as error:  # how Orbax's store reports a full disk
            raise OSError(f"could not write the model in {scratch}: {str(error).split(' [')[0]}") from error
        _copy(Path(scratch, "arrays"), path)
    for marker in path.rglob("commit_success.txt"):  # Orbax writes this machine's path in it
        marker.write_text("")


def _read_arrays(path: Path) -> dict:
    from orbax.checkpoint.experimental import v1 as orbax

    context = orbax.Context()
    context.multiprocessing.primary_host = jax.process_index()
    context.multiprocessing.active_processes = {jax.process_index()}
    with context, TemporaryDirectory() as scratch:
        _copy(path, Path(scratch, "arrays"))
        return orbax.load(Path(scratch, "arrays"))


def _read_back(path: Path, arrays: dict) -> None:
    """Raise unless what was written opens, and gives the same arrays."""
    try:
        equal = jax.tree.map(partial(np.array_equal, equal_nan=True), _read_arrays(path), arrays)
    except (ValueError, KeyError) as error:
        raise OSError("the model could not be read back, so it has replaced nothing") from error
    if not jax.tree.all(equal):
        raise OSError("the model was read back changed, so it has replaced nothing")


def _checksum(index: dict) -> str:
    return hashlib.sha256(json.dumps(index).encode()).hexdigest()


def _files_by_index(folder: Path, kind: str) -> dict[str, str]:
    index = _read_index(folder, kind)
    return {f"{index['contents']}/{name}": known for name, known in index["digests"].items()} | {
        INDEX: digest(folder / INDEX)
    }


def check_target(folder: Path, kind: str) -> None:
    """Refuse unless saving would replace at most an earlier model of the same kind.

    Args:
        folder: It need not exist.
        kind: One of `FORMATS`.
    """
    check_folder(folder, [])
    with suppress(InputError):  # a copy of a model of format 1 may lack its list of files, which was hidden
        claim(folder, partial(_files_by_index, folder, kind))
    check_folder(folder, [INDEX])
    if (folder / INDEX).exists():
        found = json.loads((folder / INDEX).read_bytes())["kind"]
        require(found == kind, f"{folder} holds a {found}, which a {kind} must not replace. Write somewhere else.")


def save(folder: Path, kind: str, arrays: dict, facts: dict, files: dict[str, str] | None = None) -> None:
    """Save atomically: the new contents get a new name and are read back, and replacing the index switches to them.

    Args:
        folder: The model's own.
        kind: One of `FORMATS`.
        arrays: Nested dicts of them, none empty.
        facts: Whatever JSON can hold.
        files: The text of any other files, by name.
    """
    if jax.process_index() != 0:
        return
    check_target(folder, kind)
    with publish_folder(folder, (CONTENTS,)) as staging:
        contents = staging.resolve() / f"{CONTENTS}{uuid.uuid4().hex[:8]}"
        _write_arrays(contents / "arrays", arrays)
        if kind != "snapshot":  # one that cannot be read costs only time
            _read_back(contents / "arrays", arrays)
        for name, text in (files or {}).items():
            (contents / name).write_text(text, encoding="utf-8")
        index = {"kind": kind, "format_version": FORMATS[kind], "contents": contents.name}
        index |= {"digests": digests(contents), **facts}
        (staging / INDEX).write_text(json.dumps(index | {"checksum": _checksum(index)}, indent=1))


def model_folder(path: Path) -> Path:
    """Find a model.

    Args:
        path: Its own folder, or the one that `jaxtopics fit` wrote.

    Returns:
        Its own folder.
    """
    return path / "model" if (path / "model").is_dir() and not (path / INDEX).exists() else path


def _read_index(folder: Path, kind: str) -> dict:
    require((folder / INDEX).is_file(), f"{folder} holds no saved {kind}: it has no {INDEX}.")
    damaged = f"The {kind} in {folder} is damaged. Restore it from a copy, or train it again."
    try:
        facts = json.loads((folder / INDEX).read_bytes())
        found, version = facts["kind"], int(facts["format_version"])
        require(found == kind, f"{folder} holds a {found}, not a {kind}.")
        require(
            version <= FORMATS[kind],
            f"The {kind} in {folder} has format {version}, from a newer jaxtopics. Upgrade jaxtopics to open it.",
        )
        require(facts.pop("checksum") == _checksum(facts), damaged)
        require(facts["digests"].items() <= digests(folder / facts["contents"]).items(), damaged)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(damaged) from error
    return facts


def load(folder: Path, kind: str) -> tuple[dict, dict, Path]:
    """Open what `save` wrote, or say that it is damaged.

    Args:
        folder: The model's own.
        kind: One of `FORMATS`.

    Returns:
        The arrays, the facts, and the folder that holds the other files.
    """
    facts = _read_index(folder, kind)
    contents = folder.resolve() / facts["contents"]
    return _read_arrays(contents / "arrays"), facts, contents


def discard(folder: Path) -> None:
    """Delete a snapshot, if there is one.

    Args:
        folder: Its own.
    """
    if jax.process_index() == 0 and (folder / INDEX).exists():
        check_target(folder, "snapshot")
        discard_files(folder, (INDEX, CONTENTS))


class Snapshots:
    """The latest state of one long run.

    Args:
        folder: The snapshot's own.
        identity: Says which run. Another's snapshot is ignored.
    """

    def __init__(self, folder: Path, identity: str) -> None:
        self.folder, self.identity = folder, identity
        self._next = time.monotonic() + SNAPSHOT_SECONDS

    def due(self) -> bool:
        """Whether it is time to write another."""
        return time.monotonic() >= self._next

    def write(self, state: PyTree, position: dict) -> None:
        """Replace the snapshot.

        Args:
            state: The run's arrays.
            position: How far it has come, as JSON can hold it.
        """
        start, leaves = time.monotonic(), {str(index): leaf for index, leaf in enumerate(jax.tree.leaves(state))}
        save(self.folder, "snapshot", leaves, {"identity": self.identity, "position": position})
        self._next = time.monotonic() + SNAPSHOT_SECONDS * max(1, (time.monotonic() - start) / QUICK_WRITE)

    def read(self) -> tuple[list[np.ndarray], dict] | None:
        """The leaves of the state, and how far the run had come."""
        if not (self.folder / INDEX).exists():
            return None
        check_target(self.folder, "snapshot")
        try:
            leaves, facts, _ = load(self.folder, "snapshot")
        except InputError:
            logger.warning("The snapshot in %s cannot be read, so training starts again.", self.folder)
            return None
        if facts["identity"] != self.identity:
            return None
        logger.info("Resuming the run that stopped part-way.")
        return [leaves[str(index)] for index in range(len(leaves))], facts["position"]
