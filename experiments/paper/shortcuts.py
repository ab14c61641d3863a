"""Do training's shortcuts change the scores? ProdLDA with W_D, as built and with each shortcut taken out.

python -m experiments.shortcuts --data_dir=DATA
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from typing import Any
from unittest import mock

import jax
import numpy as np
from absl import flags

from experiments import datasets, launch
from jaxtopics import evaluate, metrics, ntm
from jaxtopics.corpus import count_words, tokenize

SEEDS = flags.DEFINE_integer("num_seeds", 4, "Seeds for each variant.")
TOPICS = flags.DEFINE_integer("num_topics", 50, "K.")
DOCUMENTS = flags.DEFINE_integer("documents", 20_000, "How many of Wiki20K's documents.")
EPOCHS = flags.DEFINE_integer("epochs", 100, "Passes over them.")


def full_noise(key: jax.Array, documents: int, config: ntm.Config) -> ntm.Noise:
    first, second, third = jax.random.split(key, 3)
    shape, kept = (documents, config.num_topics), 1 - config.dropout
    hidden = jax.random.bernoulli(first, kept, (documents, config.hidden_sizes[-1]))
    return ntm.Noise(hidden / kept, jax.random.normal(second, shape), jax.random.bernoulli(third, kept, shape) / kept)


def plain_shuffle(data: ntm.Data, key: jax.Array) -> jax.Array:
    return jax.random.permutation(key, data.strata.ravel()).reshape(data.strata.T.shape)


def _topics(texts: list[str], variant: str) -> list[list[list[str]]]:
    tokens = tokenize(texts, pretokenized=True)
    counts, npmi = count_words(tokens), ntm.npmi_operand(*metrics.count_cooccurrence(tokens).npmi_parts())
    data, config = ntm.make_data(counts), ntm.Config(TOPICS.value)
    patch: Any = nullcontext()
    if variant == "W_D at every step":
        config = ntm.Config(TOPICS.value, refresh_every=1)
    elif variant == "32-bit noise":
        patch = mock.patch("jaxtopics.ntm.objective.draw_noise", full_noise)
    elif variant == "plain shuffle":  # every place in a batch then needs room for the longest document
        longest = np.full(len(data.strata), np.diff(counts.indptr).max())
        data = data._replace(counts=type(data.counts).of(counts, longest, counts.nnz))
        patch = mock.patch.object(ntm.Data, "shuffle", plain_shuffle)
    epochs = 2 if launch.QUICK.value else EPOCHS.value
    inputs = data, config, ntm.Hyper(warmup_epochs=epochs // 2), npmi
    with patch:
        fit = (
            jax.jit(lambda key, inputs: partial(ntm.fit, epochs=epochs)(key, *inputs))
            .lower(jax.random.key(0), inputs)
            .compile()
        )
    with ThreadPoolExecutor(2) as pool:
        betas = pool.map(lambda seed: np.asarray(fit(jax.random.key(seed), inputs).params["beta"]), range(SEEDS.value))
        return [[[tokens.words[i] for i in np.argsort(-row)[:10]] for row in beta] for beta in betas]


def main() -> None:
    texts = datasets.corpus_lines("wiki20k")[: 200 if launch.QUICK.value else DOCUMENTS.value]
    settings = {"documents": len(texts), "num_topics": TOPICS.value, "num_seeds": SEEDS.value, "epochs": EPOCHS.value}
    results = {}
    for variant in "as built", "W_D at every step", "plain shuffle", "32-bit noise":
        topics = launch.cell(settings | {"shortcut": variant}, partial(_topics, texts, variant))
        scores = evaluate(topics, texts, pretokenized=True, measures=["npmi"])
        results[variant] = {name: [seed[name] for seed in scores] for name in ("npmi", "tu")}
    rows = [[variant, *map(launch.mean_and_error, measures.values())] for variant, measures in results.items()]
    launch.publish("shortcuts", ["Variant", "NPMI", "TU"], rows, results)


if __name__ == "__main__":
    launch.run(main)
