"""Terms say what people said: negations, digits and marks, and every word of content."""

import numpy as np
import pandas as pd
import pytest

from jaxtopics import InputError, evaluate
from jaxtopics.corpus import tokenize
from jaxtopics.corpus.private import masked
from jaxtopics.corpus.vocabulary import build_vocabulary, text_rules
from jaxtopics.corpus.words import split_text
from jaxtopics.settings import Settings
from tests.conftest import ROOT


def case(name):
    return pd.read_csv(ROOT / f"tests/data/cases/{name}.csv")["text"].tolist()


def vocabulary(texts, **arguments):
    settings = Settings.resolve(**arguments)
    return build_vocabulary(tokenize(texts, rules=text_rules(settings)), settings, np.ones(len(texts), bool))


def parts(texts, **arguments):
    """The terms, and the words that phrases are made of."""
    words = vocabulary(texts, **arguments).words
    return {*words, *(part for word in words for part in word.split("_"))}


@pytest.mark.parametrize(
    ("name", "kept", "absent"),
    [
        ("negation", "not_friendly not_clean no_hot_water", ""),
        ("digits", "2fa 401k 5g 3d", ""),
        ("fragments", "x-ray a&e vitamin_d wi-fi", "ray fi"),
        ("russian", "деньги вода дорога", ""),
        ("spanish", "trabajo", "el que"),
        ("stopped_english", "back side it part-time", "the"),
        ("english_french", "car", "le une"),
        ("pdf", "investment education environmental", "ment tion environ"),
        ("hashtags", "metoo", "amp https rt fan"),
    ],
)
def test_the_cases_keep_their_terms(name, kept, absent):
    found = parts(case(name))
    assert set(kept.split()) <= found
    assert found.isdisjoint(absent.split())


def test_a_negated_word_does_not_count_as_the_word():
    texts = ["The room was not clean", "It wasn't very clean", "Never clean", "Clean towels", "A clean bath"] * 4
    learned = vocabulary([f"{text}, {place} thanks" for place, text in enumerate(texts)])
    selected = learned.select(tokenize(texts[:5]))
    terms = [[learned.words[word] for word in selected.ids[selected.documents == row]] for row in range(5)]
    assert [any(term.startswith("clean") for term in own) for own in terms] == [False, False, False, True, True]
    assert "not_clean" in terms[0] and "not_clean" in terms[1]


def test_a_few_texts_in_another_language_lose_their_own_function_words():
    german = [f"Das Zimmer {n} ist sehr laut und wir haben auch mit dem Bad ein Problem" for n in range(7)]
    assert parts(case("negation") + german).isdisjoint(["und", "ist", "das", "dem"])


def test_turkish_capitals_are_the_same_word():
    tokens = tokenize(["IŞIK çok az", "ışık çok az", "Işık yok"])
    assert len({tokens.ids[start] for start in tokens.pointers[:-1]}) == 1


def test_emoji_are_terms_only_where_they_are_the_text():
    emoji = ["😀🎉", "😡👎", "🎉😀😀", "👎👎😡"] * 10
    assert set("😀🎉😡👎") <= parts(emoji)
    assert parts(case("digits") + emoji[:8]).isdisjoint("😀🎉😡👎")


def test_any_word_can_be_kept_but_not_also_stopped():
    texts = case("negation")
    assert "our" not in parts(texts) and "our" in parts(texts, keep_words=["Our"])
    with pytest.raises(InputError, match="both have"):
        vocabulary(texts, keep_words=["our"], stop_words=["our"])


def test_the_paper_s_terms_are_runs_of_letters():
    found = parts(case("fragments"), preset="paper")
    assert "ray" in found and "x-ray" not in found


@pytest.mark.parametrize(
    "private", ["MRN4471902", "ann.lee@example.org", "https://example.org/a1", "@ann_lee", "SW1A 1AA"]
)
def test_identifiers_and_addresses_are_no_words_and_are_masked(private):
    assert split_text(f"see {private} today") == ["see", "today"]
    assert masked(f"See {private} today") == "See [removed] today"


@pytest.mark.parametrize(
    "number", ["+44 (0)20 7946 0958", "555-0100", "4111 1111 1111 1111", "ann.5550100123@example.org"]
)
def test_a_long_number_is_masked_however_it_is_spaced(number):
    assert masked(f"Use {number} for 5G in 2024.") == "Use [removed] for 5G in 2024."


@pytest.mark.parametrize("name", ["negation", "fragments", "stopped_english"])
def test_evaluate_reads_terms_as_fit_does(name):
    from jaxtopics import TopicModel

    model = TopicModel(4, model="prodlda", num_seeds=1, epochs=3, topic_names="words").fit(case(name))
    scores = evaluate(model.top_words(), case(name))
    assert scores["npmi"] == pytest.approx(model.metrics_["scores"]["npmi"], abs=1e-6)
