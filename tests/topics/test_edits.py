import copy
import logging
import pickle

import numpy as np
import pandas as pd
import pytest

from jaxtopics import InputError, TopicModel, evaluate, metrics, pipeline
from jaxtopics.topics.centres import find_centres, gather
from jaxtopics.topics.topics import Description


@pytest.fixture
def model(model):
    """A copy, with no texts at hand."""
    return copy.copy(model)


@pytest.fixture
def texts(planted):
    return {"texts": planted.texts, "embeddings": planted.embeddings}


@pytest.fixture(scope="module", params=["zeroshot", "prodlda"])
def coarse(request, planted):
    """Two topics for four themes."""
    embeddings = planted.embeddings if request.param == "zeroshot" else None
    return TopicModel(2, model=request.param, num_seeds=2, epochs=80).fit(planted.texts, embeddings=embeddings)


def table(model):
    return model.topics_frame().set_index("topic")


def test_a_merged_topic_holds_exactly_its_parts_and_the_others_are_untouched(model, texts):
    before, topics, weights = model.assign(**texts)["topic"], table(model), model.transform(**texts)
    assert model.merge([3, 1]) is model
    pd.testing.assert_series_equal(model.assign(**texts)["topic"], before.replace(3, 1))
    pd.testing.assert_frame_equal(table(model).loc[[0, 2]], topics.loc[[0, 2]])
    expected = np.column_stack([weights[:, 0], weights[:, 1] + weights[:, 3], weights[:, 2]])
    np.testing.assert_allclose(model.transform(**texts), expected, atol=1e-6)
    assert table(model)["documents"][1] == topics["documents"][[1, 3]].sum()


def test_a_merge_takes_no_row_from_another_topic_though_it_outweighs_it(model, planted):
    random = np.random.default_rng(0)
    between = planted.embeddings[random.integers(240, size=(500, 6))].mean(axis=1)
    texts = {"texts": ["t0w0"] * 500, "embeddings": between}
    before = model.assign(**texts)["topic"]
    after = model.merge(1, 2, 3).assign(**texts)["topic"]
    assert after.tolist() == before.clip(upper=1).tolist()
    assert (model.transform(**texts).argmax(axis=1) != after).any()


def test_a_merged_topic_is_described_and_scored_with_no_text_at_hand(model, planted):
    words = model.top_words()
    merged = model.merge([0, 1]).top_words()[0]
    assert len(merged) == 10 and min(len(set(merged) & set(part)) for part in words[:2]) >= 4
    scores = evaluate(model.top_words(), planted.texts)
    np.testing.assert_allclose(table(model)["npmi"], scores["per_topic"]["npmi"], atol=1e-12)
    for name in "npmi", "tu", "irbo":
        assert model.metrics_["scores"][name] == pytest.approx(scores[name])
    by_seed = [copy.copy(seed).merge([0, 1]).top_words()[0] for seed in model.seeds_]
    assert table(model)["stability"][0] == len(set(by_seed[0]) & set(by_seed[1])) / 10


def test_a_seed_s_own_model_scores_a_merge_once_it_has_the_texts(model, texts, caplog):
    alone = copy.copy(model.seeds_[1]).merge([0, 1])
    assert np.isnan(table(alone)["npmi"][0]) and "left blank" in caplog.text
    alone.merge([2, 3], **texts)
    np.testing.assert_allclose(table(alone)["npmi"], evaluate(alone.top_words(), texts["texts"])["per_topic"]["npmi"])


def test_a_dropped_topic_s_documents_are_unclear(model, texts):
    before, shares = model.assign(**texts), table(model)["share"]
    after, weights = model.drop(2).assign(**texts), model.transform(**texts)
    dropped = (before["topic"] == 2).to_numpy(bool)
    assert after["topic_status"].tolist() == np.where(dropped, "unclear", "assigned").tolist()
    assert after["topic"][dropped].isna().all() and after["topic"][~dropped].equals(before["topic"][~dropped])
    assert after["nearest_topic"][dropped].tolist() == np.array([0, 1, 3])[weights[dropped].argmax(axis=1)].tolist()
    np.testing.assert_allclose(weights.sum(axis=1), 1, atol=1e-6)
    pd.testing.assert_series_equal(table(model)["share"], shares.drop(2))
    assert set(model.typical_documents(99, **texts)["row"]) == set(np.flatnonzero(~dropped))


