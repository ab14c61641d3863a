import numpy as np
import pytest
from sklearn.metrics import silhouette_samples
from sklearn.preprocessing import normalize

from jaxtopics.corpus.tokens import count_words, tokenize
from jaxtopics.training import neighbours
from jaxtopics.training.number import choose_number, own_and_next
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
    targets = neighbours.neighbour_targets(counts, near).toarray() / neighbours.TARGET_LENGTH
    np.testing.assert_allclose(targets, expected, atol=1.001 / neighbours.TARGET_WORDS)
    np.testing.assert_allclose(targets.mean(axis=0), expected.mean(axis=0), atol=1.5e-3)


@pytest.mark.parametrize(("topics", "documents"), [(2, 600), (3, 300), (8, 600), (60, 3000)])
def test_auto_comes_near_a_planted_number(topics, documents):
    planted = plant(topics, documents, width=32)
    chosen, _ = choose_number(neighbours.Neighbourhood.of(planted.embeddings), planted.embeddings, documents // 8, 0)
    assert chosen == pytest.approx(topics, rel=0.1)


def test_two_halves_give_way_to_the_themes_within_them():
    planted = plant(12, 900, width=64)
    halves = 2 * np.random.default_rng(1).normal(size=(2, 64)).astype(np.float32)
    embeddings = planted.embeddings + halves[planted.labels % 2]
    embeddings += np.random.default_rng(2).normal(0, 1.5, embeddings.shape).astype(np.float32)
    chosen, _ = choose_number(neighbours.Neighbourhood.of(embeddings), embeddings, 100, 0)
    assert chosen == pytest.approx(12, rel=0.25)


def test_the_silhouette_s_parts_are_scikit_learn_s():
    _, embeddings, labels = plant(documents=90)
    own, other = own_and_next(normalize(embeddings), labels, 4, np.arange(90))
    expected = silhouette_samples(embeddings, labels, metric="cosine")
    np.testing.assert_allclose((own - other) / (1 - np.minimum(own, other)), expected, atol=1e-5)
