"""`edit` and `rename` on the folder that `fit` writes."""

import html
import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from jaxtopics import InputError, TopicModel, cli, evaluate
from jaxtopics.cli.edit import Flags, edit_folder
from jaxtopics.io import folders, storage
from jaxtopics.report.files import EXPLORER, PAGE, TABLES, WORKBOOK
from tests.planted import sentences

RESULTS = *TABLES, PAGE, EXPLORER, WORKBOOK
FIT = "fit in.csv --num_topics=4 --num_seeds=2 --epochs=40 --embeddings=vectors.npy --group_by=site".split()


@pytest.fixture(scope="module")
def fitted(tmp_path_factory, planted):
    home = tmp_path_factory.mktemp("fitted")
    texts = [*planted.texts, "", "=t1w1\n'quoted'"]
    frame = pd.DataFrame({"id": [f"{row:03}" for row in range(242)], "text": texts, "site": ["north", "@south"] * 121})
    frame.to_csv(home / "in.csv", index=False)
    np.save(home / "vectors.npy", np.concatenate([planted.embeddings, planted.embeddings[:2]]))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        assert cli.main([*FIT, "--out=out"]) == 0
    return home


@pytest.fixture(autouse=True)
def home(fitted, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(fitted, tmp_path / "home"))


def results(folder="out"):
    return {name: Path(folder, name).read_bytes() for name in RESULTS}


def topics():
    return pd.read_csv("out/topics.csv", index_col="topic", keep_default_na=False)


def assert_files_agree(command):
    table, documents, weights = topics(), pd.read_csv("out/documents.csv"), np.load("out/weights.npy")
    assert command("transform", "out", "in.csv", "--embeddings=vectors.npy").out.encode() == results()["documents.csv"]
    sizes = documents["topic"].value_counts().reindex(table.index, fill_value=0)
    assert table["documents"].tolist() == sizes.tolist()
    np.testing.assert_allclose(table["share"], sizes / 241, rtol=1e-5)
    assigned = documents[documents["topic_status"] == "assigned"]
    assert assigned["topic_name"].tolist() == table["name"][assigned["topic"]].tolist()
    assert len(assigned) == sizes.sum() and documents["topic_status"][240] == "blank"
    columns = table.index.get_indexer(assigned["topic"])
    np.testing.assert_allclose(weights[assigned["row"], columns], assigned["weight"], rtol=1e-5)
    np.testing.assert_allclose(weights.sum(axis=1), np.arange(242) != 240, atol=1e-5)

    model, texts = TopicModel.load("out/model"), pd.read_csv("in.csv")["text"]
    np.testing.assert_array_equal(model.transform(texts, embeddings="vectors.npy"), weights)
    pd.testing.assert_frame_equal(model.topics_frame().set_index("topic"), table, rtol=1e-5, check_dtype=False)
    scores = json.loads(results()["metrics.json"])["scores"]
    assert scores["npmi"] == pytest.approx(evaluate(model.top_words(), texts)["npmi"])
    page = html.unescape(results()["report.html"].decode())
    headings = re.findall(r'<h3><span class="number">(\d+)</span><span[^>]*>(.*?)</span>', page)
    assert {int(number): name for number, name in headings} == table["name"].to_dict() and "Shares by site" in page
    held = json.loads(re.search('type="application/json">(.*?)</script>', results()["explore.html"].decode())[1])
    assert (
        [topic["documents"] for topic in held["topics"]]
        == sizes.tolist()
        == np.bincount(held["entries"]["topics"]).tolist()
    )
    assert pd.read_excel("out/topics.xlsx", "Topics", engine="openpyxl")["documents"].tolist() == sizes.tolist()
    for number, card in re.findall(r'(?s)<article id="topic-(\d+)"(.*?)</article>', page):
        assert {documents["topic"][int(row)] for row in re.findall(r"<cite>row (\d+)", card)} == {int(number)}


