"""No empty topic, no twins and no heap of leftovers; and a verdict on each topic that is left."""

import copy
from itertools import combinations

import numpy as np
import pytest
from sklearn.preprocessing import normalize

from jaxtopics import TopicModel, metrics
from jaxtopics.features.learning import learn_featurizer
from jaxtopics.settings import Settings
from jaxtopics.topics.verdicts import cohesions, separations, togetherness
from jaxtopics.training import planning
from tests.planted import plant, sentences, with_strays

QUICK = {"num_seeds": 2, "epochs": 40, "topic_names": "words"}
LETTER = "Please keep our local library open, because children borrow books there. Ticket {}"


def choose(monkeypatch, number):
    """As if the curve had chosen too many topics."""
    monkeypatch.setattr(planning, "choose_number", lambda *_: (number, None))


def test_one_letter_with_many_ticket_numbers_is_one_topic(monkeypatch, caplog, tmp_path):
    texts = sentences()[0] + [LETTER.format(4471 + 37 * number) for number in range(200)]
    choose(monkeypatch, 9)
    model = TopicModel(**QUICK)
    weights = model.fit_transform(texts)
    topics = model.assign()["topic"]
    assert set(topics[90:]) == {0} and 0 not in set(topics[:90]) and "twins" not in caplog.text
    assert model.topics_frame()["documents"].min() > 0 and weights.shape[1] == len(model.names_) < 9
    model.save(tmp_path)
    np.testing.assert_array_equal(TopicModel.load(tmp_path).transform(texts), weights)

    topics = TopicModel(9, **QUICK).fit(texts).assign()["topic"]
    assert f"the same thing: {', '.join(map(str, sorted(set(topics[90:]))))}" in caplog.text


def test_an_empty_topic_is_left_out_unless_the_number_was_given(monkeypatch, caplog):
    texts, embeddings = ["red fox", "red cub", "blue whale", "blue fish"] * 10, np.eye(2)[[0, 0, 1, 1] * 10]
    given = TopicModel(4, **QUICK).fit(texts, embeddings=embeddings).topics_frame()
    assert given["documents"].tolist() == [20, 20, 0, 0] and "Topic(s) 2, 3 are empty" in caplog.text
    assert given["reason"][3] == "It has no documents."
    choose(monkeypatch, 4)
    assert TopicModel(**QUICK).fit(texts, embeddings=embeddings).topics_frame()["documents"].tolist() == [20, 20]


def test_a_heap_of_leftovers_is_unclear(monkeypatch):
    texts, embeddings, labels = with_strays(plant(documents=400, width=64), 18)
    choose(monkeypatch, 5)
    model = TopicModel(**QUICK).fit(texts, embeddings=embeddings)
    rows = model.assign()
    assert (rows["topic_status"] == np.where(labels < 0, "unclear", "assigned")).all()
    assert len(model.names_) == 4 and metrics.nmi(labels[:400], rows["topic"][:400]) == pytest.approx(1)


def test_a_topic_of_two_themes_is_doubtful_until_it_is_split(model, planted):
    model, texts = copy.copy(model), {"texts": planted.texts, "embeddings": planted.embeddings}
    assert set(model.topics_frame()["verdict"]) == {"sound"}
    merged = model.merge(0, 1, 2).topics_frame()
    assert merged["verdict"].tolist() == ["doubtful", "sound"] and "several things" in merged["reason"][0]
    assert set(model.split(0, **texts).split(0, **texts).topics_frame()["verdict"]) == {"sound"}


def test_two_halves_of_one_theme_do_not_stand_apart(planted):
    topics = TopicModel(5, **QUICK).fit(planted.texts, embeddings=planted.embeddings).topics_frame()
    is_blurred = topics["reason"].str.contains("would fit another topic")
    assert is_blurred.tolist() == [False, False, False, True, True]
    assert (topics["verdict"] == np.where(is_blurred, "doubtful", "sound")).all()


def test_topics_of_noise_are_doubtful(planted):
    noise = np.random.default_rng(0).normal(size=(240, 256))
    topics = TopicModel(4, **QUICK | {"num_seeds": 4}).fit(planted.texts, embeddings=noise).topics_frame()
    assert set(topics["verdict"]) == {"doubtful"}


def test_the_measures_equal_brute_force():
    texts, embeddings, labels = plant(documents=60)
    featurizer, documents, *_ = learn_featurizer(texts, embeddings.copy(), Settings(), {})
    cosines = normalize(embeddings.astype(float)) @ normalize(embeddings.astype(float)).T
    within = np.mean([cosines[pair] for pair in combinations(np.flatnonzero(labels == 0), 2)])
    between = cosines[labels == 0][:, labels != 0].mean()
    expected = np.sqrt((within - between) / (1 - between))
    assert cohesions(featurizer, documents, labels, 4)[0] == pytest.approx(expected, abs=1e-5)
    units = normalize(embeddings - embeddings.mean(axis=0, dtype=float))
    distances = 1 - units[labels == 0] @ normalize([units[labels == topic].sum(axis=0) for topic in range(4)]).T
    silhouette = np.mean([1 - own / min(others) for own, *others in distances])
    assert separations(documents, labels, 4)[0] == pytest.approx(silhouette, abs=1e-5)
    versions = np.array([[5, 5, 5, 5, 1, 1], [2, 2, 2, 0, 0, 3]])
    np.testing.assert_allclose(togetherness(np.array([0, 0, 0, 0, 1, 1]), versions, 3), [7 / 8, 3 / 4, np.nan])
