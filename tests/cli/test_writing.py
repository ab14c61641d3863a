"""What a command may replace, and what it leaves if it stops."""

import os
import shutil
from pathlib import Path

import pytest

from jaxtopics import TopicModel
from jaxtopics.cli import runtime
from jaxtopics.io import folders

QUICK = "--preset=paper --model=prodlda --num_topics=4 --epochs=1".split()


@pytest.fixture(autouse=True)
def fitted(tmp_path, monkeypatch, planted, command):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("\n".join(planted.texts))
    command("fit", "in.txt", "--out=out", *QUICK)


def test_out_replaces_any_file_but_an_input(command):
    Path("t.csv").write_text("from another day")
    command("transform", "out", "in.txt", "--out=t.csv")
    assert Path("t.csv").read_text() == Path("out/documents.csv").read_text()
    os.link("in.txt", "linked.txt")
    Path("texts").mkdir()
    shutil.copy("in.txt", "texts/a.txt")
    shutil.copy("t.csv", "out/model/notes.csv")
    for source, out in ("in.txt", "linked.txt"), ("texts", "texts/a.txt"), ("in.txt", "out/model/notes.csv"):
        assert "overwrite the input" in command("transform", "out", source, f"--out={out}", status=2).err
    assert "not a plain file" in command("transform", "out", "in.txt", "--out=texts", status=2).err


def test_a_copy_without_hidden_files_can_be_written_to(command):
    shutil.copytree("out", "copy", ignore=shutil.ignore_patterns(".*"))
    command("rename", "copy", "0", "Mine")
    command("fit", "in.txt", "--out=copy", *QUICK, "--seed=1")
    assert len(list(Path("copy/model").glob("contents-*"))) == 1


@pytest.mark.parametrize("left_out", [".*", ""])
def test_so_can_a_model_of_format_1(command, left_out):
    shutil.copytree(Path(__file__).parents[1] / "data/topic_model_1", "old", ignore=shutil.ignore_patterns(left_out))
    command("rename", "old", "0", "Mine")
    assert TopicModel.load("old").names_[0] == "Mine" and len(list(Path("old").glob("contents-*"))) == 1


def test_a_stop_between_the_model_and_the_tables_is_noticed_and_a_rerun_mends_it(command, monkeypatch):
    move = folders._move

    def stop_at_the_tables(source, target):
        if target.name == "topics.csv":
            raise KeyboardInterrupt
        move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(folders, "_move", stop_at_the_tables)
        command("fit", "in.txt", "--out=out", *QUICK, "--seed=1", status=130)
    assert "may be another model's" in command("transform", "out", "in.txt").err
    command("fit", "in.txt", "--out=out", *QUICK, "--seed=1")
    said = command("transform", "out", "in.txt")
    assert "another model's" not in said.err and said.out.encode() == Path("out/documents.csv").read_bytes()


def test_a_rerun_deletes_the_draft_of_a_killed_one(command):
    killed = folders.publish_file(Path("t.csv"))
    killed.__enter__().write_text("half")
    command("transform", "out", "in.txt", "--out=t.csv")
    assert sorted(os.listdir()) == ["in.txt", "out", "t.csv"]


def test_a_compiled_program_that_was_cut_short_is_dropped(tmp_path):
    for name in "whole-cache", "whole-atime", "cut-cache":
        (tmp_path / name).write_text("x")
    assert [file.name for file in runtime._healed(tmp_path).glob("*-cache")] == ["whole-cache"]
