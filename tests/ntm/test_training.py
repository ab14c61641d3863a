from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import sparse

from jaxtopics import metrics, ntm
from jaxtopics.corpus.tokens import count_words, tokenize


@pytest.fixture(scope="module")
def corpus(planted):
    tokens = tokenize(planted.texts)
    return count_words(tokens), ntm.npmi_operand(*metrics.count_cooccurrence(tokens).npmi_parts())


@pytest.mark.parametrize(("documents", "batch_size"), [(101, 100), (7, 64), (64, 64), (90, 8)])
def test_an_epoch_holds_every_document_whole(documents, batch_size):
    counts = np.random.default_rng(0).poisson(0.3, (documents, 20)) * (np.arange(documents) % 5 > 0)[:, None]
    data = ntm.make_data(counts, batch_size=batch_size)
    batches = np.asarray(data.shuffle(jax.random.key(0)))
    assert set(batches.ravel()) == set(range(documents))
    assert batches.shape[1] <= batch_size and batches.size < documents + len(batches)
    dense = jax.jit(jax.vmap(lambda rows: data.batch(rows).counts @ jnp.eye(20)))(batches)
    np.testing.assert_array_equal(dense, counts[batches])


def test_one_huge_text_does_not_pad_the_others():
    counts = sparse.vstack([sparse.eye_array(2000, 5000), np.ones((1, 5000))])
    assert len(ntm.make_data(counts, batch_size=100).batch().counts.values) < 5100


def test_a_seed_trains_alike_alone_and_under_vmap(corpus):
    counts, npmi = corpus
    fit = partial(
        ntm.fit, data=ntm.make_data(counts), config=ntm.Config(4), hyper=ntm.Hyper(warmup_epochs=0), npmi=npmi, epochs=1
    )
    keys = jax.vmap(jax.random.key)(jnp.arange(3))
    together, alone = jax.jit(jax.vmap(fit))(keys), jax.jit(fit)(keys[1])
    np.testing.assert_allclose(together.params["beta"][1], alone.params["beta"], atol=1e-4)
    np.testing.assert_allclose(together.losses[1], alone.losses, rtol=1e-5)
    assert np.abs(together.params["beta"][0] - alone.params["beta"]).max() > 0.1


def test_a_loss_of_one_s_own_is_minimised_and_lambda_a_can_be_vmapped(corpus):
    data = ntm.make_data(corpus[0])

    def size_of_beta(lambda_a):
        hyper = ntm.Hyper(lambda_a=lambda_a, warmup_epochs=0, learning_rate=0.01, beta1=0.9)
        fitted = ntm.fit(
            jax.random.key(0), data, ntm.Config(4), hyper, auxiliary=lambda beta: jnp.sum(beta**2), epochs=15
        )
        return jnp.abs(fitted.params["beta"]).mean()

    free, held = jax.jit(jax.vmap(size_of_beta))(jnp.array([0.0, 1e5]))
    assert held < free / 5


@pytest.mark.parametrize(
    ("kind", "reads"), [("prodlda", {"counts"}), ("zeroshot", {"embeddings"}), ("combined", {"counts", "embeddings"})]
)
def test_the_models_differ_in_what_they_read(corpus, planted, kind, reads):
    config = ntm.Config(4, kind)
    batch = ntm.Batch(jnp.asarray(corpus[0][:20].toarray()), jnp.asarray(planted.embeddings[:20]))
    params = jax.jit(ntm.init)(jax.random.key(0), batch, config).params
    slopes = jax.jit(jax.grad(lambda batch: ntm.encode(params, batch, config).mean[0, 0]))(batch)
    assert {name for name in ("counts", "embeddings") if np.any(getattr(slopes, name))} == reads


def test_stored_statistics_are_those_of_the_corpus(corpus):
    data, config = ntm.make_data(corpus[0], batch_size=60), ntm.Config(4)
    params = jax.jit(ntm.init)(jax.random.key(0), data.batch(), config).params
    whole = ntm.Batch(jnp.asarray(corpus[0].toarray()))
    stored = jax.jit(ntm.encode)(params, whole, config, statistics=jax.jit(ntm.statistics)(params, data, config))
    np.testing.assert_allclose(stored.mean, jax.jit(ntm.encode)(params, whole, config).mean, atol=1e-3)


def test_training_has_a_gradient_in_its_learning_rate():
    data = ntm.make_data(np.eye(8, 10), batch_size=4)  # two words never occur

    def loss(rate):
        return ntm.fit(jax.random.key(0), data, ntm.Config(3, hidden_sizes=(4,)), ntm.Hyper(rate), epochs=2).losses[-1]

    value_and_slope = jax.jit(jax.value_and_grad(loss))
    (low, _), (_, slope), (high, _) = map(value_and_slope, (0.001, 0.002, 0.003))
    assert float(slope) == pytest.approx(float(high - low) / 0.002, rel=0.1)


def test_steps_raise_the_elbo(corpus):
    batch, config, key = ntm.Batch(jnp.asarray(corpus[0].toarray())), ntm.Config(4), jax.random.key(0)
    state, step, elbo = jax.jit(ntm.init)(key, batch, config), jax.jit(ntm.step), jax.jit(ntm.elbo)
    before = float(elbo(state.params, batch, key, config))
    assert step(key, state, batch, config)[1] == pytest.approx(-before, rel=1e-5)
    for own in jax.random.split(key, 30):
        state, _ = step(own, state, batch, config)
    assert elbo(state.params, batch, key, config) > before + 100
