import json
import pickle
import shutil
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags

from jaxtopics import InputError, TopicModel, evaluate, metrics
from jaxtopics.settings import Settings
from jaxtopics.training import planning
from tests.planted import THEMES, plant, sentences

SAVED = Path(__file__).parent / "data"
pytestmark = pytest.mark.usefixtures("short_training")


def test_it_finds_the_planted_topics(model, planted):
    weights = model.transform(planted.texts, embeddings=planted.embeddings)
    assert metrics.nmi(planted.labels, weights.argmax(axis=1)) > 0.98
    np.testing.assert_allclose(weights.sum(axis=1), 1, atol=1e-5)
    for topic, words in enumerate(model.top_words()):
        assert {word[:2] for word in words} == {f"t{planted.labels[weights[:, topic].argmax()]}"}


@pytest.mark.parametrize("kind", ["zeroshot", "prodlda"])
def test_words_that_the_decoder_leaves_out_are_still_shown(planted, monkeypatch, kind):
    monkeypatch.setattr(planning, "DECODED", 1)
    monkeypatch.setattr(planning, "DECODED_FOR_EACH_TOPIC", 1)
    model = TopicModel(4, model=kind, num_seeds=1, epochs=60)
    weights = model.fit_transform(planted.texts, embeddings=planted.embeddings)
    decoded = model.vocabulary_[: model.result_.ensemble.networks[0].params["beta"].shape[1]]
    assert 20 < len(decoded) < len(model.vocabulary_) / 2
    assert metrics.nmi(planted.labels, weights.argmax(axis=1)) > 0.9
    assert all(len({word[:2] for word in words}) == 1 for words in model.top_words())
    assert set(sum(model.top_words(), [])) - set(decoded)


def test_a_signature_is_not_a_topic_s_words(planted):
    signature = ". Kind regards, Maria Lopez, senior adviser, Acme customer care"
    texts = [text + signature * int(label == 0) for text, label in zip(planted.texts, planted.labels, strict=True)]
    model = TopicModel(4, num_seeds=2).fit(texts, embeddings=planted.embeddings)
    assert all(word[0] == "t" and word[1].isdigit() for words in model.top_words() for word in words)
    assert "Maria" not in str(model.names_)


def with_copies(planted, copies):
    """Each text in `copies` that many times, with an embedding of its own."""
    vectors = np.random.default_rng(1).normal(size=(len(copies), 16)) + 1
    texts = planted.texts + [text for text, times in copies.items() for _ in range(times)]
    return texts, np.concatenate([planted.embeddings, np.repeat(vectors, list(copies.values()), axis=0)])


def test_a_topic_of_one_word_answers_shows_only_that_word(planted):
    texts, embeddings = with_copies(planted, {"None": 90, "Great": 40})
    model = TopicModel(5, num_seeds=2).fit(texts, embeddings=embeddings)
    assert model.top_words()[model.assign()["topic"].iloc[-1]] == ["great"]
    assert model.metrics_["scores"]["npmi"] == pytest.approx(evaluate(model.top_words(), texts)["npmi"])


def test_a_form_letter_is_one_topic_with_its_own_words(planted):
    letter = "save our local library from closure because children borrow books there every weekend afternoon"
    texts, embeddings = with_copies(planted, {letter: 1500})
    model = TopicModel(5, num_seeds=2)
    labels = model.fit_transform(texts, embeddings=embeddings).argmax(axis=1)
    assert set(labels[240:]) == {0} and metrics.nmi(planted.labels, labels[:240]) > 0.95
    assert all(word.replace("_", " ") in letter for word in model.top_words(5)[0])


def test_a_pickle_works_and_holds_no_document(model, planted):
    pickled = pickle.dumps(model)
    assert pickle.loads(pickled).top_words() == model.top_words()
    assert model.typical_documents(1)["text"][0].encode() not in pickled


def test_topics_are_numbered_by_falling_share_in_every_seed(model, planted):
    for own in [model, *model.seeds_]:
        labels = own.transform(planted.texts, embeddings=planted.embeddings).argmax(axis=1)
        np.testing.assert_allclose(own.topics_frame()["share"], np.bincount(labels) / len(labels))
        assert own.topics_frame()["share"].is_monotonic_decreasing


def test_reported_coherence_is_what_evaluate_gives(model, planted):
    assert model.metrics_["scores"]["npmi"] == pytest.approx(evaluate(model.top_words(), planted.texts)["npmi"])


def test_the_paper_preset_is_its_first_seed_and_any_setting_overrides_it(planted):
    model = TopicModel(4, preset="paper", epochs=6, num_seeds=3).fit(planted.texts, embeddings=planted.embeddings)
    assert model.top_words() == model.seeds_[0].top_words() != model.seeds_[1].top_words()
    settings = model.metrics_["settings"]
    assert (settings["lambda_a"], settings["batch_size"], settings["lambda_d"], settings["epochs"]) == (
        40_000,
        64,
        0.7,
        6,
    )


