import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize

from jaxtopics import guide, metrics, ntm
from jaxtopics.corpus.tokens import count_words, tokenize
from jaxtopics.training import neighbours
from tests.planted import plant


def brute_force(positions, number):
    return np.argsort(-positions @ positions.T, axis=1)[:, :number]


def test_neighbours_equal_brute_force():
    positions = normalize(plant(documents=700).embeddings)
    assert np.mean(neighbours.find_neighbours(positions, 5) == brute_force(positions, 5)) > 0.999


def test_a_large_corpus_is_searched_in_cells_that_keep_most_neighbours(monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_DOCUMENTS", 300)
    monkeypatch.setattr(neighbours, "CELL_DOCUMENTS", 300)
    positions = normalize(plant(40, 3000).embeddings)
    assert np.mean(neighbours.find_neighbours(positions, 5) == brute_force(positions, 5)) > 0.9
    copies = list(neighbours._cells(np.ones((2000, 4), np.float32), np.arange(2000), 300))
    assert max(map(len, copies)) <= 300 and sum(map(len, copies)) == 2000


def test_targets_are_the_mix_of_own_and_neighbours_words_to_within_one_part(planted):
    counts = count_words(tokenize(planted.texts))
    near, shares = brute_force(normalize(planted.embeddings), 6), normalize(counts.toarray(), "l1")
    expected = neighbours.OWN_SHARE * shares + (1 - neighbours.OWN_SHARE) * shares[near].mean(axis=1)
    targets = guide.neighbour_targets(counts, near).toarray() / neighbours.TARGET_LENGTH
    np.testing.assert_allclose(targets, expected, atol=1.001 / neighbours.TARGET_WORDS)
    np.testing.assert_allclose(targets.mean(axis=0), expected.mean(axis=0), atol=1.5e-3)


@pytest.mark.parametrize(("topics", "documents"), [(3, 300), (8, 600), (60, 3000)])
def test_auto_comes_near_a_planted_number(topics, documents):
    planted = plant(topics, documents, width=32)
    tokens, positions = tokenize(planted.texts), guide.Neighbourhood.of(planted.embeddings).positions
    chosen, _ = guide.choose_number(positions, count_words(tokens), metrics.count_cooccurrence(tokens), documents, 0)
    assert chosen == pytest.approx(topics, rel=0.2)


def test_salience_favours_a_topic_s_own_words():
    scores = guide.salience(sparse.csr_array([[1, 1, 0], [1, 1, 0], [1, 0, 1], [1, 0, 1]]), np.array([0, 0, 1, 1]), 2)
    assert scores.argmax(axis=1).tolist() == [1, 2]


def test_refinement_drops_an_intruder(planted):
    tokens = tokenize(planted.texts)
    scores = np.array(
        [[0.0 if word.startswith(own) else -9.0 for word in tokens.words] for own in ("t0", "t1")], np.float32
    )
    scores += np.random.default_rng(0).normal(0, 0.1, scores.shape)
    scores[0, tokens.index["t2w0"]] = 0.5
    npmi = ntm.npmi_operand(*metrics.count_cooccurrence(tokens).npmi_parts())
    refined = np.asarray(guide.refine_words(scores, npmi, 0.55, 10.0))
    top = np.argsort(-refined[0])[:10]
    assert {tokens.words[word][:2] for word in top} == {"t0"}
    assert np.all(np.diff(scores[0, top]) <= 0)
