import logging

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from sklearn.base import clone

from jaxtopics import InputError, TopicModel
from jaxtopics.io import storage
from jaxtopics.training.own_loss import OwnLoss

SETTINGS = {"preset": "paper", "model": "prodlda", "epochs": 20, "learning_rate": 0.02, "num_seeds": 2}


class Favour:
    """A loss that wants every topic to lead with one word, which can be changed."""

    def __init__(self, word):
        self.word = word

    def __call__(self, beta):
        return -jax.nn.log_softmax(beta)[:, self.word].sum()


def leading(model):
    return {model.vocabulary_.index(words[0]) for seed in model.seeds_ for words in seed.top_words()}


def test_every_seed_is_trained_with_it_and_the_model_saves_without_it(planted, tmp_path, caplog):
    model = clone(TopicModel(4, auxiliary=Favour(70), **SETTINGS)).fit(planted.texts)
    assert leading(model) == {70} and len(model.metrics_["seeds"]) == 2
    assert model.seeds_[1].auxiliary is model.auxiliary
    model.save(tmp_path)
    loaded = TopicModel.load(tmp_path)
    assert (loaded.auxiliary, loaded.metrics_["auxiliary"]) == (None, "Favour")
    np.testing.assert_array_equal(loaded.transform(planted.texts), model.transform(planted.texts))
    assert not caplog.text
    assert leading(loaded.fit(planted.texts)) != {70} and "lacks the last one's loss, Favour" in caplog.text


def test_a_changed_loss_reuses_no_snapshot_and_no_compiled_epoch(planted, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(storage.Snapshots, "due", lambda self: not self.folder.exists())
    model = TopicModel(4, auxiliary=Favour(70), **SETTINGS)
    model.fit_transform(planted.texts, resume_dir=tmp_path / "resume", keep_snapshot=True)
    model.auxiliary.word = 71
    model.fit_transform(planted.texts, resume_dir=tmp_path / "resume", keep_snapshot=True)
    assert leading(model) == {71} and "Resuming" not in caplog.text
    model.set_params(auxiliary=Favour(70)).fit(planted.texts, resume_dir=tmp_path / "resume")
    assert leading(model) == {70} and "Resuming" in caplog.text


def closing_over(value):
    table = np.zeros((50, 2000), np.float32)
    table[17, 900] = value
    return table


def with_slope(slope):
    loss = jax.custom_jvp(lambda beta: beta.sum())
    loss.defjvps(lambda tangent, *_: slope * tangent.sum())
    return loss


@pytest.mark.parametrize(
    "make",
    [
        lambda value: lambda beta: value * beta.sum(),
        lambda value: lambda beta, table=closing_over(value): jnp.sum(beta * table),  # noqa: B008
        lambda value: jax.jit(lambda beta, table=jnp.asarray(closing_over(value)): jnp.sum(beta * table)),  # noqa: B008
        lambda value: lambda beta, key=jax.random.key(value): jax.random.choice(key, beta).sum(),  # noqa: B008
        with_slope,
    ],
    ids=["a number", "a large array", "an array inside jit", "a key", "only the gradient"],
)
def test_a_loss_is_known_by_all_that_it_computes(make):
    first, again, other = (OwnLoss.of(make(value), 50, 2000) for value in (2, 2, 3))
    assert first == again != other


@pytest.mark.parametrize(
    ("auxiliary", "message"),
    [
        ("overlap", "must be a function"),
        (lambda beta: beta.sum(axis=1), "into one float"),
        (lambda beta: None, "into one float"),
        (lambda beta: jnp.sqrt(beta).sum(), "auxiliary and its gradient are finite"),
    ],
)
def test_a_faulty_loss_is_named(planted, auxiliary, message):
    with pytest.raises(InputError, match=message):
        TopicModel(4, auxiliary=auxiliary, **SETTINGS).fit(planted.texts)


def test_the_default_preset_trains_with_it_and_says_that_its_words_are_not_beta_s(planted, caplog):
    model = TopicModel(4, auxiliary=Favour(70), num_seeds=1, epochs=60).fit(
        planted.texts, embeddings=planted.embeddings
    )
    assert set(model.result_.ensemble.networks[0].params["beta"].argmax(axis=1)) == {70}
    assert 'preset="paper"' in caplog.text
