import logging

import jax
import numpy as np
import pytest
from scipy import sparse

from jaxtopics import InputError, TopicModel, devices, metrics, ntm
from jaxtopics.corpus.tokens import count_words, tokenize
from jaxtopics.io import storage
from jaxtopics.training import parts, runner, train


def fit(planted, resume_dir=None, **settings):
    model = TopicModel(4, **{"preset": "paper", "epochs": 6, "num_seeds": 3} | settings)
    return model.fit(planted.texts, embeddings=planted.embeddings, resume_dir=resume_dir)


def betas(model):
    return np.stack([network.params["beta"] for network in model.result_.ensemble.networks])


def test_an_epoch_compiles_once_whatever_the_seeds_and_weights(planted, monkeypatch, either_device):
    traces, epoch, sizes = [], ntm.epoch, {"hidden_sizes": (len(either_device),)}
    monkeypatch.setattr(ntm, "epoch", lambda *given, **named: traces.append(1) or epoch(*given, **named))
    fit(planted, **sizes)
    fit(planted, **sizes, lambda_a=5, lambda_d=0.9, learning_rate=0.1, seed=7, epochs=2)
    fit(planted, **sizes, loss="coherence", alpha=0.1)
    if either_device == "cpu":  # an accelerator's program holds all the seeds, so their number is part of its shape
        fit(planted, **sizes, num_seeds=5)
    assert len(traces) == 1


def test_the_driver_equals_the_pure_fit(planted, full_precision):
    counts, config = count_words(tokenize(planted.texts)), ntm.Config(4)
    (driven,) = runner.train_seeds([5], parts.Parts(counts), config, ntm.Hyper(), None, 2)
    pure = jax.jit(ntm.fit, static_argnames="epochs")(jax.random.key(5), ntm.make_data(counts), config, epochs=2)
    np.testing.assert_allclose(driven.params["beta"], pure.params["beta"], atol=1e-4)
    np.testing.assert_allclose(driven.losses, pure.losses, rtol=1e-5)


def test_a_seed_is_the_same_alone_among_others_and_in_vmapped_groups(planted, monkeypatch, full_precision, optimized):
    monkeypatch.setattr(runner, "seeds_per_device", lambda *_: 1)
    together = betas(fit(planted, epochs=1))
    np.testing.assert_array_equal(betas(fit(planted, epochs=1, num_seeds=1, seed=2))[0], together[2])
    monkeypatch.setattr(runner, "seeds_per_device", lambda *_: 2)
    np.testing.assert_allclose(betas(fit(planted, epochs=1)), together, atol=1e-4)


@pytest.mark.parametrize(("memory", "size"), [(10**12, 10), (1, 1)])
def test_an_accelerator_takes_as_many_seeds_as_fit(monkeypatch, memory, size):
    monkeypatch.setattr(devices, "on_cpu", lambda: False)
    monkeypatch.setattr(devices, "memory", lambda: memory)
    problem = runner.Problem(ntm.make_data(np.eye(20)), ntm.Config(4), ntm.Hyper(), None)
    assert runner.seeds_per_device(problem, 10) == size


@pytest.mark.parametrize("seed", range(3))
def test_parts_have_one_shape_and_hold_every_document_whole(monkeypatch, seed, either_device):
    monkeypatch.setattr(parts, "part_bytes", lambda: 2000)
    random = np.random.default_rng(seed)
    size = random.integers(60, 200)
    counts, targets = (random.poisson(random.random((size, 1)), (size, 12)) for _ in range(2))
    made = list(
        parts.Parts(sparse.csr_array(counts), np.float32(np.arange(size)[:, None]), 9, sparse.csr_array(targets))
    )
    assert len(made) > 1 and len({str(jax.tree.map(np.shape, part.data)) for part in made}) == 1
    assert set(np.concatenate([part.rows for part in made])) == set(range(size))

    @jax.jit
    def every_batch(data):
        def contents(documents):
            batch = data.batch(documents)
            dense = (own.to_dense() if either_device == "cpu" else own for own in (batch.counts, batch.targets))
            return batch.embeddings[:, 0], *dense

        return jax.vmap(contents)(data.strata.T)

    for rows, data in made:
        own = rows[np.asarray(data.strata).T]
        for held, expected in zip(every_batch(data), (own, counts[own], targets[own]), strict=True):
            np.testing.assert_array_equal(held, expected)


def test_data_that_does_not_fit_streams_in_parts(planted, monkeypatch):
    monkeypatch.setattr(parts, "part_bytes", lambda: 1)
    weights = TopicModel(4, num_seeds=1, epochs=60).fit_transform(planted.texts, embeddings=planted.embeddings)
    assert metrics.nmi(planted.labels, weights.argmax(axis=1)) > 0.95


def test_a_seed_that_diverges_is_named_and_spoils_no_other(planted, monkeypatch, caplog):
    sound, guidance = fit(planted, preset="default"), train._guidance

    def poisoned(*given):
        own = guidance(*given)
        own.betas[1] = np.nan
        return own

    monkeypatch.setattr(train, "_guidance", poisoned)
    model = fit(planted, preset="default")
    assert "Seed 1 diverged" in caplog.text
    assert [seed.seed for seed in model.seeds_] == [0, 2]
    np.testing.assert_array_equal(betas(model), betas(sound)[[0, 2]])


def test_it_is_an_error_if_every_seed_diverges(planted):
    with pytest.raises(InputError, match="diverged for every seed"):
        fit(planted, learning_rate=1e30)


@pytest.mark.parametrize(("stop_after", "room", "group"), [(2, 10**9, 1), (8, 10**9, 1), (5, 1, 1), (3, 10**9, 2)])
def test_a_run_that_stops_resumes_to_the_same_result(planted, tmp_path, monkeypatch, caplog, stop_after, room, group):
    monkeypatch.setattr(parts, "part_bytes", lambda: room)
    monkeypatch.setattr(runner, "seeds_per_device", lambda *_: group)
    caplog.set_level(logging.INFO)
    whole, written, write = fit(planted), [], runner.Snapshots.write

    def write_and_stop(self, *given):
        written.append(1)
        if len(written) == stop_after:
            write(self, *given)
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(storage, "SNAPSHOT_SECONDS", 0)
        patch.setattr(devices, "concurrent_programs", lambda: 2)
        patch.setattr(runner.Snapshots, "write", write_and_stop)
        with pytest.raises(KeyboardInterrupt):
            fit(planted, tmp_path / "resume")
    resumed = fit(planted, tmp_path / "resume")
    assert "Resuming" in caplog.text and not (tmp_path / "resume").exists()
    np.testing.assert_array_equal(betas(resumed), betas(whole))
    assert resumed.metrics_["seeds"] == whole.metrics_["seeds"]
