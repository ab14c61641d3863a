from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from scipy import sparse

from jaxtopics import metrics, ntm
from jaxtopics.corpus.tokens import count_words, tokenize


@pytest.fixture(scope="module")
def corpus(planted):
    tokens = tokenize(planted.texts)
    return count_words(tokens), ntm.npmi_operand(*metrics.count_cooccurrence(tokens).npmi_parts())


@pytest.mark.parametrize(("documents", "batch_size"), [(101, 100), (7, 64), (64, 64), (90, 8)])
@pytest.mark.parametrize("dense", [False, True])
def test_an_epoch_holds_every_document_whole(documents, batch_size, dense):
    counts = np.random.default_rng(0).poisson(0.3, (documents, 20)) * (np.arange(documents) % 5 > 0)[:, None]
    data = ntm.make_data(counts, batch_size=batch_size, dense=dense)
    batches = np.asarray(data.shuffle(jax.random.key(0)))
    assert set(batches.ravel()) == set(range(documents))
    assert batches.shape[1] <= batch_size and batches.size < documents + len(batches)
    held = jax.jit(jax.vmap(lambda rows: data.batch(rows).counts @ jnp.eye(20)))(batches)
    np.testing.assert_array_equal(held, counts[batches])


def test_one_huge_text_does_not_pad_the_others():
    counts = sparse.vstack([sparse.eye_array(2000, 5000), np.ones((1, 5000))])
    assert len(ntm.make_data(counts, batch_size=100, dense=False).batch().counts.values) < 5100


def test_a_seed_trains_alike_alone_and_under_vmap(corpus, full_precision):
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


@pytest.mark.parametrize("dense", [False, True])
def test_stored_statistics_are_those_of_the_corpus(corpus, dense):
    data, config = ntm.make_data(corpus[0], batch_size=60, dense=dense), ntm.Config(4)
    params = jax.jit(ntm.init)(jax.random.key(0), data.batch(), config).params
    layers = jax.tree.map(np.float64, jax.device_get(params["encoder"]))
    outputs = corpus[0].toarray()
    for name in "hidden_0", "hidden_1", "heads":
        outputs = outputs @ layers[name]["kernel_0"] + layers[name]["bias"]
        outputs = outputs if name == "heads" else np.logaddexp(0, outputs)
    expected = (outputs - outputs.mean(axis=0)) / np.sqrt(outputs.var(axis=0) + 1e-5)
    stored, whole = jax.jit(ntm.statistics)(params, data, config), ntm.Batch(jnp.asarray(corpus[0].toarray()))
    posterior = jax.jit(ntm.encode)(params, whole, config, statistics=stored)
    np.testing.assert_allclose(np.concatenate(posterior, axis=1), expected, atol=1e-3)


def test_training_has_a_gradient_in_its_learning_rate(full_precision):
    data = ntm.make_data(np.eye(8, 10), batch_size=4)  # two words never occur

    def loss(rate):
        return ntm.fit(jax.random.key(0), data, ntm.Config(3, hidden_sizes=(4,)), ntm.Hyper(rate), epochs=2).losses[-1]

    value_and_slope = jax.jit(jax.value_and_grad(loss))
    (low, _), (_, slope), (high, _) = map(value_and_slope, (0.001, 0.002, 0.003))
    assert float(slope) == pytest.approx(float(high - low) / 0.002, rel=0.1)


def test_steps_raise_the_elbo(corpus, full_precision):
    batch, config, key = ntm.Batch(jnp.asarray(corpus[0].toarray())), ntm.Config(4), jax.random.key(0)
    state, step, elbo = jax.jit(ntm.init)(key, batch, config), jax.jit(ntm.step), jax.jit(ntm.elbo)
    before = float(elbo(state.params, batch, key, config))
    assert step(key, state, batch, config)[1] == pytest.approx(-before, rel=1e-5)
    for own in jax.random.split(key, 30):
        state, _ = step(own, state, batch, config)
    assert elbo(state.params, batch, key, config) > before + 100


