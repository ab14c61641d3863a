import json
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

from jaxtopics import Embedder, TopicModel
from jaxtopics.cli import COMMANDS
from jaxtopics.encoders import embedder
from jaxtopics.io import storage
from jaxtopics.io.folders import UNFINISHED, digests

QUICK = ["--num_topics=4", "--num_seeds=2", "--epochs=40", "--embeddings=vectors.npy"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, planted):
    monkeypatch.chdir(tmp_path)
    texts = [*planted.texts, "", "=SUM(A1) t1w1"]
    pd.DataFrame({"id": [f"{n:03}" for n in range(242)], "topic": "-3", "Body": texts}).to_csv("in.csv", index=False)
    np.save("vectors.npy", np.concatenate([planted.embeddings, planted.embeddings[:2]]))


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_fit_transform_evaluate_and_rename_agree(command, tmp_path):
    printed = command("fit", "in.csv", "--out", "out", *QUICK).out
    topics, documents, weights = (pd.read_csv("out/topics.csv"), read("out/documents.csv"), np.load("out/weights.npy"))
    assert " ".join(topics.columns[:7]) == "topic name share npmi stability words documents"
    assert " ".join(topics.columns[7:]) == "group group_name origin verdict reason description"
    assert " ".join(documents.columns[:7]) == "row topic topic_name weight id input_topic Body"
    assert " ".join(documents.columns[7:]) == "topic_status nearest_topic topic_group all_topics"
    assert all(words in printed for words in topics["words"])
    assert documents["topic"].tolist() == [str(row.argmax()) if row.any() else "" for row in weights]
    assert (documents["id"][7], documents["input_topic"][0], documents["Body"][241]) == ("007", "-3", "'=SUM(A1) t1w1")
    assert [" ".join(words) for words in TopicModel.load("out/model").top_words()] == topics["words"].tolist()

    for _ in range(2):
        command("transform", "out", "in.csv", "--out=new.csv", "--embeddings=vectors.npy")
        assert read("new.csv").equals(documents)
    (tmp_path / "plain.txt").write_text("\n".join(topics["words"]))
    scores = [
        json.loads(command("evaluate", name, "--reference=in.csv").out) for name in ("out/topics.csv", "plain.txt")
    ]
    assert scores[0] == scores[1] and {"npmi", "cv", "irbo", "tu"} <= scores[0].keys()
    assert scores[0]["npmi"] == pytest.approx(json.loads((tmp_path / "out/metrics.json").read_text())["scores"]["npmi"])

    TopicModel.load("out").rename({1: "From Python"}).save("out")
    assert TopicModel.load("out/model").names_[1] == "From Python" and "From Python" in set(
        read("out/documents.csv")["topic_name"]
    )
    command("rename", "out", "0", "Our own name")
    assert "Our own name" in command("transform", "out", "in.csv", "--embeddings=vectors.npy").out


