"""No result depends on how many cores share the work."""

import numpy as np
import pytest

from jaxtopics import TopicModel, cores, evaluate, fitting, metrics
from jaxtopics.corpus import tokenize, tokens
from jaxtopics.corpus.vocabulary import Vocabulary
from jaxtopics.topics import consensus
from jaxtopics.training import inference
from tests.planted import sentences


def test_processes_tokenise_as_one_does(monkeypatch):
    texts = ["", *sentences()[0], "Größe 机器学习, 12", ["Already", "split"], "..."]
    alone = tokenize(texts)
    monkeypatch.setattr(tokens, "CHARACTERS_PER_PROCESS", 100)
    monkeypatch.setattr(cores, "count", lambda: 3)
    shared = tokenize(texts)
    for name in "words", "ids", "pointers", "joins":
        np.testing.assert_array_equal(getattr(shared, name), getattr(alone, name))


@pytest.mark.parametrize("documents", [1, 240])
def test_threads_count_as_one_does(planted, monkeypatch, documents):
    texts = planted.texts[:documents]

    def counted(threads):
        monkeypatch.setattr(cores, "count", lambda: threads)
        scores = evaluate([text.split() for text in planted.texts[::50]], texts)
        return metrics.count_cooccurrence(tokenize(texts)).counts.toarray().tolist(), scores

    assert counted(1) == counted(16)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_one_pass_describes_each_seed_as_its_own_transform_does(planted, monkeypatch, preset):
    monkeypatch.setattr(consensus, "MATCHING_DOCUMENTS", 100)
    monkeypatch.setattr(inference, "ROWS", 64)
    rows, weigh = [], inference.Inference._weights
    model = TopicModel(4, preset=preset, num_seeds=3, epochs=6)
    with monkeypatch.context() as patch:
        patch.setattr("jaxtopics.ahead.compile_inference", lambda *_: None)
        patch.setattr(inference.Inference, "_weights", lambda self, own: rows.extend(own) or weigh(self, own))
        weights = model.fit_transform(planted.texts, embeddings=planted.embeddings)
    assert sorted(rows) == list(range(240))
    np.testing.assert_array_equal(model.transform(planted.texts, embeddings=planted.embeddings), weights)
    for seed in model.seeds_:
        labels = seed.transform(planted.texts, embeddings=planted.embeddings).argmax(axis=1)
        np.testing.assert_array_equal(seed.topics_frame()["share"], np.bincount(labels, minlength=4) / 240)


def test_describing_compiles_nothing_since_that_was_done_during_training(planted, monkeypatch, compiled):
    describe = fitting.describe
    monkeypatch.setattr(fitting, "describe", lambda *given: compiled.clear() or describe(*given))
    TopicModel(7, num_seeds=2, epochs=2).fit(planted.texts, embeddings=planted.embeddings)
    assert not compiled


@pytest.mark.parametrize("seed", range(5))
def test_top_words_equal_those_of_a_whole_sort(seed):
    random = np.random.default_rng(seed)
    words, stems = list(map(str, range(200))), list(map(str, random.integers(120, size=200)))
    scores = random.integers(30, size=(6, 200)).astype(np.float32)
    expected = [{} for _ in scores]
    for shown, own in zip(expected, scores, strict=True):
        for word in np.argsort(-own, kind="stable"):
            shown.setdefault(stems[word], words[word])
    for n in 0, 3, 10, 500:
        assert Vocabulary(words, [], stems, []).top_words(scores, n) == [[*own.values()][:n] for own in expected]
