"""A fit whose unit is the sentence, so that a row can have several topics."""

import logging
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from jaxtopics import InputError, TopicModel, cli
from jaxtopics.features.learning import learn_featurizer
from jaxtopics.features.mixtures import suggest_passages
from jaxtopics.settings import Settings

SURVEY = pd.read_csv(Path(__file__).parents[1] / "data/cases/survey.csv")
PAIRS = np.random.default_rng(0).permutation(120).reshape(-1, 2)
JOINED = [f"{SURVEY.text[first][:-1]}, but {SURVEY.text[second].lower()}" for first, second in PAIRS]


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    home = tmp_path_factory.mktemp("sentences")
    pd.DataFrame({"text": [*JOINED, "", "N/A. No comment"], "site": ["a", "b"] * 31}).to_csv(
        home / "in.csv", index=False
    )
    flags = "--unit=sentence --num_topics=4 --num_seeds=2 --epochs=40 --topic_names=words".split()
    assert cli.main(["fit", str(home / "in.csv"), f"--out={home / 'out'}", *flags]) == 0
    return home


@pytest.fixture(autouse=True)
def home(fitted, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(fitted, tmp_path / "home"))


def read(name):
    return pd.read_csv(f"out/{name}.csv", dtype={"all_topics": str, "topic": "Int64"})


def assert_rows_are_counted(command):
    topics, documents, passages = read("topics"), read("documents"), read("passages")
    by_row = passages.dropna(subset="topic").groupby("row")["topic"].agg(set)
    assert by_row.to_dict() == {
        row: set(map(int, cell.split())) for row, cell in documents["all_topics"].dropna().items()
    }
    counts = [sum(topic in own for own in by_row) for topic in topics["topic"]]
    alone = TopicModel.load("out/model")
    assert topics["documents"].tolist() == counts == alone.topics_frame()["documents"].tolist()
    np.testing.assert_allclose(topics["share"], np.array(counts) / 60, rtol=1e-5)
    for group in alone.groups_frame().itertuples():
        assert group.documents == sum(not own.isdisjoint(group.topics) for own in by_row)
    assert command("transform", "out", "in.csv").out.encode() == Path("out/documents.csv").read_bytes()
    command("compare", "out", "--by=site", "--out=by_site.csv")
    assert pd.read_csv("by_site.csv").groupby("topic")["documents"].sum().tolist() == counts


def test_a_row_gets_the_topics_of_its_clauses(command):
    documents, passages = read("documents"), read("passages")
    assert list(passages) == ["row", "start", "end", "topic", "weight", "text"]
    assert all(documents["text"][row][start:end] == text for row, start, end, *_, text in passages.to_numpy())
    assert pd.crosstab(passages["topic"][:120], SURVEY.truth[PAIRS.ravel()].to_numpy()).max(axis=1).sum() >= 114
    assert documents["topic_status"][60:].tolist() == ["blank", "no_content"]
    assert documents["all_topics"][:60].str.split().str[0].astype(int).tolist() == documents["topic"][:60].tolist()
    np.testing.assert_allclose(np.load("out/weights.npy").sum(axis=1), np.arange(62) < 60, atol=1e-5)
    assert read("topics")["share"].sum() > 1.5 and "more than 100%" in Path("out/report.html").read_text()
    assert_rows_are_counted(command)


def test_shares_count_rows_through_every_edit(command):
    before = {name: Path("out", name).read_bytes() for name in ("topics.csv", "passages.csv")}
    for flag in "--split=0", "--merge=1,4", "--drop=2", "--reset":
        assert "more than 100%" in command("edit", "out", flag).out
        assert_rows_are_counted(command)
    assert {name: Path("out", name).read_bytes() for name in before} == before


def test_python_has_the_passages_and_examples_quote_them():
    model = TopicModel.load("out")
    pd.testing.assert_frame_equal(model.passages()[:120], read("passages")[:120], rtol=1e-5, check_dtype=False)
    for example in model.typical_documents(3).itertuples():
        assert example.text in JOINED[example.row] and " but " not in example.text
    with pytest.raises(InputError, match="each passage is embedded"):
        model.transform(JOINED, embeddings=np.zeros((60, 384)))


def test_an_update_has_passages_too_and_a_fit_of_rows_leaves_none_behind(command):
    assert "No new topic" in command("update", "out", "in.csv", "--out=next").out
    assert Path("next/passages.csv").read_bytes() == Path("out/passages.csv").read_bytes()
    assert pd.read_csv("next/changes.csv")["difference"].eq(0).all()
    Path("themes.txt").write_text("Parking\n")
    command("fit", "in.csv", "--out=next", "--codebook=themes.txt", "--only_codebook")
    assert not {"passages.csv", "changes.csv"} & {file.name for file in Path("next").iterdir()}


def test_a_notice_suggests_it_only_where_a_row_s_clauses_are_unrelated(caplog):
    same_theme = SURVEY.sort_values("truth").text.to_numpy().reshape(-1, 2)
    for texts, is_expected in (JOINED, True), (list(map(" ".join, same_theme)), False), (list(SURVEY.text), False):
        caplog.clear()
        featurizer, documents, *_ = learn_featurizer(texts, None, Settings(loss="none"), {})
        with caplog.at_level(logging.WARNING):
            suggest_passages(documents, featurizer)
        assert ("--unit=sentence" in caplog.text) == is_expected
