import json
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from jaxtopics import InputError
from jaxtopics.io import folders, storage

KIND = "topic model"


def save(folder, value):
    storage.save(folder, KIND, {"x": np.full(3, value)}, {"value": value})


def load(folder):
    arrays, facts, _ = storage.load(folder, KIND)
    assert arrays["x"][0] == facts["value"]
    return facts["value"]


def test_saving_again_replaces_ours_and_keeps_a_stranger_s(tmp_path):
    save(tmp_path, 1)
    (old,) = tmp_path.glob("contents-*")
    strangers = [tmp_path / "notes.txt", old / "arrays" / "notes.txt"]
    for file in strangers:
        file.write_text("mine")
    save(tmp_path, 2)
    assert load(tmp_path) == 2
    assert [file.read_text() for file in strangers] == ["mine", "mine"]
    assert list(folders.digests(old)) == ["arrays/notes.txt"]


def test_a_stranger_s_file_of_our_name_is_refused(tmp_path):
    (tmp_path / "model.json").write_text("mine")
    with pytest.raises(InputError, match="not listed"):
        save(tmp_path, 1)
    assert (tmp_path / "model.json").read_text() == "mine"


def test_our_files_of_another_kind_are_never_replaced(tmp_path):
    with folders.publish_folder(tmp_path) as staging:
        (staging / "topics.csv").write_text("ours")
    storage.Snapshots(tmp_path, "run").write([np.ones(2)], {})
    with pytest.raises(InputError, match="holds a snapshot, which a topic model must not replace"):
        save(tmp_path, 1)
    storage.discard(tmp_path)
    assert {file.name for file in tmp_path.glob("[!.]*")} == {"topics.csv", folders.MANIFEST}
    folders.check_folder(tmp_path, ["topics.csv"])


def test_a_failure_at_any_move_leaves_a_whole_model(tmp_path, monkeypatch):
    save(tmp_path, 0)
    move, seen = folders._move, set()
    for fatal in count(1):
        calls = count(1)

        def failing(*paths, calls=calls, fatal=fatal):
            if next(calls) == fatal:
                raise OSError("No space left on device")
            move(*paths)

        monkeypatch.setattr(folders, "_move", failing)
        try:
            save(tmp_path, 1)
            break
        except OSError:
            seen.add(load(tmp_path))
    assert 0 in seen and load(tmp_path) == 1
    assert len(list(tmp_path.glob("contents-*"))) == 1


def test_running_out_of_room_inside_orbax_keeps_the_earlier_model(tmp_path, python):
    save(tmp_path, 1)
    script = f"""
import os, resource, numpy as np, pathlib
os.dup2(1, 2)
from jaxtopics.io import storage
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
try:
    storage.save(pathlib.Path({str(tmp_path)!r}), {KIND!r}, {{"x": np.random.rand(100_000)}}, {{}})
except OSError as error:
    print("refused:", error)
"""
    said = python("-c", script)
    assert said.startswith("refused:") and said.count("\n") == 1
    assert load(tmp_path) == 1


@pytest.mark.parametrize("damage", ["flipped", "deleted", "cut index", "edited index"])
def test_damage_is_named(tmp_path, damage):
    save(tmp_path, 1)
    index, data = tmp_path / "model.json", next(tmp_path.rglob("d/*"))
    if damage == "flipped":
        data.write_bytes(data.read_bytes()[::-1])
    elif damage == "deleted":
        data.unlink()
    else:
        index.write_text(
            index.read_text()[:50] if damage == "cut index" else index.read_text().replace('"value": 1', '"value": 2')
        )
    with pytest.raises(InputError, match="is damaged"):
        load(tmp_path)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"kind": KIND, "format_version": 99}))
    with pytest.raises(InputError, match="format 99, from a newer jaxtopics"):
        load(tmp_path)


def test_a_saved_model_names_no_path_and_the_current_format_has_a_sample(tmp_path):
    save(tmp_path, 1)
    assert not any(str(tmp_path).encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    for kind in "topic model", "labeler":
        assert (Path(__file__).parents[1] / "data" / f"{kind.replace(' ', '_')}_{storage.FORMATS[kind]}").is_dir()


def test_a_damaged_snapshot_only_starts_the_run_again(tmp_path):
    snapshots = storage.Snapshots(tmp_path, "run")
    snapshots.write([np.ones(2)], {"at": 3})
    next(tmp_path.rglob("d/*")).unlink()
    assert snapshots.read() is None
    snapshots.write([np.ones(2)], {"at": 4})
    assert snapshots.read()[1] == {"at": 4}


def test_a_private_file_stays_private(tmp_path):
    save(tmp_path, 1)
    (tmp_path / "model.json").chmod(0o600)
    save(tmp_path, 2)
    assert (tmp_path / "model.json").stat().st_mode & 0o777 == 0o600


def test_another_run_s_snapshot_is_ignored(tmp_path):
    storage.Snapshots(tmp_path, "one").write([np.ones(2)], {"at": 3})
    assert storage.Snapshots(tmp_path, "one").read()[1] == {"at": 3}
    assert storage.Snapshots(tmp_path, "other").read() is None


@pytest.mark.parametrize("seed", range(6))
def test_a_model_and_a_snapshot_round_trip_through_any_legal_path(tmp_path, seed):
    pieces = [
        "[2024]",
        "\\",
        "*",
        "?",
        "{a,b}",
        "%20",
        "#",
        " ",
        "é",
        "机",
        ":",
        "'",
        "..x",
        ".orbax-checkpoint-tmp",
        "\n",
    ]
    folder = tmp_path.joinpath(*map("".join, np.random.default_rng(seed).permutation(pieces).reshape(3, 5)))
    for value in 1, 2:
        save(folder / "model", value)
    storage.Snapshots(folder / "resume", "run").write([np.ones(2)], {"at": 3})
    assert load(folder / "model") == 2 and storage.Snapshots(folder / "resume", "run").read()[1] == {"at": 3}


@pytest.mark.parametrize("fault", ["unreadable", "changed"])
def test_a_model_that_does_not_read_back_replaces_nothing(tmp_path, monkeypatch, fault):
    save(tmp_path, 1)
    write = storage._write_arrays

    def faulty(path, arrays):
        write(path, {"x": arrays["x"] + (fault == "changed")})
        if fault == "unreadable":
            (path / "manifest.ocdbt").unlink()

    monkeypatch.setattr(storage, "_write_arrays", faulty)
    with pytest.raises(OSError, match="replaced nothing"):
        save(tmp_path, 2)
    assert load(tmp_path) == 1