def random_edit(random, table, step):
    """Its flags, and the topics that it may change."""
    first, second = random.choice(table.index, 2, replace=len(table) < 2)
    kind = random.choice(["split"] if len(table) < 3 else ["split", "merge", "drop", "reduce", "table", "rename"])
    if kind == "split":
        return ["edit", "out", f"--split={table['documents'].idxmax()}"], {table["documents"].idxmax()}
    if kind == "table":
        table.assign(name=table["name"].mask(table.index.isin([first, second]), f"Ours {step}")).to_csv(
            "out/topics.csv"
        )
    words = {
        "merge": ["edit", "out", f"--merge={first},{second}"],
        "drop": ["edit", "out", f"--drop={first}"],
        "reduce": ["edit", "out", f"--num_topics={len(table) - 1}"],
        "table": ["edit", "out", "--table=out/topics.csv"],
        "rename": ["rename", "out", first, f"<Ours> {step}"],
    }
    return words[kind], set(table.index) if kind == "reduce" else {first, second}


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_the_files_agree_and_a_reset_gives_back_the_fit(command, seed):
    random, as_fitted = np.random.default_rng(seed), results()
    for step in range(6):
        table, before = topics(), pd.read_csv("out/documents.csv")["topic"]
        words, changed = random_edit(random, table, step)
        command(*words)
        assert_files_agree(command)
        others, after = table.index.difference(list(changed)), pd.read_csv("out/documents.csv")["topic"]
        pd.testing.assert_frame_equal(topics().loc[others], table.loc[others], check_dtype=False)
        assert after.where(after.isin(others)).equals(before.where(before.isin(others)))
        assert after[before.isna()].isna().all()
    command("edit", "out", "--reset")
    assert results() == as_fitted


def test_python_and_the_command_do_the_same_with_neither_the_input_nor_the_cache(command, monkeypatch, tmp_path):
    shutil.copytree("out", "python", ignore=shutil.ignore_patterns(".*"))
    os.remove("in.csv"), os.remove("vectors.npy")
    monkeypatch.setenv("JAXTOPICS_CACHE", str(tmp_path / "empty"))
    said = command("edit", "out", "--merge=1,2", "--split=0", "--drop=3")
    TopicModel.load("python").split(0).merge([1, 2]).drop(3).save("python")
    assert results("python") == results() and "again" not in said.err and "unclear" in said.out


def test_python_writes_the_whole_folder_too():
    frame = pd.read_csv("in.csv", dtype=str)
    model = TopicModel(4, num_seeds=2, epochs=40).fit(frame["text"], embeddings="vectors.npy")
    model.report("python", frame, group_by="site", title="in.csv")
    assert results("python") | {"metrics.json": b""} == results() | {"metrics.json": b""}
    as_written = model.assign(frame).to_csv(index=False, float_format="%.6g", lineterminator="\r\n")
    assert as_written.replace("'", "") == results()["documents.csv"].decode().replace("'", "")


def test_the_model_alone_holds_no_document_and_does_all_but_split(command, planted):
    command("edit", "out", "--split=0")
    shutil.copytree("out/model", "alone")
    saved = b"".join(file.read_bytes() for file in Path("alone").rglob("*") if file.is_file())
    assert not any(text.encode() in saved for text in planted.texts)
    assert (
        command("edit", "alone", "--merge=1,4", "--drop=2").out == command("edit", "out", "--merge=1,4", "--drop=2").out
    )
    assert "needs the texts" in command("edit", "alone", "--split=3", status=2).err
    with pytest.raises(InputError, match="texts="):
        TopicModel.load("out/model").split(3)
    command("rename", "out/model", "3", "Mine")
    assert topics()["name"][3] == "Mine"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--merge=0,4", "no topic 4"),
        ("--merge=0", "two or more"),
        ("--merge=0,1 --drop=1", "both merged and dropped"),
        ("--drop=first", "--drop must be"),
        ("--drop=0,1 --drop=2 --drop=3", "every topic"),
        ("--num_topics=9", "For more, split"),
        ("--reset --drop=1", "by itself"),
        ("--table=a.csv --table=b.csv", "one --table"),
        ("--table=absent.csv", "no file"),
        ("--table=in.csv", "no column 'name'"),
        ("", "Say what to change"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(command, flags, message):
    before = folders.digests(Path("out"))
    said = command("edit", "out", *flags.split(), status=2)
    assert message in said.err and said.err.count("\n") == 1 and folders.digests(Path("out")) == before


def test_every_file_that_the_user_changed_is_kept(command):
    for round in "first", "second":
        for name in "topics.csv", "report.html", "notes.txt":
            Path("out", name).write_text(f"my {round} {name}")
        assert "kept as topics.backup-" in command("rename", "out", "0", round).err
    for number, round in (1, "first"), (2, "second"):
        for name in "topics.csv", "report.html":
            assert Path("out", name.replace(".", f".backup-{number}.")).read_text() == f"my {round} {name}"
    assert Path("out/notes.txt").exists() and len(list(Path("out").glob("*backup*"))) == 4
    assert_files_agree(command)


@pytest.mark.parametrize("edit", ["rename out 0 Mine", "edit out --drop=0"])
def test_a_new_fit_keeps_an_edited_model(command, edit):
    assert not re.search("backup|another model", command(*FIT, "--out=out").err)
    command(*edit.split())
    names = TopicModel.load("out").names_
    assert "kept in out/model.backup-1" in command(*FIT, "--out=out").err
    assert TopicModel.load("out/model.backup-1").names_ == names != TopicModel.load("out").names_


def test_another_model_saved_there_is_noticed_and_the_tables_can_follow(command, model, caplog):
    command("rename", "out", "0", "Mine")
    model.seeds_[1].save("out")
    assert "Only the model is saved" in caplog.text and TopicModel.load("out/model.backup-1").names_[0] == "Mine"
    assert "may be another model's" in command("edit", "out", "--embeddings=vectors.npy").err
    said = command("transform", "out", "in.csv", "--embeddings=vectors.npy")
    assert said.out.encode() == results()["documents.csv"] and not said.err


@pytest.mark.parametrize("failing", [(np, "save"), (storage, "_read_back")])
def test_a_full_disk_changes_nothing(command, monkeypatch, failing):
    def full_disk(*_):
        raise OSError("No space left on device")

    before = folders.digests(Path("out"))
    monkeypatch.setattr(*failing, full_disk)
    command("edit", "out", "--drop=1", status=1)
    assert folders.digests(Path("out")) == before


def test_edits_at_once_are_both_made():
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda topic: edit_folder(Path("out"), Flags(), {topic: f"N{topic}"}), [0, 1]))
    assert topics()["name"][:2].tolist() == ["N0", "N1"]


