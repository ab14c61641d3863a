"""Which rows get a topic, and that neither their order nor the rows that get none change the topics."""

import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import normalize

from jaxtopics import TopicModel, metrics
from jaxtopics.features.learning import learn_featurizer
from jaxtopics.settings import Settings
from jaxtopics.topics import reach
from tests.planted import plant, sentences, with_strays

DATA = Path(__file__).parents[1] / "data"
QUICK = {"num_seeds": 2, "epochs": 40, "topic_names": "words"}


@pytest.fixture(scope="module")
def survey():
    table = pd.read_csv(DATA / "cases/nonanswers.csv", keep_default_na=False)
    return table, TopicModel(**QUICK).fit(table["text"])


def test_non_answers_have_no_topic_and_change_none(survey):
    table, model = survey
    rows, said = model.assign(), table["truth"] != "none"
    assert (rows["topic_status"] == np.where(said, "assigned", "no_content")).all()
    assert metrics.nmi(table["truth"][said], rows["topic"][said]) == pytest.approx(1)
    assert model.topics_frame()["share"].sum() == pytest.approx(1)
    weights = model.transform(table["text"])
    assert not weights[~said].any()
    np.testing.assert_array_equal(TopicModel(**QUICK).fit_transform(table["text"][said]), weights[said])


def test_new_texts_are_judged_as_fitted_ones_are_after_saving(survey, tmp_path):
    survey[1].save(tmp_path)
    new = {"Did not answer": "no_content", "👍": "no_content", " ": "blank", "Parking": "assigned"}
    new |= {"My pay is too low": "assigned", "Jupiter has ninety-five known moons.": "unclear"}
    rows = TopicModel.load(tmp_path).assign(list(new))
    assert rows["topic_status"].tolist() == list(new.values())
    assert rows["topic"].notna().tolist() == rows["all_topics"].notna().tolist() == [0, 0, 0, 1, 1, 0]
    assert rows["nearest_topic"].notna().tolist() == rows["topic_group"].notna().tolist() == [0, 0, 0, 1, 1, 1]


def test_the_paper_preset_and_a_model_of_format_1_place_every_text(planted):
    paper = TopicModel(4, preset="paper", epochs=1).fit(planted.texts, embeddings=planted.embeddings)
    for model in paper, TopicModel.load(DATA / "topic_model_1"):
        far = -np.ones((2, len(model.result_.featurizer.scaling.centre)))
        rows = model.assign(["N/A", "Jupiter"], embeddings=far)
        assert set(rows["topic_status"]) == {"assigned"} and rows["topic_group"].isna().all()
        assert model.groups_frame().empty


def test_the_threshold_is_that_of_leaving_each_row_out(monkeypatch):
    monkeypatch.setattr(reach, "NEAR_ENOUGH", 1.0)
    monkeypatch.setattr(reach, "LEAST_WAY", 1.0)
    texts, embeddings, labels = plant(documents=80)
    featurizer, documents, *_ = learn_featurizer(texts, embeddings.copy(), Settings(), {})
    units, closeness = normalize(embeddings.astype(float)), []
    for row in range(80):
        centres = normalize([units[(labels == topic) & (np.arange(80) != row)].sum(axis=0) for topic in range(4)])
        closeness.append(np.max(centres @ units[row]))
    found, _ = reach.find_reach(featurizer, documents, np.eye(4)[labels])
    assert found.threshold == pytest.approx(np.quantile(closeness, 0.05), abs=2e-4)


def test_unclear_rows_agree_in_every_file_through_an_edit_and_a_lost_store(command, tmp_path):
    texts, embeddings, labels = with_strays(plant(width=64), 8)
    model = TopicModel(4, **QUICK).fit(texts, embeddings=embeddings).report(tmp_path)
    assert model.assign().equals(model.assign(texts, embeddings=embeddings))
    for file in (tmp_path / "kept").iterdir():
        file.unlink()
    assert "3.2%" in command("edit", tmp_path, "--merge=0,1").out
    rows, topics = pd.read_csv(tmp_path / "documents.csv"), pd.read_csv(tmp_path / "topics.csv")
    assert (rows["topic_status"] == np.where(labels < 0, "unclear", "assigned")).all()
    assert topics["share"].sum() == pytest.approx(240 / 248, abs=1e-5) == model.topics_frame()["share"].sum()
    assert (model.typical_documents(100)["row"] < 240).all()
    assert model.split(0).topics_frame()["documents"].tolist() == np.bincount(model.assign()["topic"].dropna()).tolist()


@pytest.mark.parametrize("kind", ["zeroshot", "prodlda"])
def test_order_and_composition_change_nothing(kind):
    texts = [text.replace("better", "béttèr").replace("oven", "övén") for text in sentences()[0]] + ["", "N/A"]
    embeddings = plant(documents=92).embeddings if kind == "zeroshot" else None
    order = np.random.default_rng(0).permutation(92)
    shuffled = [unicodedata.normalize("NFD", texts[row]) for row in order]
    first = TopicModel(model=kind, **QUICK).fit(texts, embeddings=embeddings)
    second = TopicModel(model=kind, **QUICK).fit(shuffled, embeddings=None if embeddings is None else embeddings[order])
    assert second.assign()["text"].tolist() == shuffled
    for model in first, second:
        model.split(0)
    pd.testing.assert_frame_equal(first.topics_frame(), second.topics_frame())
    for column in "topic", "weight", "topic_status":
        assert first.assign()[column].array[order].equals(second.assign()[column].array)
