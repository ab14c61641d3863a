import threading

import numpy as np
import pytest

from jaxtopics import InputError
from jaxtopics.features import learning
from jaxtopics.features.encoder import Encoder
from jaxtopics.features.supplied import supplied_embeddings
from jaxtopics.settings import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Settings
from tests.planted import sentences


@pytest.fixture
def encoders_run(monkeypatch):
    """The encoders that have run. Counting words waits for the first, so it would time out if it came before."""
    names, started, build = [], threading.Event(), learning.build_vocabulary

    def embed(texts, encoder, settings):
        names.append(encoder.name)
        started.set()
        return np.full((len(texts), 2), len(names), np.float32), 0

    monkeypatch.setattr("jaxtopics.devices.on_cpu", lambda: False)
    monkeypatch.setattr(learning, "SAMPLE", 10)
    monkeypatch.setattr(learning, "open_encoder", lambda name: Encoder(name, ""))
    monkeypatch.setattr(learning, "embed", embed)
    monkeypatch.setattr(learning, "build_vocabulary", lambda *given: started.wait(20) and build(*given))
    return names


def learn(texts, embeddings=None, **settings):
    return learning.learn_featurizer(texts, embeddings, Settings(**settings), {})


def test_words_are_counted_while_the_encoder_runs(encoders_run):
    documents = learn(["", *sentences()[0]], scale_embeddings=False).documents
    assert encoders_run == [ENGLISH_ENCODER] and (len(documents.embeddings), documents.usable.sum()) == (91, 90)
    with pytest.raises(InputError, match="Lower --num_topics"):
        learn(sentences()[0], num_topics=500)


def test_a_wrong_guess_at_the_language_costs_only_time(encoders_run):
    german = "Wir haben die Suppe mit dem Brot gegessen, und sie war nicht so gut wie das, was es zu Hause gibt"
    texts = [f"{german} {row}" if row % 9 else text for row, text in enumerate(sentences()[0])]
    learned = learn(texts, scale_embeddings=False)
    assert encoders_run == [ENGLISH_ENCODER, MULTILINGUAL_ENCODER]
    assert learned.featurizer.encoder.name == MULTILINGUAL_ENCODER and learned.documents.embeddings.min() == 2


def test_fit_and_transform_make_the_same_documents_with_a_row_for_each_row(planted):
    texts = ["", *planted.texts, " ", *planted.texts[:1] * 30]
    embeddings = np.concatenate([np.full((1, 16), np.nan), planted.embeddings, planted.embeddings[:31]])
    featurizer, fitted, *_ = learn(texts, supplied_embeddings(embeddings, texts, Settings()))
    again = featurizer.embed(featurizer.count(texts), embeddings)
    np.testing.assert_array_equal(again.embeddings, fitted.embeddings)
    np.testing.assert_array_equal(again.counts.toarray(), fitted.counts.toarray())
    assert np.flatnonzero(~fitted.usable).tolist() == np.flatnonzero(~again.usable).tolist() == [0, 241]
    assert np.flatnonzero(fitted.usable & ~fitted.trained).tolist() == list(range(251, 272))
    np.testing.assert_allclose(fitted.embeddings[fitted.usable].mean(axis=0), 0, atol=1e-6)