@pytest.mark.parametrize("lost", ["kept", "kept/table.json", "kept/arrays.npz", "kept/vectors.npy", "kept/index.json"])
def test_what_is_not_kept_is_worked_out_again(command, lost):
    shutil.rmtree("out/kept") if lost == "kept" else Path("out", lost).write_text("[damaged]")
    command("edit", "out", "--split=0", "--embeddings=vectors.npy")
    command("edit", "out", "--split=1")
    assert_files_agree(command)


def test_with_nocache_no_vector_is_kept_and_only_a_split_embeds_again(command):
    Path("in.txt").write_text("\n".join(sentences()[0]))
    command("fit", "in.txt", "--out=out", "--nocache", "--num_topics=2", "--num_seeds=1", "--epochs=40")
    assert command("edit", "out", "--split=0").err.count("embedded again") == 1
    assert "embedded again" not in command("rename", "out", "0", "Mine").err
    assert command("transform", "out", "in.txt").out.encode() == results()["documents.csv"]
    assert not Path("out/kept/vectors.npy").exists() and topics()["documents"].tolist() == [30, 30, 30]


def test_embeddings_from_elsewhere_are_needed_for_a_split_alone_and_must_be_the_fit_s(command):
    command(*FIT, "--out=out", "--nocache")
    np.save("reversed.npy", np.load("vectors.npy")[::-1])
    assert "Pass --embeddings" in command("edit", "out", "--split=0", status=2).err
    assert "not those of the fit" in command("edit", "out", "--split=0", "--embeddings=reversed.npy", status=2).err
    command("edit", "out", "--split=0", "--embeddings=vectors.npy")
    TopicModel.load("out").split(1, embeddings="vectors.npy").save("out")
    TopicModel.load("out").split(2, pd.read_csv("in.csv")["text"], embeddings="vectors.npy").save("out")
    TopicModel.load("out").rename({1: "Mine"}).save("out")
    command("edit", "out", "--drop=3")
    assert_files_agree(command)


@pytest.mark.parametrize("folder", ["out", "alone"])
def test_a_save_keeps_any_edits_that_it_did_not_grow_from(folder):
    def backups():
        return [TopicModel.load(path).names_[0] for path in sorted(Path(folder).glob("model.backup-*"))]

    unedited, ours, theirs = (TopicModel.load("out") for _ in range(3))
    for name in "First", "Second":
        ours.rename({0: name}).save(folder)
    TopicModel.load(folder).drop(3).save(folder)
    assert backups() == []
    theirs.rename({0: "Third"}).save(folder)
    unedited.save(folder)
    ours.save(folder)
    ours.reset().save(folder)
    assert backups() == ["Second", "Third", "Second"]


def test_a_folder_of_other_texts_prints_their_shares(command, planted):
    TopicModel.load("out").report("some", planted.texts[:30], embeddings=planted.embeddings[:30])
    shares = pd.read_csv("some/topics.csv")["share"]
    printed = command("edit", "some", f"--drop={shares.idxmin()}").out
    assert "100.0%" in printed and "unclear" not in printed


def test_an_edit_imports_neither_scikit_learn_nor_pandas(python):
    script = f"""
import sys
from jaxtopics.cli import main
assert main(["edit", {os.path.abspath("out")!r}, "--merge=0,1", "--split=2"]) == 0
assert not {{"sklearn", "pandas"}} & sys.modules.keys()
"""
    assert "NPMI" in python("-c", script)
