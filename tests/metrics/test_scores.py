import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, KeyedVectors

from jaxtopics import InputError, evaluate, metrics
from jaxtopics.corpus.tokens import tokenize
from jaxtopics.metrics import cooccurrence


def random_corpus(seed):
    """Short, long and empty documents, with many repeats inside a window."""
    random = np.random.default_rng(seed)
    documents = [
        [f"w{i}" for i in random.zipf(1.3, length) % 40] for length in random.choice([0, 1, 4, 10, 11, 60, 250], 40)
    ]
    words = sorted({word for document in documents for word in document})
    return documents, [random.choice(words, 6, replace=False).tolist() for _ in range(5)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("window", [3, 10, 110])
def test_exact_counts_equal_brute_force(seed, window, monkeypatch):
    monkeypatch.setattr(cooccurrence, "BLOCK", 200)
    documents, _ = random_corpus(seed)
    tokens = tokenize(documents)
    windows = [set(own[at : at + window]) for own in documents if own for at in range(max(1, len(own) - window + 1))]
    held = np.array([[word in own for word in tokens.words] for own in windows], int)
    counted = metrics.count_cooccurrence(tokens, window=window)
    assert counted.windows == len(windows)
    np.testing.assert_array_equal(counted.counts.toarray(), held.T @ held)
    presence = cooccurrence.find_presence(tokens, cooccurrence.Occurrences.of(tokens.ids), window)
    pairs = np.indices(counted.counts.shape).reshape(2, -1)
    np.testing.assert_array_equal(
        cooccurrence.count_pairs(presence, *pairs, len(tokens.words)), (held.T @ held).ravel()
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("measure", "theirs"), [("npmi", "c_npmi"), ("cv", "c_v"), ("umass", "u_mass")])
def test_gensim_counting_equals_gensim(seed, measure, theirs):
    documents, topics = random_corpus(seed)
    peer = CoherenceModel(
        topics=topics, texts=documents, dictionary=Dictionary(documents), coherence=theirs, processes=1
    )
    ours = evaluate(topics, documents, counting="gensim")["per_topic"][measure]
    np.testing.assert_allclose(ours, peer.get_coherence_per_topic(), atol=1e-6)


def test_npmi_equals_gensim_on_20_newsgroups(data_dir):
    documents = [line.split() for line in (data_dir / "corpora/20ng/prepared.txt").read_text().splitlines()]
    topics = [list(dict.fromkeys(document))[:10] for document in documents if len(set(document)) > 9][:20]
    peer = CoherenceModel(
        topics=topics, texts=documents, dictionary=Dictionary(documents), coherence="c_npmi", processes=1
    )
    assert evaluate(topics, documents, counting="gensim")["npmi"] == pytest.approx(peer.get_coherence(), abs=1e-9)


def test_a_repeated_reference_scores_the_same_and_many_models_score_as_each_alone():
    documents, topics = random_corpus(0)
    models = [topics[:2], [topic[:4] for topic in topics]]
    for twice, model in zip(evaluate(models, documents * 2), models, strict=True):
        once = evaluate(model, documents)
        assert [twice[name] for name in ("npmi", "cv", "umass", "tu")] == pytest.approx(
            [once[name] for name in ("npmi", "cv", "umass", "tu")]
        )


@pytest.mark.parametrize(("reference", "missing"), [(["red fox", "blue"], 1), ([], 2), ([""], 2)])
def test_missing_words_score_the_documented_floor(reference, missing):
    scores = evaluate([["red", "absent"]], reference)
    assert (scores["npmi"], scores["missing_words"]) == (-1, missing)
    assert np.isfinite([scores["cv"], scores["umass"]]).all()


def test_words_are_found_however_a_model_spells_them():
    reference = ["A Credit card has a FEE.", "credit. Card", "other words"]
    plain = evaluate([["x", "fee"]], ["x fee", "other", "other"])["npmi"]
    for phrase in "credit_card", "Credit Card":
        assert evaluate([[phrase, "Fee"]], reference)["npmi"] == pytest.approx(plain)


@pytest.mark.parametrize("topics", [[], ["red", "fox"], [[]], [[("red", 0.5)]]])
def test_topics_of_the_wrong_shape_are_refused(topics):
    with pytest.raises(InputError, match="list of words"):
        evaluate(topics, ["red fox"])


@pytest.mark.parametrize("seed", range(3))
def test_inverted_rbo_equals_the_rbo_package(seed):
    rbo = pytest.importorskip("rbo")
    _, topics = random_corpus(seed)
    lengths = np.random.default_rng(seed).integers(1, 7, 3 * len(topics))
    for own in topics, [topic[:length] for topic, length in zip(topics * 3, lengths, strict=True)]:
        expected = 1 - np.mean([rbo.RankingSimilarity(*pair).rbo_ext(p=0.9) for pair in combinations(own, 2)])
        assert metrics.inverted_rbo(own) == pytest.approx(expected)


def test_a_wordless_topic_keeps_its_place_in_a_table_and_in_a_series(command, tmp_path):
    topics, texts = [["red", "fox"], [], ["blue", "whale"]], ["red fox", "blue whale", "blue"]
    expected = evaluate(topics, texts)
    pd.DataFrame({"topic": range(3), "words": map(" ".join, topics)}).to_csv(tmp_path / "topics.csv", index=False)
    (tmp_path / "texts.txt").write_text("\n".join(texts))
    assert json.loads(command("evaluate", tmp_path / "topics.csv", f"--reference={tmp_path}/texts.txt").out) == expected
    assert evaluate(pd.read_csv(tmp_path / "topics.csv")["words"].str.split().set_axis([7, 1, 3]), texts) == expected


def test_uniqueness_purity_and_nmi_on_known_cases():
    assert metrics.topic_uniqueness([["a", "b"], ["b", "c"]]) == 0.75
    # The worked example in Manning, Raghavan and Schütze's Introduction to Information Retrieval.
    labels, topics = list("xxxxxoxoooodxxddd"), [0] * 6 + [1] * 6 + [2] * 5
    assert metrics.purity(labels, topics) == pytest.approx(12 / 17)
    assert metrics.nmi(labels, topics) == pytest.approx(0.36, abs=0.005)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("v.bin", {"binary": True}),
        ("v.bin.gz", {"binary": True}),
        ("v.vec", {}),
        ("glove.txt", {"write_header": False}),
    ],
)
def test_embedding_coherence_equals_gensim_s_similarities(tmp_path, name, options):
    vectors = KeyedVectors(20)
    vectors.add_vectors(["a", "b", "é", "d"], np.random.default_rng(0).normal(size=(4, 20)))
    vectors.save_word2vec_format(str(tmp_path / name), **options)
    expected = np.mean([vectors.similarity(*pair) for pair in combinations("aéd", 2)])
    assert evaluate([["a", "é", "none", "d"]], [], vectors=tmp_path / name)["we"] == pytest.approx(expected, abs=1e-6)
