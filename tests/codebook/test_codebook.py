import copy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from jaxtopics import InputError, TopicModel
from jaxtopics.codebook import meanings, rules
from jaxtopics.features.documents import unit_rows

SURVEY = pd.read_csv(Path(__file__).parents[1] / "data/cases/survey.csv")
RARE = ["My supervisor bullies and shouts at people.", "Bullying by team leaders is ignored."]
TEXTS, TRUTH = [*SURVEY.text, *RARE], np.array([*SURVEY.truth, "rare", "rare"])
CODEBOOK = [
    {"name": "Volcanic eruptions", "description": "Lava and ash"},
    {"name": "Bullying"},
    {"name": "Pay and benefits"},
    {
        "name": "Getting here",
        "keywords": ["parking", "car park"],
        "examples": ["Zed Quux never finds a space to park."],
    },
]
QUICK = {"num_seeds": 2, "epochs": 40}


@pytest.fixture(scope="module")
def coded():
    return TopicModel(6, codebook=CODEBOOK, **QUICK).fit(TEXTS)


def held(model, topic):
    return sorted(TRUTH[model.assign()["topic"].fillna(-1) == topic])


def test_themes_come_first_and_found_topics_cover_the_rest(coded):
    topics = coded.topics_frame()
    assert topics["name"][:4].tolist() == [theme["name"] for theme in CODEBOOK]
    assert topics["origin"].tolist() == ["codebook"] * 4 + ["found"] * 2 and topics["description"][0] == "Lava and ash"
    assert [set(held(coded, topic)) for topic in range(4)] == [set(), {"rare"}, {"pay"}, {"parking"}]
    assert topics["documents"][1] == 2 and topics["documents"][2:].min() >= 27
    assert sorted(set(held(coded, topic)).pop() for topic in (4, 5)) == ["canteen", "training"]
    assert topics["documents"].tolist() == [len(held(coded, topic)) for topic in range(6)] and not topics["words"][0]


def test_it_is_saved_with_no_example_and_codes_new_texts(coded, tmp_path):
    coded.save(tmp_path)
    assert not any(b"Quux" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    loaded = TopicModel.load(tmp_path)
    assert loaded.assign(TEXTS).equals(coded.assign()) and loaded.topics_frame().equals(coded.topics_frame())
    new = ["The volcano erupted and lava flowed.", "I am bullied at work.", "Our wages are too low."]
    assert loaded.assign(new)["topic"].tolist() == [0, 1, 2]
    assert [theme["name"] for theme in loaded.codebook] == coded.names_[:4]


def test_themes_are_edited_like_any_topic_and_keep_their_names(coded):
    model = copy.deepcopy(coded).name_topics(lambda words, examples: f"About {words[0]}" if words else None)
    assert model.names_[:4] == coded.names_[:4] and model.names_[4].startswith("About")
    topics = model.merge([2, 5]).split(3).drop(0).topics_frame().set_index("topic")
    assert (topics["name"][2], topics["origin"][2]) == ("Pay and benefits", "codebook")
    assert topics["documents"][2] == len(held(coded, 2) + held(coded, 5))
    assert model.reset().topics_frame().equals(coded.topics_frame()) and not model.result_.topics.is_edited


def test_a_theme_that_nobody_raised_takes_its_texts_in_an_update(coded):
    things = "lava", "ash", "magma", "smoke", "rock"
    erupting = [f"The volcano {does} {thing}." for does in ("spewed", "threw out", "erupted with") for thing in things]
    topics = copy.deepcopy(coded).update([*SURVEY.text, *erupting]).topics_frame()
    assert len(topics) == 6 and topics["documents"][0] == 15 and "volcano" in topics["words"][0]


def test_with_only_the_codebook_what_fits_none_is_unclear(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SURVEY.to_csv("in.csv", index=False)
    Path("themes.txt").write_text("Training\nWhale watching\nCanteen\n")
    said = command("fit", "in.csv", "--codebook=themes.txt", "--only_codebook", "--out=out")
    documents = pd.read_csv("out/documents.csv")
    assigned = documents.dropna(subset="topic")
    assert assigned["topic"].tolist() == assigned["truth"].map({"training": 0, "canteen": 2}).tolist()
    assert len(assigned) >= 57
    assert set(documents["topic_status"][documents["topic"].isna()]) == {"unclear"} and "'Whale watching'" in said.err
    assert command("transform", "out", "in.csv").out.encode() == Path("out/documents.csv").read_bytes()
    command("edit", "out", "--split=0", "--merge=1,2")
    assert pd.read_csv("out/topics.csv")["documents"].sum() == len(assigned)


@pytest.mark.parametrize("kind", ["prodlda", "embeddings"])
def test_with_no_encoder_themes_match_by_their_words(planted, kind):
    texts = [*planted.texts[:-2], *(f"{text} leaking roofs" for text in planted.texts[-2:])]
    codebook = {"t2w1 or t2w2": None, "Roof leaks": None, "t1w1 eruptions": None, "Third": ["t0w1", "t0w5"]}
    model = TopicModel(codebook=codebook, only_codebook=True, model="prodlda" if kind == "prodlda" else "zeroshot")
    topics = model.fit(texts, embeddings=None if kind == "prodlda" else planted.embeddings).assign()["topic"]
    expected = np.append(np.array([3, -1, 0, -1])[planted.labels[:-2]], [1, 1])
    assert np.mean(topics.fillna(-1) == expected) > 0.95 and model.topics_frame()["documents"][1:3].tolist() == [2, 0]


def test_the_number_of_topics_counts_the_themes(planted):
    def fit(number, **more):
        model = TopicModel(number, codebook=["t0w1 or t0w2", "t1w1 or t1w2"], **QUICK, **more)
        return model.fit(planted.texts, embeddings=planted.embeddings)

    assert fit(3).topics_frame()["documents"][2] > 0.95 * np.sum(planted.labels > 1) and len(fit(2).names_) == 2
    with pytest.raises(InputError, match="counts the codebook's 2 themes"):
        fit(3, only_codebook=True)
    with pytest.raises(InputError, match="needs a --codebook"):
        TopicModel(only_codebook=True).fit(planted.texts)


def test_the_discriminants_are_scikit_learn_s(monkeypatch):
    monkeypatch.setattr(rules, "SHRINKAGE", 1e-9)
    random, labels = np.random.default_rng(0), np.arange(300) % 3
    features = unit_rows(random.normal(size=(3, 6))[labels] + random.normal(size=(300, 6)) @ random.normal(size=(6, 6)))
    expected = LinearDiscriminantAnalysis().fit(features, labels).predict(features)
    np.testing.assert_array_equal(rules.discriminants(features, labels, 4)(features).argmax(axis=1), expected)


def test_an_encoder_that_finds_all_words_alike_gives_the_same_cosines(coded, monkeypatch):
    featurizer, embed, words = coded.result_.featurizer, meanings.embed, ["pay", "salary", "volcano", "lunch"]
    usual = meanings.embed_units(words, featurizer)
    common = unit_rows(embed(featurizer.vocabulary.words, featurizer.encoder, featurizer.settings)[0]).mean(axis=0)
    monkeypatch.setattr(meanings, "embed", lambda *given: (embed(*given)[0] + 3 * common, 0))
    skewed = meanings.embed_units(words, featurizer)
    np.testing.assert_allclose(skewed @ skewed.T, usual @ usual.T, atol=0.1)
