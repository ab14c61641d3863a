"""Saved models and training snapshots: arrays in an Orbax checkpoint, all else in one JSON file."""

import hashlib
import json
import logging
import uuid
from pathlib import Path

import jax
import numpy as np
from jaxtyping import PyTree

from jaxtopics.errors import InputError, require
from jaxtopics.folders import digests, discard_folder, publish_folder

logger = logging.getLogger(__name__)

INDEX = "model.json"
FORMATS = {"topic model": 1, "labeler": 1, "snapshot": 1}  # the version that we write of each


def _write_arrays(path: Path, arrays: dict) -> None:
    """By the first host alone. Orbax's v1 `save` waits for every host whatever it is told, so this uses v0."""
    from orbax import checkpoint as orbax

    alone = orbax.options.MultiprocessingOptions(active_processes={0})
    handler = orbax.PyTreeCheckpointHandler(multiprocessing_options=alone)
    try:
        orbax.Checkpointer(handler, multiprocessing_options=alone).save(path, jax.tree.map(np.asarray, arrays))
    except ValueError as error:  # how Orbax's store reports a full disk
        raise OSError(f"could not write the model: {str(error).split(' [')[0]}") from error
    for marker in path.rglob("commit_success.txt"):  # Orbax writes this machine's path in it
        marker.write_text("")


def _read_arrays(path: Path) -> dict:
    from orbax.checkpoint.experimental import v1 as orbax

    context = orbax.Context()
    context.multiprocessing.primary_host = jax.process_index()
    context.multiprocessing.active_processes = {jax.process_index()}
    with context:
        return orbax.load(path)


def _checksum(index: dict) -> str:
    return hashlib.sha256(json.dumps(index).encode()).hexdigest()


def save(folder: Path, kind: str, arrays: dict, facts: dict, files: dict[str, str] | None = None) -> None:
    """Save atomically: the new contents get a new name, and replacing the index switches over to them."""
    if jax.process_index() != 0:
        return
    with publish_folder(folder) as staging:
        contents = staging.resolve() / f"contents-{uuid.uuid4().hex[:8]}"
        _write_arrays(contents / "arrays", arrays)
        for name, text in (files or {}).items():
            (contents / name).write_text(text, encoding="utf-8")
        index = {"kind": kind, "format_version": FORMATS[kind], "contents": contents.name}
        index |= {"digests": digests(contents), **facts}
        (staging / INDEX).write_text(json.dumps(index | {"checksum": _checksum(index)}, indent=1))


def model_folder(path: Path) -> Path:
    """`path` itself, or the model in it if it is a folder that `jaxtopics fit` wrote."""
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
    """Return the arrays, the facts, and the folder that holds the other files."""
    facts = _read_index(folder, kind)
    contents = folder.resolve() / facts["contents"]
    return _read_arrays(contents / "arrays"), facts, contents


def discard(folder: Path) -> None:
    """Delete the snapshot in `folder`, if that is what it holds."""
    if jax.process_index() == 0 and (folder / INDEX).exists() and _read_index(folder, "snapshot"):
        discard_folder(folder)


class Snapshots:
    """The latest state of one long run. `identity` says which run: another's snapshot is ignored."""

    def __init__(self, folder: Path, identity: str) -> None:
        self.folder, self.identity = folder, identity

    def write(self, state: PyTree, position: dict) -> None:
        leaves = {str(index): leaf for index, leaf in enumerate(jax.tree.leaves(state))}
        save(self.folder, "snapshot", leaves, {"identity": self.identity, "position": position})

    def read(self) -> tuple[list[np.ndarray], dict] | None:
        """The leaves of the state, and how far the run had come."""
        if not (self.folder / INDEX).exists():
            return None
        leaves, facts, _ = load(self.folder, "snapshot")
        if facts["identity"] != self.identity:
            return None
        logger.info("Resuming the run that stopped part-way.")
        return [leaves[str(index)] for index in range(len(leaves))], facts["position"]
