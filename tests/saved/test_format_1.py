"""A model and a folder that 0.2.0 wrote can be edited.

`folder_1` is a fit of the column `said`, beside the longer `letter`, grouped by `year`. Topic 2 was then renamed.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from jaxtopics import TopicModel, evaluate

DATA = Path(__file__).parents[1] / "data"
RENAMED = "Garlic mortgage referee"


@pytest.fixture(autouse=True)
def old(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(DATA / "folder_1", "out")


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_a_model_alone_is_merged_dropped_renamed_and_reset():
    expected, model = (
        json.loads((DATA / "topic_model_1/expected.json").read_text()),
        TopicModel.load(DATA / "topic_model_1"),
    )
    texts = {name: expected[name] for name in ("texts", "embeddings")}
    before, weights = model.assign(**texts)["topic"], model.transform(**texts)
    model.merge([0, 2]).rename({1: "Mine"}).save("saved")
    model = TopicModel.load("saved")
    assert model.assign(**texts)["topic"].equals(before.replace(2, 0)) and model.names_[1] == "Mine"
    assert all(words[0] in model.top_words()[0] for words in expected["words"][0][::2])
    assert 0.5 < model.topics_frame()["stability"][0] <= 1 and len(model.drop(1).names_) == 1
    np.testing.assert_array_equal(model.reset().transform(**texts), weights)
    assert model.top_words() == expected["words"][0] and len(model.reduce(2).names_) == 2


def test_the_paper_preset_s_stages_are_filled_in():
    from jaxtopics.saved.format_1 import complete_facts
    from jaxtopics.settings import PAPER_TRAINING, Settings

    facts = {
        "vocabulary": {"words": [], "phrases": []},
        "encoder": None,
        "settings": PAPER_TRAINING | {"preset": "paper"},
    }
    complete_facts(facts)
    assert Settings(**facts["settings"]) == Settings.resolve(preset="paper")


@pytest.mark.parametrize("change", ["none", "sorted", "no hidden files"])
def test_a_folder_s_tables_follow_a_merge_with_no_embedding(command, change):
    before = read("out/documents.csv")
    if change == "sorted":
        before.sort_values("said").to_csv("out/documents.csv", index=False, sep=";", encoding="utf-8-sig")
    for hidden in Path("out").rglob(".jaxtopics*") if change == "no hidden files" else ():
        hidden.unlink()
    assert "embedded again" not in command("edit", "out", "--merge=0,2").err
    after, topics = read("out/documents.csv"), pd.read_csv("out/topics.csv")
    assert after["topic"].equals(before["topic"].replace("2", "0")) and topics["name"][0] == RENAMED
    assert after.iloc[:, 4:-4].equals(before.iloc[:, 4:])
    page = Path("out/report.html").read_text()
    assert "Topics of survey.csv" in page and "Shares by year" in page and "Dear team" not in page
    scores = evaluate(topics["words"].str.split(), before["said"])
    np.testing.assert_allclose(topics["npmi"], scores["per_topic"]["npmi"], rtol=1e-5)


def test_a_split_embeds_once_and_a_reset_gives_back_the_fit(command):
    topics, documents, weights = read("out/topics.csv"), read("out/documents.csv"), np.load("out/weights.npy")
    assert "embedded again" in command("edit", "out", "--split=0").err
    assert "embedded again" not in command("edit", "out", "--split=1").err
    again = TopicModel.load("out/model").assign(documents["said"].str.lstrip("'"))
    assert again["topic"].equals(TopicModel.load("out").assign()["topic"])
    command("edit", "out", "--reset")
    assert read("out/topics.csv")[list(topics)].equals(topics)
    assert read("out/documents.csv")[list(documents)].equals(documents)
    np.testing.assert_array_equal(np.load("out/weights.npy"), weights)


def test_a_name_given_in_0_2_0_survives_a_new_fit(command, planted):
    Path("in.txt").write_text("\n".join(planted.texts))
    command("fit", "in.txt", "--out=out", *"--preset=paper --model=prodlda --num_topics=4 --epochs=1".split())
    assert TopicModel.load("out/model.backup-1").names_[2] == RENAMED


def test_the_stale_table_of_0_2_0_does_not_undo_a_rename(command):
    table = read("out/topics.csv")
    table.assign(name=["Mine", *table["name"][1:]]).to_csv("out/topics.csv", index=False)
    command("edit", "out", "--table=out/topics.csv")
    assert read("out/topics.csv")["name"].tolist() == ["Mine", table["name"][1], RENAMED]
    command("edit", "out", "--reset")
    assert read("out/topics.csv")["name"].equals(table["name"])


def test_a_folder_whose_texts_are_lost_can_still_be_renamed(command):
    read("out/documents.csv").head().to_csv("out/documents.csv", index=False)
    said = command("rename", "out", "0", "Mine").err
    assert "no longer has one row" in said and "Only the model is saved" in said
    assert TopicModel.load("out").names_[0] == "Mine" and len(read("out/documents.csv")) == 5
