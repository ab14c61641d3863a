from dataclasses import replace

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from sklearn.preprocessing import normalize

from jaxtopics import Embedder
from jaxtopics.encoders import Bert, BertConfig, Pretrained
from jaxtopics.encoders.packing import pack
from tests.encoders.make_reference import MODELS, REFERENCE, TEXTS


@pytest.mark.parametrize("name", MODELS)
def test_parity_with_sentence_transformers_in_stages(name):
    reference, pretrained = np.load(REFERENCE), Pretrained(name)
    ids, params = np.array([pretrained.tokenizer.encode(TEXTS[0]).ids]), pretrained.params()
    np.testing.assert_array_equal(ids, reference[f"{name} ids"])
    for depth in 0, 1:
        bert = Bert(replace(pretrained.config, depth=depth))
        states = jax.jit(bert.apply)({"params": params}, ids, np.arange(ids.size)[None], ids[None] >= 0)
        np.testing.assert_allclose(states[0, :4], reference[f"{name} {depth}"], atol=1e-4)
    expected = reference[f"{name} pooled"]
    exact, fast = (Embedder(name, pretrained.window, own, cache=False).embed(TEXTS) for own in ("float32", "bfloat16"))
    np.testing.assert_allclose(exact, expected, atol=1e-4)
    assert np.sum(normalize(fast) * normalize(expected), axis=1).min() > 0.999


@pytest.mark.parametrize("buckets", [0, 32])
def test_cached_keys_and_values_equal_one_masked_pass(buckets):
    bert = Bert(BertConfig(50, 16, 2, 2, 32, 20, 1e-12, relative_buckets=buckets))
    ids, mask = jnp.arange(10)[None], ((np.arange(10) < 6) | (np.arange(10)[:, None] >= 6))[None]
    params = jax.tree.map(lambda x: 10 * x, jax.jit(bert.init)(jax.random.key(0), ids, ids, mask))

    def in_two_calls(bert):
        x = bert.embed(bert.lookup(ids), ids)
        _, cache = bert.encode(x[:, :6], mask[:, :6, :6])
        return bert.encode(x[:, 6:], mask[:, 6:], (cache,))[0]

    whole = jax.jit(bert.apply)(params, ids, ids, mask)
    np.testing.assert_allclose(
        jax.jit(lambda own: bert.apply(own, method=in_two_calls))(params), whole[:, 6:], atol=1e-3
    )


@pytest.mark.parametrize("seed", range(3))
def test_packing_keeps_every_sequence_and_wastes_little(seed):
    random = np.random.default_rng(seed)
    sequences = [random.integers(1, 99, length).tolist() for length in random.geometric(0.02, 400).clip(2, 256)]
    batches, found = list(pack(sequences, 256, 512)), {}
    for batch in batches:
        for row, slot in np.argwhere(batch.owners >= 0):
            inside = batch.slots[row] == slot
            found[batch.owners[row, slot]] = batch.ids[row, inside].tolist()
            assert batch.positions[row, inside].tolist() == list(range(inside.sum()))
    assert found == dict(enumerate(sequences))
    assert len({batch.ids.shape for batch in batches}) <= 2
    assert sum(map(len, sequences)) > 0.92 * sum(batch.ids.size for batch in batches)