def test_splits_find_the_planted_themes_and_carry_over_to_new_texts(coarse, planted):
    model = copy.copy(coarse)
    texts = {"texts": planted.texts, "embeddings": None if model.model == "prodlda" else planted.embeddings}
    for _ in range(2):
        themes = pd.Series(planted.labels).groupby(model.assign(**texts)["topic"])
        model.split(themes.apply(lambda labels: (labels != labels.mode()[0]).sum()).idxmax(), **texts)
    model = pickle.loads(pickle.dumps(model))
    found, topics = model.assign(**texts)["topic"], table(model)
    assert metrics.purity(planted.labels, found) > 0.97 and topics.index.tolist() == [0, 1, 2, 3]
    assert topics["documents"].tolist() == found.value_counts().sort_index().tolist()
    assert all(len({word[:2] for word in words}) == 1 for words in model.top_words())
    assert topics["stability"].min() > 0.7 and topics["name"].is_unique
    np.testing.assert_allclose(topics["npmi"], evaluate(model.top_words(), planted.texts)["per_topic"]["npmi"])
    assert (model.transform(**texts).argmax(axis=1) == found).mean() > 0.97
    for row in 0, 100, 239:
        alone = {name: None if value is None else value[row : row + 1] for name, value in texts.items()}
        assert model.assign(**alone)["topic"][0] == found[row]
    assert model.transform([""]).tolist() == [[0] * 4]


def test_a_merged_topic_splits_into_its_parts_and_no_number_is_used_twice(model, texts):
    before, topics = model.assign(**texts)["topic"], table(model.rename({3: "Mine"}))
    model.merge([1, 3]).split(1, **texts)
    pd.testing.assert_series_equal(model.assign(**texts)["topic"], before.replace(3, 4))
    pd.testing.assert_frame_equal(table(model), topics.rename({3: 4}))
    assert table(model.drop(4).split(0, **texts)).index.tolist() == [0, 1, 2, 5]


def test_the_user_s_names_outlive_every_edit(model, texts, caplog):
    model.rename({1: "Mine", 3: "Yours"}).merge([0, 3]).split(1, **texts)
    assert table(model)["name"][[0, 1]].tolist() == ["Yours", "Mine"]
    assert sorted(model.reduce(2).names_) == ["Mine", "Yours"]
    assert len(model.reduce(1).names_) == 1 and model.names_[0] in ("Mine", "Yours")
    assert "several that you named" in caplog.text


@pytest.mark.parametrize("alone", range(4))
def test_a_name_follows_the_larger_part_that_the_user_sees(model, texts, alone):
    three = [topic for topic in range(4) if topic != alone]
    model.merge(three).rename({three[0]: "Mine", alone: "Small"})
    assert table(copy.copy(model).split(three[0], **texts))["name"][three[0]] == "Mine"
    assert model.reduce(1).names_ == ["Mine"]


def test_a_reduction_does_not_undo_the_split_beside_it(model, texts):
    assert {0, 4} <= set(table(model.edit(split=0, num_topics=4, **texts)).index)


def test_a_deep_copy_has_the_texts_and_a_frame_keeps_its_index_and_types(coarse, planted):
    assert len(copy.deepcopy(coarse).split(0).names_) == len(coarse.names_) + 1 == 3
    frame = pd.DataFrame({"text": planted.texts, "topic": 0.5, "day": pd.Timestamp("2024-01-05")}, range(240, 0, -1))
    assigned = coarse.assign(frame).rename(columns={"topic": "ours", "input_topic": "topic"})
    pd.testing.assert_frame_equal(assigned[list(frame)], frame)


def test_reduce_puts_halves_together_again_first_and_they_are_as_they_were(model, texts):
    before, topics = model.assign(**texts)["topic"], table(model)
    assert model.split([0, 2], **texts).split(0, **texts).reduce(4).assign(**texts)["topic"].equals(before)
    pd.testing.assert_frame_equal(table(model), topics)


def test_a_merged_topic_s_examples_come_from_each_part(model, texts, planted):
    examples = model.merge([0, 1, 2]).typical_documents(3, **texts)
    assert len(set(planted.labels[examples["row"][examples["topic"] == 0]])) == 3


def test_a_tiny_topic_s_centre_is_not_its_text_s_embedding(model, texts, planted):
    inferred = pipeline.infer(model.result_, **texts)
    (centre,) = find_centres(inferred, np.where(np.arange(240) == 7, 0, -1), np.random.default_rng(0).random((240, 1)))
    embedding = inferred.documents.embeddings[7]
    assert centre @ embedding / np.linalg.norm(embedding) < 0.9


