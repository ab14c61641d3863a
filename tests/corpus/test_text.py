import unicodedata
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from jaxtopics.corpus.boilerplate import without_boilerplate
from jaxtopics.corpus.language import detect_languages
from jaxtopics.corpus.phrases import join_phrases
from jaxtopics.corpus.texts import as_texts
from jaxtopics.corpus.tokens import count_words, tokenize
from jaxtopics.corpus.vocabulary import build_vocabulary
from jaxtopics.corpus.words import split_text
from jaxtopics.io.readers.demo import demo_corpus
from jaxtopics.settings import Settings
from tests.planted import sentences

GERMAN = [
    "Wir sollten die Bäume in der Stadt nicht fällen, weil sie uns im Sommer Schatten geben.",
    "Es ist besser, wenn man mit dem Zug fährt und das Auto zu Hause stehen lässt.",
]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Café, Größe; NIÑO", ["café", "größe", "niño"]),
        (unicodedata.normalize("NFD", "café Größe niño"), ["café", "größe", "niño"]),
        ("आधुनिक मानक हिन्दी", ["आधुनिक", "मानक", "हिन्दी"]),
        ("机器学习。很好", ["机器", "器学", "学习", "很好"]),
        ("東京タワー", ["東京", "タワー"]),
        ("用Python写", ["用", "python", "写"]),
        ("ﬁne co\u00adoperation İzmir", ["fine", "cooperation", "izmir"]),
        ("C++ and c# in 2024 😀 x11", ["c++", "and", "c#", "in", "2024", "😀", "x11"]),
        (
            'caf&eacute;<br />tea &amp; <a href="x">cake</a>, a<b or R&D',
            ["café", "tea", "cake", "a", "b", "or", "r&d"],
        ),
        ("see https://example.org/a?b=1 or me@example.org now", ["see", "or", "now"]),
    ],
)
def test_words_of_any_script(text, words):
    assert split_text(text) == words


def test_cells_are_read_by_position():
    cells = pd.Series(
        ["a", None, float("nan"), 7, 2.0, pd.NA, "half \ud83d"], index=[6, 5, 4, 3, 2, 1, 0], dtype=object
    )
    assert as_texts(cells) == ["a", "", "", "7", "2", "", "half \ufffd"]
    assert as_texts(pd.DataFrame({"text": ["a", "b"]})) == ["a", "b"]


def test_arrow_s_nulls_are_blank():
    assert as_texts(pyarrow.chunked_array([["red", None]])) == ["red", ""]


def test_counts_equal_scikit_learn_s(planted):
    tokens = tokenize(["", *planted.texts], pretokenized=True)
    expected = CountVectorizer(analyzer=str.split, vocabulary=tokens.words).transform(["", *planted.texts])
    np.testing.assert_array_equal(count_words(tokens).toarray(), expected.toarray())


def test_phrases_join_within_a_clause_and_the_first_listed_wins():
    tokens = join_phrases(
        tokenize(["a credit card fee", "credit. Card fee", "credit", "card"]), ["credit_card", "card_fee"]
    )
    documents = [[tokens.words[i] for i in ids] for ids in np.split(tokens.ids, tokens.pointers[1:-1])]
    assert documents == [["a", "credit_card", "fee"], ["credit", "card_fee"], ["credit"], ["card"]]


def test_the_vocabulary_has_phrases_and_no_stop_words():
    words = build_vocabulary(tokenize(sentences()[0]), Settings(stop_words=("Garlic", "olive oil"))).words
    assert {"credit_card", "referee"} <= set(words)
    assert not {"the", "garlic", "olive_oil", "credit"} & set(words)


def test_a_stop_phrase_goes_whole_and_its_words_stay_elsewhere():
    tokens = tokenize(["Bank of America fees", "bank of america queues", "a river bank", "south america"])
    vocabulary = build_vocabulary(tokens, Settings(stop_words=("Bank of America",), min_df=1))
    assert [
        vocabulary.words[i] for i in vocabulary.select(tokens).ids
    ] == "fees queues river bank south america".split()


def test_pretokenized_keeps_every_token():
    tokens = tokenize(["The c++ 42 x", "The new_york"], pretokenized=True)
    assert set(build_vocabulary(tokens, Settings(pretokenized=True)).words) == {"The", "c++", "42", "x", "new_york"}


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        ({"min_df": 2}, "aa bb cc"),
        ({"max_df": 0.5}, "cc dd"),
        ({"max_df": 3}, "bb cc dd"),
        ({"vocabulary_size": 2}, "aa bb"),
    ],
)
def test_limits_on_frequency(limits, words):
    tokens = tokenize(["aa", "aa bb", "aa bb cc", "aa bb cc dd"], pretokenized=True)
    assert build_vocabulary(tokens, Settings(pretokenized=True, **limits)).words == words.split()


def test_one_form_of_a_word_is_shown_except_as_published():
    tokens, scores = tokenize(["game games team", "game games", "game"]), np.array([[2, 3, 1]])
    assert build_vocabulary(tokens, Settings(min_df=1)).top_words(scores, 2) == [["games", "team"]]
    assert build_vocabulary(tokens, Settings.resolve(preset="paper", min_df=1)).top_words(scores, 2) == [
        ["games", "game"]
    ]


def test_there_is_a_notice_when_most_text_is_discarded(planted, caplog):
    build_vocabulary(tokenize(planted.texts), Settings(vocabulary_size=5))
    assert "covers only" in caplog.text


@pytest.mark.parametrize(
    ("texts", "languages"),
    [
        (GERMAN, {"de"}),
        (["It is not what we had in mind, but they will have it by the end of this week."] * 2 + GERMAN, {"en", "de"}),
        (
            ["Los vecinos de la ciudad no quieren que el parque se cierre por las noches y lo han dicho en una carta."],
            {"es"},
        ),
        (["excel vba macro", "drupal module die"], {"en"}),
        (["这家餐厅非常好吃"], {"zh"}),
        (["この店はとてもおいしいです"], {"ja"}),
    ],
)
def test_languages(texts, languages):
    assert set(detect_languages(tokenize(texts))) == languages


@pytest.mark.parametrize("seed", range(5))
def test_boilerplate_equals_brute_force(seed):
    random = np.random.default_rng(seed)
    passages = [[f"p{i}w{j}" for j in range(random.integers(6, 14))] for i in range(8)]

    def own():
        return [f"w{i}" for i in random.integers(50, size=random.integers(7))]

    documents = [own() + passages[random.integers(8)] + own() for _ in range(30)] + [[], ["short"]]
    uses = Counter(tuple(words[i : i + 8]) for words in documents for i in range(len(words) - 7))
    expected = []
    for words in documents:
        repeated = {i + j for i in range(len(words) - 7) if uses[tuple(words[i : i + 8])] >= 4 for j in range(8)}
        rest = [word for i, word in enumerate(words) if i not in repeated]
        expected.append(rest if len(rest) >= max(6, len(words) / 5) else words)
    kept = without_boilerplate(tokenize(documents))
    assert [[kept.words[i] for i in ids] for ids in np.split(kept.ids, kept.pointers[1:-1])] == expected != documents


def test_the_demo_corpus_is_prose():
    texts = list(demo_corpus().texts())
    assert len(texts) > 1000 and not any(">>>" in text or "-----" in text for text in texts[:200])
    assert sum("Fourier" in text for text in texts) > 20
