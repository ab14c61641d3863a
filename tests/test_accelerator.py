"""What an accelerator needs of our programs, checked on any device by running its paths and by reading the programs."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.extend.core import jaxprs_in_params
from scipy import sparse

from jaxtopics import TopicModel, devices, metrics, ntm
from jaxtopics.corpus import count_words, tokenize
from jaxtopics.encoders import Bert, BertConfig, embedder
from jaxtopics.encoders.packing import pack
from jaxtopics.ntm.support.layout import choose_layout
from jaxtopics.training import inference, neighbours

MODELS = ["prodlda", "combined", "zeroshot"]


@pytest.fixture
def accelerator(monkeypatch):
    monkeypatch.setattr(devices, "on_cpu", lambda: False)


def operations(function, *arguments):
    def walk(jaxpr):
        for equation in jaxpr.eqns:
            yield equation
            for inner in jaxprs_in_params(equation.params):
                yield from walk(inner)

    compiled = function if hasattr(function, "trace") else jax.jit(function)
    return list(walk(compiled.trace(*arguments).jaxpr))


def colliding_scatters(program):
    """Those that a GPU can repeat exactly only by running them slowly."""
    return [op for op in program if op.primitive.name.startswith("scatter") and not op.params["unique_indices"]]


def assert_full_precision(program):
    precisions = {op.params["precision"] for op in program if op.primitive.name == "dot_general"}
    assert precisions == {(jax.lax.Precision.HIGHEST,) * 2}


def problem(planted, dense=None, with_targets=False):
    tokens = tokenize(planted.texts)
    counts = count_words(tokens)
    targets = 0.3 * counts[::-1] if with_targets else None
    npmi = ntm.npmi_operand(*metrics.count_cooccurrence(tokens).npmi_parts(), dense=dense)
    return ntm.make_data(counts, planted.embeddings, targets=targets, dense=dense), npmi


def test_an_accelerator_holds_dense_what_a_cpu_holds_sparse(either_device):
    on_accelerator = either_device == "accelerator"
    assert choose_layout(2000) == (on_accelerator, True)
    assert choose_layout(10_000) == (on_accelerator, on_accelerator)
    assert choose_layout(200_000) == (False, False)


@pytest.mark.parametrize(("model", "with_targets"), [*((model, False) for model in MODELS), ("prodlda", True)])
def test_both_layouts_give_the_same_loss_and_gradients(planted, model, with_targets):
    config, key = ntm.Config(4, model), jax.random.key(0)

    @jax.jit
    def loss_and_gradients(data, npmi):
        batch = jax.tree.map(
            lambda x: x.astype(float) if x.dtype == np.float32 else x, data.batch(data.shuffle(key)[1])
        )

        def loss(params):
            weight = ntm.diversity_weight(params["beta"], npmi)
            return 100 * ntm.auxiliary_loss(params["beta"], weight) - ntm.elbo(params, batch, key, config)

        return jax.value_and_grad(loss)(ntm.init(key, batch, config).params)

    problems = [problem(planted, dense, with_targets) for dense in (True, False)]
    assert [isinstance(data.batch().reconstructed, ntm.SparseCounts) for data, _ in problems] == [False, True]
    with jax.enable_x64():
        dense, scattered = (jax.tree.leaves(loss_and_gradients(*own)) for own in problems)
    for ours, theirs in zip(dense, scattered, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-7, atol=1e-6)


@pytest.mark.parametrize("dense", [False, True])
def test_a_word_that_is_stored_twice_counts_twice(dense):
    counts = sparse.csr_array(([1.0, 2, 1, 4], [2, 0, 2, 1], [0, 3, 4]), (2, 3))
    batch = ntm.make_data(counts, dense=dense).batch()
    np.testing.assert_array_equal(batch.counts @ jnp.eye(3), [[0, 4, 0], [2, 0, 2]])
    assert counts.nnz == 4


@pytest.mark.parametrize("model", MODELS)
def test_many_seeds_train_on_an_accelerator_with_no_colliding_scatter(planted, either_device, model):
    data, npmi = problem(planted, with_targets=True)
    fit = partial(ntm.fit, data=data, config=ntm.Config(4, model), npmi=npmi, anchors=jnp.asarray(planted.labels))
    program = operations(jax.vmap(fit), jax.random.split(jax.random.key(0), 3))
    assert bool(colliding_scatters(program)) == (either_device == "cpu")


@pytest.mark.parametrize("model", MODELS)
def test_stored_statistics_and_inference_ask_for_full_precision(planted, accelerator, model):
    (data, _), config = problem(planted, dense=False), ntm.Config(4, model)
    params = jax.eval_shape(ntm.init, jax.random.key(0), data.batch(), config).params
    assert_full_precision(operations(ntm.statistics, params, problem(planted)[0], config))
    networks = jax.tree.map(lambda x: jnp.zeros((2, *x.shape)), (params, jnp.zeros((2, 8))))
    program = operations(inference._infer_seeds, networks, data.batch(), config)
    assert_full_precision(program)
    assert not colliding_scatters(program)


def test_neighbours_are_searched_in_full_precision():
    assert_full_precision(operations(neighbours._search, jnp.ones((2048, 4)), 9, 0, 3))


@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_embeddings_are_summed_with_no_colliding_scatter(pooling):
    bert, batch = Bert(BertConfig(50, 16, 1, 2, 32, 64, 1e-12)), next(pack([[1, 2], [3]], 64, 64, jax.device_count()))
    params = jax.eval_shape(bert.init, jax.random.key(0), batch.ids, batch.positions, batch.ids[:, None] >= 0)["params"]
    program = operations(embedder._pooled_encoder(bert, pooling), params, batch)
    assert_full_precision(program)
    assert not colliding_scatters(program)


def test_a_fit_repeats_exactly_and_its_weights_depend_on_no_layout_or_batch(planted, accelerator, monkeypatch):
    inference._program().clear_cache()  # of what other tests compiled for a CPU's layout
    model = TopicModel(4, preset="paper", model="prodlda", num_seeds=2, epochs=40, learning_rate=0.01)
    weights = model.fit_transform(planted.texts)
    assert metrics.nmi(planted.labels, weights.argmax(axis=1)) > 0.9
    np.testing.assert_array_equal(model.fit_transform(planted.texts), weights)
    np.testing.assert_array_equal(model.transform(planted.texts[7:9]), weights[7:9])
    monkeypatch.setattr(devices, "on_cpu", lambda: True)
    monkeypatch.setattr(inference, "_program", lambda: jax.jit(lambda *given: inference._infer_seeds(*given)))
    np.testing.assert_allclose(model.transform(planted.texts), weights, atol=1e-5)
