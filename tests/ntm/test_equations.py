import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import integrate, special, stats

from experiments.paper import gradient_check
from jaxtopics import metrics, ntm
from jaxtopics.corpus.tokens import tokenize
from jaxtopics.ntm import decoder
from jaxtopics.ntm.support import kernels, noise
from jaxtopics.ntm.support import npmi as npmi_module


def test_prior_of_a_flat_dirichlet_is_the_published_one():
    prior = ntm.laplace_prior(jnp.ones(50))
    np.testing.assert_allclose(prior.mean, 0, atol=1e-7)
    np.testing.assert_allclose(prior.variance, 1 - 1 / 50, rtol=1e-6)


def test_prior_matches_draws_from_a_peaked_dirichlet():
    alpha = np.array([60.0, 150.0, 90.0, 400.0])
    logs = np.log(np.random.default_rng(0).dirichlet(alpha, 200_000))
    logs -= logs.mean(axis=1, keepdims=True)
    prior = ntm.laplace_prior(jnp.asarray(alpha))
    np.testing.assert_allclose(prior.mean, logs.mean(axis=0), atol=0.01)
    np.testing.assert_allclose(prior.variance, logs.var(axis=0), rtol=0.03)


def test_kl_equals_the_integral():
    q, p = stats.norm(0.3, 0.7), stats.norm(-0.5, 1.4)
    expected = integrate.quad(lambda x: q.pdf(x) * (q.logpdf(x) - p.logpdf(x)), -10, 10)[0]
    posterior = ntm.Gaussian(jnp.array([[0.3]]), jnp.log(jnp.array([[0.49]])))
    prior = ntm.Gaussian(jnp.array([-0.5]), jnp.log(jnp.array([1.96])))
    assert ntm.kl_divergence(posterior, prior)[0] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("documents", "block"), [(9, 30), (9, 13), (4100, 20)])
@pytest.mark.parametrize("dense", [False, True])
def test_decoder_and_its_gradients_equal_the_plain_formula(documents, block, dense, monkeypatch):
    monkeypatch.setattr(kernels, "BLOCK", documents * block)
    random = np.random.default_rng(0)
    with jax.enable_x64():
        beta, theta = (jnp.asarray(random.normal(size=(5, 30))), jnp.asarray(random.dirichlet([1] * 5, documents)))
        counts = jnp.asarray(random.poisson(0.3, (documents, 30)), float)

        def plain(beta, theta):
            return jax.nn.log_softmax(jax.nn.standardize(theta @ beta, axis=0, epsilon=1e-5))

        np.testing.assert_allclose(ntm.decode(beta, theta), plain(beta, theta), atol=1e-10)
        places = jnp.nonzero(counts)
        laid_out = counts if dense else ntm.SparseCounts(*places, counts[places], counts.shape)
        ours = jax.jit(jax.value_and_grad(decoder.log_likelihood, (0, 1)))(beta, theta, laid_out)
        theirs = jax.jit(jax.value_and_grad(lambda *both: jnp.sum(counts * plain(*both)), (0, 1)))(beta, theta)
        for own, expected in zip(jax.tree.leaves(ours), jax.tree.leaves(theirs), strict=True):
            np.testing.assert_allclose(own, expected, rtol=1e-8, atol=1e-8)


def test_softplus_and_its_slope_equal_the_library_s():
    x = jnp.array([-100.0, -3, 0, 0.5, 100])
    ours, theirs = (jax.vmap(jax.value_and_grad(f))(x) for f in (kernels.softplus, jax.nn.softplus))
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_noise_has_the_right_laws_and_its_parts_are_independent():
    drawn = noise.draw_noise(jax.random.key(0), 4000, ntm.Config(7, hidden_sizes=(7,)))
    assert stats.kstest(np.ravel(drawn.normal), "norm").pvalue > 0.01
    for mask in drawn.hidden_dropout, drawn.theta_dropout:
        assert np.mean(mask == 0) == pytest.approx(0.2, abs=0.01)
        assert np.mean(mask) == pytest.approx(1, abs=0.01)
    assert np.abs(np.corrcoef(np.concatenate(drawn, axis=1).T) - np.eye(21)).max() < 0.06


def brute_force_weights(beta, npmi, lambda_d, top_n):
    tops = [set(np.argsort(-row)[:top_n]) for row in beta]
    w_c, w_d = np.zeros((2, *beta.shape))
    for k, row in enumerate(beta):
        mixed = special.softmax([x if i in tops[k] else -np.inf for i, x in enumerate(row)]) @ npmi
        w_c[k] = 1 - (mixed - mixed.min()) / (mixed.max() - mixed.min())
        for i in range(len(row)):
            elsewhere = any(i in top for other, top in enumerate(tops) if other != k)
            w_d[k, i] = w_c[k, i] * (lambda_d if elsewhere else 1 - lambda_d)
    return w_c, w_d


@pytest.mark.parametrize("dense", [False, True])
def test_weights_equal_brute_force_from_sparse_and_dense_npmi(planted, monkeypatch, dense):
    monkeypatch.setattr(npmi_module, "TILES_AT_ONCE", 7)
    monkeypatch.setattr(npmi_module, "ROWS_AT_ONCE", 7)
    counted = metrics.count_cooccurrence(tokenize(planted.texts))
    joint = counted.counts.toarray() / counted.windows
    expected = np.log((joint + 1e-12) / np.outer(joint.diagonal(), joint.diagonal())) / -np.log(joint + 1e-12)
    np.fill_diagonal(expected, 1)
    npmi = ntm.npmi_operand(*counted.npmi_parts(), dense=dense)
    assert isinstance(npmi, ntm.SparseNpmi) != dense
    beta = np.random.default_rng(1).normal(size=(6, len(joint))).astype(np.float32)
    w_c, w_d = brute_force_weights(beta, expected, 0.7, 20)
    np.testing.assert_allclose(jax.jit(ntm.coherence_weight)(beta, npmi), w_c, atol=1e-5)
    np.testing.assert_allclose(jax.jit(ntm.diversity_weight)(beta, npmi), w_d, atol=1e-5)
    np.testing.assert_allclose(2 * jax.jit(ntm.diversity_weight)(beta, npmi, 0.5), w_c, atol=1e-5)


def test_warm_up_rises_linearly_and_then_holds():
    np.testing.assert_allclose([ntm.warm_up(epoch, 4) for epoch in range(6)], [0, 0.25, 0.5, 0.75, 1, 1])
    assert ntm.warm_up(0, 0) == 1


@pytest.mark.parametrize("seed", range(2))
def test_equation_7(seed):
    assert max(gradient_check.errors(seed).values()) < gradient_check.TOLERANCE


def test_equation_7_fails_without_stop_gradient():
    errors = gradient_check.errors_without_stop_gradient()
    assert errors["closed form, a weight for each word"] > 0.01
    assert errors["finite differences, W frozen"] > 0.01
