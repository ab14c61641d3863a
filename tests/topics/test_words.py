import numpy as np
from scipy import sparse

from jaxtopics import metrics, ntm
from jaxtopics.corpus.salience import salience
from jaxtopics.corpus.tokens import tokenize
from jaxtopics.topics.words import refine_words


def test_salience_favours_a_topic_s_own_words():
    scores = salience(sparse.csr_array([[1, 1, 0], [1, 1, 0], [1, 0, 1], [1, 0, 1]]), np.array([0, 0, 1, 1]), 2)
    assert scores.argmax(axis=1).tolist() == [1, 2]


def test_refinement_drops_an_intruder(planted):
    tokens = tokenize(planted.texts)
    scores = np.array(
        [[0.0 if word.startswith(own) else -9.0 for word in tokens.words] for own in ("t0", "t1")], np.float32
    )
    scores += np.random.default_rng(0).normal(0, 0.1, scores.shape)
    scores[0, tokens.index["t2w0"]] = 0.5
    npmi = ntm.npmi_operand(*metrics.count_cooccurrence(tokens).npmi_parts())
    refined = np.asarray(refine_words(scores, npmi, 0.55, 10.0))
    top = np.argsort(-refined[0])[:10]
    assert {tokens.words[word][:2] for word in top} == {"t0"}
    assert np.all(np.diff(scores[0, top]) <= 0)
