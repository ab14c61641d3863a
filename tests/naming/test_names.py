import re

import numpy as np
import pandas as pd
import pytest

from jaxtopics import TopicModel
from jaxtopics.corpus import tokenize
from jaxtopics.corpus.words import split_text
from jaxtopics.naming.choosing import overlap
from jaxtopics.naming.phrases import find_phrases
from jaxtopics.naming.spelling import capitalised, spell
from tests.conftest import ROOT

QUICK = {"num_seeds": 2, "epochs": 30}


def case(name):
    return pd.read_csv(ROOT / f"tests/data/cases/{name}.csv")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("negation", ["No hot water"]),
        ("digits", ["401k", "3D", "5G", "2FA"]),
        ("fragments", ["X-ray", "Vitamin D", "A&E"]),
        ("stopped_english", ["Back pain", "Side effects", "IT"]),
    ],
)
def test_a_name_keeps_its_negation_marks_and_capitals(name, expected):
    names = TopicModel(4, **QUICK).fit(case(name)["text"]).names_
    assert all(any(part in name for name in names) for part in expected), names


def test_with_no_encoder_names_are_phrases_in_any_language_and_nothing_is_opened(monkeypatch):
    monkeypatch.setattr("jaxtopics.features.encoder._pretrained", None)
    table = case("russian")
    embeddings = pd.get_dummies(table["truth"]).to_numpy(np.float32)
    embeddings = embeddings + np.random.default_rng(0).normal(0, 0.1, embeddings.shape)
    model = TopicModel(3, **QUICK).fit(table["text"], embeddings=embeddings)
    for truth, name in zip(table["truth"], model.assign()["topic_name"], strict=True):
        assert truth[:3] in name.lower() and "," not in name


def planted(subjects, each=30):
    """Texts that are drawn from each subject's list, with embeddings that tell the subjects apart."""
    random = np.random.default_rng(0)
    texts = [f"{options[row % len(options)]}, {row}" for options in subjects for row in range(each)]
    embeddings = np.repeat(np.eye(len(subjects), 8), each, axis=0) + random.normal(0, 0.05, (len(texts), 8))
    return texts, embeddings


def test_one_person_s_words_and_the_user_s_stop_words_name_nothing():
    texts, embeddings = planted([["My Acme parcel came late"], ["The invoice was wrong"]])
    texts[:5] = ["Zebediah Quux, Zebediah Quux, Zebediah Quux"] * 5
    names = " ".join(TopicModel(2, stop_words=["acme"], **QUICK).fit(texts, embeddings=embeddings).names_).lower()
    assert "parcel" in names and "invoice" in names
    assert "acme" not in names and "quux" not in names


@pytest.mark.parametrize(
    ("first", "second", "language", "expected"),
    [("car", "card", "en", False), ("car", "car park", "en", True), ("wass", "wasserverbrauch", "de", True)],
)
def test_a_word_that_begins_another_repeats_it_only_outside_english(first, second, language, expected):
    assert overlap(frozenset(first.split()), frozenset(second.split()), [language]) == expected


def test_opposites_can_both_be_named():
    texts, embeddings = planted([["There is no hot water"], ["There is hot water"], ["A noisy street"]])
    assert {"No hot water", "Hot water"} <= set(TopicModel(3, **QUICK).fit(texts, embeddings=embeddings).names_)


def test_a_group_is_named_for_all_its_topics_until_an_edit_changes_it(tmp_path):
    things = "card loan phone train hotel ticket printer garden school parcel window doctor".split()
    subjects = [[f"The {thing} {part}"] for thing in things for part in (f"{thing}fees", f"{thing}delays")]
    texts, _ = planted(subjects, 15)
    pairs = np.repeat(np.repeat(np.eye(12), 2, axis=0), 15, axis=0)
    embeddings = np.hstack([pairs, 0.6 * np.repeat(np.eye(24), 15, axis=0)])
    embeddings += np.random.default_rng(0).normal(0, 0.02, embeddings.shape)
    model = TopicModel(24, **QUICK).fit(texts, embeddings=embeddings)
    groups = model.groups_frame()
    assert sorted(groups["name"].str.lower()) == sorted(things)
    model.save(tmp_path)
    assert TopicModel.load(tmp_path).groups_frame().equals(groups)
    kept, dropped = groups["topics"][0]
    assert model.drop(dropped).groups_frame()["name"][0] == model.topics_frame().set_index("topic")["name"][kept]


def test_phrases_are_counted_as_a_search_of_each_text_would():
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice("red bus stop late of not ,".split(), 9)) for _ in range(200)]
    phrases = find_phrases(tokenize(texts), ["en"])
    assert {("red", "bus"), ("not", "late"), ("stop", "of", "bus")} <= set(phrases.words)
    for words, column in zip(phrases.words, phrases.present.T.toarray(), strict=True):
        assert words[0] != "of" and words[-1] not in ("of", "not")
        if words[0] != "not":
            unnegated = [re.sub(rf" not (of )*{words[0]}(?= )", " not !", f" {text} ") for text in texts]
            assert all(column[row] for row, text in enumerate(unnegated) if f" {' '.join(words)} " in text)
        assert all(f" {' '.join(words)} " in f" {texts[row]} " for row in np.flatnonzero(column))


@pytest.mark.parametrize(
    ("phrase", "texts", "expected"),
    [
        ("nhs waiting list", ["the nhs waiting list"] * 4 + ["The NHS waiting list"] * 2, "NHS waiting list"),
        ("iphone", ["My iPhone broke", "iphone", "An iPhone"], "iPhone"),
        ("5g drops", ["5G drops", "5G drops again"], "5G drops"),
        ("food", ["more FOOD now", "good food", "THE FOOD IS BAD", "THE FOOD!"], "Food"),
        ("not charge", ["It doesn't charge", "mine doesn't charge", "it will not charge"], "Doesn't charge"),
        ("delete account", ["Delete my account", "please delete the account"], "Delete account"),
        ("no médicos", ["No hay médicos", "Aquí no hay médicos"], "No hay médicos"),
        ("parkinson disease", ["He has Parkinson's disease"], "Parkinson's disease"),
        ("客服电话", ["客服电话打不通"], "客服电话"),
    ],
)
def test_a_phrase_is_spelt_as_its_texts_spell_it(phrase, texts, expected):
    assert capitalised(spell(split_text(phrase), texts), ["en"]) == expected


def test_examples_are_varied_and_long_enough():
    full = [
        f"The parking {rest}"
        for rest in (
            "costs far too much for staff on nights",
            "is full by eight in the morning",
            "machine never takes cards or gives change",
        )
    ]
    texts, embeddings = planted([["x"], ["The canteen food is cold"]])
    texts[:30] = [
        *(f"Parking{'!' * row}" for row in range(21)),
        *(text + end for text in full for end in ("", ".", " again")),
    ]
    examples = TopicModel(2, **QUICK).fit(texts, embeddings=embeddings).typical_documents(3)
    quoted = examples[examples["row"] < 30]["text"]
    assert sorted(text[:20] for text in quoted) == sorted(text[:20] for text in full)