def test_out_loses_nothing(command, tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/notes.txt").write_text("mine")
    (tmp_path / "run.flags").write_text("\n".join(QUICK))
    for _ in range(2):
        command("fit", "in.csv", "--out=out", "--flagfile=run.flags")
    before = digests(tmp_path / "out")
    assert "notes.txt" in before
    assert "overwrite the input" in command("fit", "out/documents.csv", "--out=out", status=2).err
    assert "overwrite the input" in command("transform", "out", "in.csv", "--out=./in.csv", status=2).err
    assert "saved model's folder" in command("fit", "in.csv", "--out=out/model", status=2).err

    def full_disk(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(np, "save", full_disk)
        patch.setattr(storage.Snapshots, "due", lambda self: not self.folder.exists())
        assert "No space left" in command("fit", "in.csv", "--out=out", *QUICK, "--seed=9", status=1).err
    assert digests(tmp_path / "out").items() >= before.items() and not (tmp_path / "out" / UNFINISHED).exists()
    assert "Resuming" in command("fit", "in.csv", "--out=out", *QUICK, "--seed=9").err

    (tmp_path / "out/topics.csv").write_text("edited by the user")
    assert "topics.csv exists" in command("fit", "in.csv", "--out=out", *QUICK, status=2).err


def test_a_killed_fit_leaves_the_earlier_model_and_resumes_to_the_same_result(command, tmp_path):
    command("fit", "in.csv", "--out=out", *QUICK, "--seed=9")
    before = digests(tmp_path / "out/model")
    script = "from jaxtopics import cli; from jaxtopics.io import storage; storage.SNAPSHOT_SECONDS = 0; cli.main()"
    with subprocess.Popen([sys.executable, "-c", script, "fit", "in.csv", "--out=out", *QUICK]) as run:
        while run.poll() is None and not (tmp_path / "out/resume/model.json").exists():
            time.sleep(0.05)
        run.kill()
    assert digests(tmp_path / "out/model") == before
    assert "Resuming" in command("fit", "in.csv", "--out=out", *QUICK).err
    command("fit", "in.csv", "--out=whole", *QUICK)
    np.testing.assert_array_equal(np.load("out/weights.npy"), np.load("whole/weights.npy"))
    assert not (tmp_path / "out/resume").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit absent.csv", "no file or folder absent.csv"),
        ("fit in.csv --text_column=words", "no column 'words'"),
        ("fit in.csv --text_column=body --group_by=year", "no column 'year'"),
        ("fit in.csv --text_column=body --num_topics=999", "Lower --num_topics"),
        ("fit in.csv --text_column=body --embeddings=in.csv", "numpy.save"),
        ("fit in.csv --text_column=body --out=in.csv", "is a file"),
        ("fit in.csv --stop_words=absent.txt", "no file absent.txt"),
        ("fit in.csv --num_topic=3", "Did you mean --num_topics?"),
        ("fit in.csv --epochs=ten", "--epochs must be a whole number"),
        ("fit", "Usage: jaxtopics fit INPUT"),
        ("transform . in.csv --text_column=body", "no saved topic model"),
        ("embed in.csv", "--out"),
        ("label in.csv --out=labels.xlsx", "does not write .xlsx"),
        ("label in.csv --ranking=best", "one of default, paper"),
        ("evaluate in.csv", "--reference"),
        ("fly", "no command 'fly'"),
    ],
)
def test_a_mistake_is_one_line(command, arguments, message):
    said = command(*arguments.split(), status=2)
    assert message in said.err and said.err.count("\n") == 1 and not said.out


def test_embed_writes_a_row_for_each_row_across_chunks(command, tmp_path, monkeypatch):
    monkeypatch.setattr(embedder, "CHUNK", 4)
    texts = [f"text number {number}" for number in range(10)] + ["", "text number 1"]
    (tmp_path / "in.txt").write_text("\n".join(texts))
    command("embed", "in.txt", "--out=out.npy", "--nocache")
    np.testing.assert_allclose(np.load("out.npy"), Embedder(cache=False).embed(texts), atol=1e-3)


def test_label_reads_a_pipe_and_writes_a_table(command, python, tmp_path):
    texts = ["Wildfires close a national park in Utah.", "", "=cmd|x Interest rates rise."]
    lines = [json.loads(line) for line in python("-m", "jaxtopics", "label", stdin="\n".join(texts)).splitlines()]
    assert [line["row"] for line in lines] == [0, 1, 2] and lines[1] == {"row": 1, "title": "", "topics": []}
    assert list(lines[0]["topics"][0]) == ["text", "score", "start", "end"]
    (tmp_path / "in.txt").write_text("\n".join(texts))
    command("label", "in.txt", "--out=out.csv", "--top_n=1")
    table = read("out.csv")
    assert table["topics"][0] == lines[0]["topics"][0]["text"] and table["text"][2] == "'" + texts[2]


def test_help_and_evaluate_load_nothing_heavy(python, tmp_path):
    (tmp_path / "topics.txt").write_text("red fox\n")
    script = f"""
import sys
from jaxtopics.cli import main
assert not any([main([]), *(main([name, "--help"]) for name in {COMMANDS})]) and "numpy" not in sys.modules
assert main(["evaluate", sys.argv[1], "--reference", sys.argv[1]]) == 0
assert not {{"jax", "sklearn", "pandas"}} & sys.modules.keys()
"""
    assert "--lambda_d" in python("-c", script, tmp_path / "topics.txt")