def test_the_loss_raises_coherence_on_real_text(data_dir, optimized):
    texts = (data_dir / "corpora/wiki20k/prepared.txt").read_text(encoding="utf-8").splitlines()[:5000]
    settings = {
        "preset": "paper",
        "model": "prodlda",
        "pretokenized": True,
        "epochs": 30,
        "learning_rate": 0.01,
        "lambda_a": 200_000,
    }
    none, diverse = (
        TopicModel(20, loss=loss, **settings).fit(texts).metrics_["scores"] for loss in ("none", "diverse")
    )
    assert diverse["npmi"] > none["npmi"] + 0.02


def test_a_document_gets_the_same_answer_in_any_company_with_no_new_compilation(model, planted, compiled):
    whole = model.transform(planted.texts, embeddings=planted.embeddings)
    compiled.clear()
    for rows in [[7], [200, 7, 7], list(range(240)) * 3]:
        weights = model.transform([planted.texts[row] for row in rows], embeddings=planted.embeddings[rows])
        np.testing.assert_allclose(weights, whole[rows], atol=1e-6)
    assert not compiled


@pytest.mark.parametrize("kind", ["prodlda", "combined"])
def test_unusable_rows_keep_their_places(planted, kind):
    texts = ["", None, "the of", *planted.texts, float("nan"), "t1w1"]
    embeddings = np.concatenate(
        [np.full((2, 16), np.nan), planted.embeddings[:1], planted.embeddings, planted.embeddings[:2]]
    )
    embeddings = None if kind == "prodlda" else embeddings
    model = TopicModel(4, model=kind, num_seeds=1, epochs=60)
    weights = model.fit_transform(pd.Series(texts, index=range(len(texts), 0, -1)), embeddings=embeddings)
    assert np.flatnonzero(~weights.any(axis=1)).tolist() == ([0, 1, 2, 243] if kind == "prodlda" else [0, 1, 243])
    assert metrics.nmi(planted.labels, weights[3:243].argmax(axis=1)) > 0.9
    np.testing.assert_allclose(model.transform(iter(texts), embeddings=embeddings), weights, atol=1e-6)
    assert model.transform([]).shape == (0, 4)