@pytest.fixture(scope="module")
def start(corpus):
    """A key, a new state, a batch and a config: the first four arguments of `step`."""
    batch, config, key = ntm.Batch(jnp.asarray(corpus[0][::4].toarray())), ntm.Config(4), jax.random.key(0)
    return key, jax.jit(ntm.init)(key, batch, config), batch, config


def squares(beta):
    return jnp.sum(beta**2)


def test_a_loop_of_plain_steps_minimises_the_loss_that_it_is_given(start):
    key, new, batch, config = start

    def after_steps(auxiliary):
        state, step = new, jax.jit(partial(ntm.step, auxiliary=auxiliary))
        for own in jax.random.split(key, 100):
            state, _ = step(own, state, batch, config)
        return squares(state.params["beta"])

    assert after_steps(squares) < after_steps(None) / 10


@pytest.mark.parametrize(("epoch", "share"), [(None, 1), (0, 0), (12.5, 0.25), (80, 1)])
def test_a_step_is_on_equation_6_and_warms_up_only_if_told_the_epoch(start, corpus, epoch, share, full_precision):
    beta, npmi = start[1].params["beta"], corpus[1]
    l_aux = ntm.auxiliary_loss(beta, ntm.diversity_weight(beta, npmi)) + squares(beta) / 1000
    step = jax.jit(ntm.step, static_argnames="auxiliary")
    _, loss = step(*start, auxiliary=lambda beta: squares(beta) / 1000, npmi=npmi, epoch=epoch)
    np.testing.assert_allclose(loss, step(*start)[1] + 40_000 * share * l_aux, rtol=1e-5)


def test_a_loop_of_steps_can_repeat_an_epoch(corpus, full_precision):
    data, config, key = ntm.make_data(corpus[0]), ntm.Config(4, refresh_every=1), jax.random.key(0)
    hyper, npmi, step = ntm.Hyper(warmup_epochs=4), corpus[1], jax.jit(ntm.step)
    state = jax.jit(ntm.init)(key, data.batch(), config)._replace(epoch=jnp.int32(3))
    scanned, _ = jax.jit(ntm.epoch)(key, state, data, config, hyper, npmi)
    order_key, noise_key = jax.random.split(jax.random.fold_in(key, 4))
    for rows, own in zip(data.shuffle(order_key), jax.random.split(noise_key, 4), strict=True):
        state, _ = step(own, state, data.batch(rows), config, hyper, npmi=npmi, epoch=3)
    np.testing.assert_allclose(state.params["beta"], scanned.params["beta"], atol=1e-5)


def test_a_step_of_sgd_is_the_gradient_times_the_rate(start, full_precision):
    key, _, batch, config = start
    sgd = optax.sgd(0.01)
    state = ntm.init(key, batch, config, optimizer=sgd)
    moved, _ = jax.jit(partial(ntm.step, optimizer=sgd))(key, state, batch, config)
    slope = jax.jit(jax.grad(ntm.elbo))(state.params, batch, key, config)["beta"]
    np.testing.assert_allclose(moved.params["beta"], state.params["beta"] + 0.01 * slope, atol=1e-4)


OPTIMIZERS = {
    "reads the parameters": optax.chain(optax.clip_by_global_norm(1), optax.adamw(optax.linear_schedule(0.02, 0, 40))),
    "reads the loss": optax.chain(optax.adam(0.01), optax.contrib.reduce_on_plateau()),
    "calls the loss": optax.chain(optax.sgd(0.001), optax.scale_by_backtracking_linesearch(4)),
    "accumulates": optax.MultiSteps(optax.adam(0.02), 2),
}


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_fit_takes_any_optimiser_in_place_of_adam(corpus, name):
    frozen_adam = ntm.Hyper(learning_rate=0.0)
    fit = jax.jit(partial(ntm.fit, epochs=10, optimizer=OPTIMIZERS[name]))
    losses = fit(jax.random.key(0), ntm.make_data(corpus[0]), ntm.Config(4, hidden_sizes=(8,)), frozen_adam).losses
    assert losses[-1] < 0.9 * losses[0]
