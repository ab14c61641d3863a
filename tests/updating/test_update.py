import copy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from jaxtopics import InputError, TopicModel
from jaxtopics.io.folders import digests
from tests.planted import Planted, plant

WORLD = plant(topics=7, documents=2100, width=48)


def quarter(number, *shares):
    """New texts, with so many of each planted topic."""
    rows = [np.flatnonzero(WORLD.labels == topic)[90 * number :][:size] for topic, size in enumerate(shares)]
    rows = np.concatenate(rows)
    return Planted([WORLD.texts[row] for row in rows], WORLD.embeddings[rows], WORLD.labels[rows])


def updated(model, texts):
    embeddings = None if model.model == "prodlda" else texts.embeddings
    return copy.deepcopy(model).update(texts.texts, embeddings=embeddings)


@pytest.fixture(scope="module", params=["zeroshot", "prodlda"])
def edited(request):
    first = quarter(0, 63, 61, 59, 57)
    model = TopicModel(4, model=request.param, num_seeds=2, epochs=40, topic_names="words")
    model.fit(first.texts, embeddings=None if request.param == "prodlda" else first.embeddings)
    return model.split(0).merge([1, 4]).drop(3).rename({1: "Mine"})


def test_old_topics_stay_and_new_ones_are_added_quarter_after_quarter(edited, tmp_path):
    second, third = quarter(1, 60, 60, 15, 50, 40), quarter(2, 60, 60, 15, 50, 40, 30, 20)
    before = edited.assign(second.texts, embeddings=None if edited.model == "prodlda" else second.embeddings)["topic"]
    edited.save(tmp_path / "first")
    model = updated(TopicModel.load(tmp_path / "first"), second)
    topics, rows = model.topics_frame(), model.assign()
    assert topics[["topic", "name", "words", "group"]][:3].equals(
        edited.topics_frame()[["topic", "name", "words", "group"]]
    )
    assert (topics["topic"][3:].tolist(), topics["origin"].tolist()) == ([5], ["found"] * 3 + ["new"])
    assert rows["topic"].equals(before.mask(second.labels == 4, 5)) and topics["words"][3].startswith("t4w")
    assert topics["documents"].tolist() == rows["topic"].value_counts().sort_index().tolist()
    (finding,) = [sentence for sentence in model.changes_frame().attrs["findings"] if "shrank from 25%" in sentence]
    assert model.names_[2] in finding

    model.save(tmp_path / "second")
    model = updated(TopicModel.load(tmp_path / "second"), third)
    assert model.topics_frame().set_index("topic")["origin"][3:].to_dict() == {5: "found", 6: "new", 7: "new"}
    assert model.assign()["topic"][third.labels > 3].tolist() == (third.labels[third.labels > 3] + 1).tolist()
    assert not model.changes_frame().attrs["findings"] or edited.model == "prodlda"
    assert len(model.seeds_[0].top_words()) == 4 and model.components_.shape[1] == len(model.vocabulary_)


def test_nothing_is_added_when_nothing_is_new_and_a_dropped_topic_does_not_return(edited):
    for texts in quarter(1, 60, 60, 60, 60), quarter(1, 2, 1):
        model = updated(edited, texts)
        assert model.names_ == edited.names_ and model.vocabulary_ == edited.vocabulary_
    with pytest.raises(InputError, match="no text to code"):
        updated(edited, Planted(["", "N/A"], WORLD.embeddings[:2], None))


def test_the_folder_is_of_the_new_texts_and_a_reset_returns_to_the_update(edited, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    second = quarter(1, 60, 60, 15, 50, 40)
    pd.DataFrame({"text": second.texts}).to_csv("in.csv", index=False)
    np.save("vectors.npy", second.embeddings)
    given = ["in.csv", *["--embeddings=vectors.npy"] * (edited.model != "prodlda")]
    edited.report("first")
    untouched = digests(Path("first"))
    said = command("update", "first", *given, "--out=second").out
    assert "1 new topic" in said and "shrank from 25%" in said
    for out in "first", "first/model", "first/next":
        assert "never changes" in command("update", "first", *given, f"--out={out}", status=2).err
    assert "never changes" in command("update", "first/model", *given, "--out=first", status=2).err
    assert digests(Path("first")) == untouched

    as_updated = {name: Path("second", name).read_bytes() for name in ("topics.csv", "documents.csv", "changes.csv")}
    for flag in "--split=5", "--split=2", "--merge=0,6", "--num_topics=2", "--reset":
        command("edit", "second", flag)
        assert command("transform", "second", *given).out.encode() == Path("second/documents.csv").read_bytes()
        topics, changes = pd.read_csv("second/topics.csv", index_col="topic"), pd.read_csv("second/changes.csv")[1::2]
        assert changes["documents"].tolist() == topics["documents"][changes["topic"]].tolist()
        assert TopicModel.load("second/model").topics_frame()["documents"].tolist() == topics["documents"].tolist()
    assert {name: Path("second", name).read_bytes() for name in as_updated} == as_updated


def test_landmarks_are_means_of_ten_texts_or_more():
    from jaxtopics.topics.landmarks import _of_topic

    assert np.count_nonzero(_of_topic(np.eye(40, dtype=np.float32)), axis=1).min() >= 10


def test_a_model_of_format_1_is_updated():
    data = Path(__file__).parents[1] / "data/folder_1"
    model, said = TopicModel.load(data), pd.read_csv(data / "documents.csv")["said"].tolist()
    names, things = model.names_, ["guitar", "drums", "piano", "violin", "choir"]
    music = [f"We played the {one} and the {other} at the concert." for one in things for other in things]
    topics = model.update(said + music).topics_frame()
    assert topics["name"][:-1].tolist() == names and topics["documents"].iloc[-1] == 25