@pytest.mark.parametrize("seed", range(4))
def test_gathering_equals_brute_force(seed):
    random = np.random.default_rng(seed)
    centres, sizes = random.normal(size=(12, 5)), random.integers(1, 50, 12)
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    groups = [[place] for place in range(12)]

    def cost(pair):
        (a, m), (b, n) = ((sizes[group] @ centres[group], sizes[group].sum()) for group in pair)
        return (1 - a @ b / np.linalg.norm(a) / np.linalg.norm(b)) * np.sqrt(m * n / (m + n))

    while len(groups) > 3:
        first, second = min(((a, b) for a in groups for b in groups if a < b), key=cost)
        groups = [group for group in groups if group not in (first, second)] + [first + second]
    topics = [
        Description("", size, [], np.zeros(1), [], 0, 0, centre) for size, centre in zip(sizes, centres, strict=True)
    ]
    assert sorted(map(sorted, gather(topics, 3))) == sorted(map(sorted, groups))


def test_a_table_merges_equal_names_drops_blank_ones_and_leaves_the_rest(model):
    names = model.names_
    assert table(model.edit(table=model.topics_frame())).index.tolist() == [0, 1, 2, 3]
    assert not model.result_.topics.user_names
    model.edit(table=pd.DataFrame({"Topic": [3.0, 1.0, 2.0], "Name": ["café  food ", "Cafe\u0301 food", np.nan]}))
    assert table(model)["name"].to_dict() == {0: names[0], 1: "Cafe\u0301 food"}


def test_a_name_that_excel_only_garbled_is_not_a_new_name(model):
    model.rename({0: "Crème brûlée", 1: "Größe"})
    assert model.edit(table={0: "CrÃ¨me brÃ»lÃ©e", 1: "Gr√∂√üe", 2: "Übel", 3: "CrÃ¨me brÃ»lÃ©e"}).names_ == [
        "Crème brûlée",
        "Größe",
        "Übel",
    ]


def test_a_name_with_a_stray_byte_from_the_shell_blocks_no_later_edit(model):
    name = b"caf\xe9".decode(errors="surrogateescape")
    assert model.rename({0: name}).drop(1).edit(table={0: "caf?"}).names_[0] == name


def test_a_name_says_if_it_leaves_parts_out(model):
    names = model.names_
    assert model.reduce(1).names_ == [" / ".join([*names[:3], "1 more"])]


def test_merges_that_share_a_topic_are_one(model, caplog):
    caplog.set_level(logging.INFO)
    assert table(model.merge([[2, 3], [1, 3]])).index.tolist() == [0, 1] and "Merged 1, 2, 3" in caplog.text


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"merge": [0, 9]}, "no topic 9. The topics are 0 to 3."),
        ({"drop": -1}, "no topic -1"),
        ({"drop": "2"}, "by its number"),
        ({"drop": True}, "by its number"),
        ({"merge": [2, 2]}, "two or more"),
        ({"merge": [0, 1], "drop": 1}, "both merged and dropped"),
        ({"table": {0: "A", 1: "a"}, "split": 1}, "both merged and split"),
        ({"table": {0: "A"}, "drop": [1, 2, 3, 0]}, "every topic"),
        ({"table": {0: "A\x1b[2J"}}, "control characters"),
        ({"table": {"first": "A"}}, "Give the topic's number"),
        ({"num_topics": 5}, "between 1 and 4, not 5"),
        ({"num_topics": 0}, "between 1 and 4, not 0"),
        ({"drop": 3, "split": 0}, "needs the texts"),
        ({"drop": 3, "split": 0, "texts": ["t0w1"] * 50, "embeddings": np.ones((50, 16))}, "a split needs 10"),
    ],
)
def test_a_refused_edit_changes_nothing(model, edits, message):
    before = model.result_
    with pytest.raises(InputError, match=message):
        model.edit(**edits)
    assert model.result_ is before


def test_texts_with_one_embedding_have_no_two_parts(model, planted):
    same = np.repeat(planted.embeddings[:1], 240, axis=0)
    with pytest.raises(InputError, match="no two parts"):
        model.split(model.transform(["t0w0"], embeddings=same[:1]).argmax(), planted.texts, embeddings=same)