def test_seven_documents_of_twelve_words_work():
    words = "apple pear plum fig lime kiwi bolt nail screw nut rivet pin".split()
    model = TopicModel(model="prodlda", num_seeds=2, epochs=5)
    model.fit([", ".join((words * 2)[2 * i : 2 * i + 6 + i // 6]) for i in range(7)])
    assert set().union(*model.top_words(20)) == set(words)
    assert np.isfinite([seed["loss"] for seed in model.metrics_["seeds"]]).all()


@pytest.mark.parametrize(
    ("settings", "texts", "embeddings", "message"),
    [
        ({}, "one bare string", None, "one string"),
        ({}, [["a", "list"]], None, "Document 0 is a list"),
        ({}, ["", None], None, "every document is blank"),
        ({}, ["the of", "of the"], None, "0 usable word"),
        ({}, ["N/A", "12 13", "red fox"], None, "non-answers such as N/A"),
        ({}, ["red fox"] * 30, None, "1 distinct"),
        ({}, ["red fox", "blue whale"], None, "--min_df=1 keeps"),
        ({"num_topics": 5}, ["red fox", "red fox cub"], None, "5 topics need"),
        ({}, ["red fox", "blue whale"], np.ones((3, 4)), "3 embeddings for 2"),
        ({}, ["red fox", "blue whale"], [[1, 2], [np.nan, 1]], "row 1 has NaN"),
        ({}, ["red fox", "blue whale"], [["a"], ["b"]], "array of numbers"),
        ({}, ["red fox", "x" * 10_000_001], None, "over the limit"),
        ({"num_topics": 1}, [], None, "num_topics must be auto, or a whole number from 2"),
        ({"num_topics": 1000, "num_seeds": 100}, [], None, "over the limit"),
        ({"hidden_sizes": (10**6, 10**6)}, ["red fox", "red fox cub"], None, "more than the machine has"),
        ({"pretokenized": True}, ["fox", " ".join(map(str, range(200_000)))], None, "200,001 words, over the limit"),
        ({"loss": "diversity"}, [], None, "one of none, coherence, diverse"),
        ({"stop_words": "english"}, [], None, "must be a list"),
        ({"dropout": float("nan")}, [], None, "dropout must be"),
    ],
)
def test_bad_input_is_named(settings, texts, embeddings, message):
    with pytest.raises(InputError, match=message):
        TopicModel(**settings).fit(texts, embeddings=embeddings)


def test_embeddings_of_unknown_origin_are_asked_for_again(model):
    with pytest.raises(InputError, match="unknown origin"):
        model.transform(["t1w1"])
    with pytest.raises(InputError, match="fitted on 16"):
        model.transform(["t1w1"], embeddings=np.ones((1, 3)))


def test_it_is_a_scikit_learn_estimator(model, planted):
    assert model.get_params().keys() == {spec.name for spec in fields(Settings)} | {"auxiliary", "codebook"}
    with pytest.raises(NotFittedError):
        clone(model).transform(["t1w1"])
    pipeline = make_pipeline(TopicModel(4, model="prodlda", num_seeds=1, epochs=60), LogisticRegression())
    assert pipeline.fit(planted.texts, planted.labels).score(*plant(seed=1)[::2]) > 0.95


def test_texts_can_be_passed_by_keyword_and_weights_come_as_a_frame_if_asked(planted):
    model = TopicModel(4, preset="paper", model="prodlda", epochs=1)
    weights = model.fit_transform(texts=planted.texts)
    frame = model.set_output(transform="pandas").transform(texts=planted.texts)
    assert list(frame) == model.names_ and np.array_equal(frame, weights)
    assert get_tags(model).input_tags.string and not get_tags(model).input_tags.two_d_array


def test_the_same_call_repeats_in_processes_that_hash_differently(python):
    script = (
        "from jaxtopics import TopicModel; from tests.planted import sentences;"
        "m = TopicModel(model='prodlda', num_seeds=2, epochs=20).fit(sentences()[0]);"
        "print(m.top_words(), m.names_, m.components_.tobytes().hex())"
    )
    assert python("-c", script, PYTHONHASHSEED="1") == python("-c", script, PYTHONHASHSEED="2")


@pytest.mark.parametrize("kind", ["zeroshot", "combined"])
def test_from_raw_text_topics_get_apt_distinct_names_and_phrases(tmp_path, kind):
    texts, themes = sentences()
    model = TopicModel(3, model=kind, num_seeds=2, epochs=100).fit(texts)
    typical = model.typical_documents(1)
    assert {themes[row] for row in typical["row"]} == set(THEMES)
    for name, row in zip(model.names_, typical["row"], strict=True):
        assert name.lower() in " ".join(THEMES[themes[row]])
    assert "credit_card" in sum(model.top_words(), [])

    model.save(tmp_path)
    new = TopicModel.load(tmp_path).transform(["The striker scored twice.", "Simmer the garlic gently."])
    assert [themes[typical["row"][topic]] for topic in new.argmax(axis=1)] == ["football", "kitchen"]
    assert texts[0].encode() not in b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_a_saved_model_moves_and_opens_whole(model, planted, tmp_path):
    model.save(tmp_path / "first")
    TopicModel.load(tmp_path / "first").rename({1: "Mine"}).save(tmp_path / "first")
    loaded = TopicModel.load(shutil.move(tmp_path / "first", tmp_path / "second"))
    assert loaded.names_[1] == "Mine" and loaded.get_params() == model.get_params()
    assert json.dumps(loaded.metrics_) == json.dumps(model.metrics_)
    model.seeds_[1].save(tmp_path / "seed")
    pairs = [
        (loaded, model),
        (loaded.seeds_[1], model.seeds_[1]),
        (TopicModel.load(tmp_path / "seed"), model.seeds_[1]),
    ]
    for ours, original in pairs:
        assert ours.top_words() == original.top_words()
        weights = (own.transform(planted.texts, embeddings=planted.embeddings) for own in (ours, original))
        np.testing.assert_array_equal(*weights)
    pd.testing.assert_frame_equal(
        loaded.typical_documents(2, planted.texts, embeddings=planted.embeddings), model.typical_documents(2)
    )
    with pytest.raises(InputError, match="Pass texts"):
        loaded.typical_documents()


@pytest.mark.parametrize("folder", sorted(SAVED.glob("topic_model_*")), ids=lambda folder: folder.name)
def test_every_released_format_opens(folder):
    expected, model = json.loads((folder / "expected.json").read_text()), TopicModel.load(folder)
    assert [own.top_words() for own in [model, *model.seeds_]] == expected["words"]
    assert model.names_ == expected["names"]
    np.testing.assert_allclose(
        model.transform(expected["texts"], embeddings=expected["embeddings"]), expected["weights"], atol=1e-3
    )


def test_a_notebook_shows_topics_as_text(model, tmp_path):
    model.save(tmp_path)
    html = TopicModel.load(tmp_path).rename({0: "<b>bold"})._repr_mimebundle_()["text/html"]
    assert "&lt;b&gt;bold" in html and model.top_words()[3][0] in html
