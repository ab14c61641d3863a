"""What the manual's loss of one's own does to ProdLDA's scores, at several weights.

python -m experiments.own_loss --data_dir=DATA
"""

from functools import partial

import jax
import jax.numpy as jnp
from absl import flags
from jaxtyping import Array, Float

from experiments import datasets, launch
from jaxtopics import TopicModel, ntm
from jaxtopics.corpus import count_words, tokenize

SEEDS = flags.DEFINE_integer("num_seeds", 4, "Seeds for each weight.")
TOPICS = flags.DEFINE_integer("num_topics", 50, "K.")
SHARES = flags.DEFINE_list("shares", "0.01,0.1,1", "The loss's gradient, as shares of the ELBO's.")


def shared_words(beta: Float[Array, "topics words"]) -> Float[Array, ""]:
    """As in docs/pure-functions.md: above 0 while some word is in the top ten of two topics."""
    eleventh = jax.lax.top_k(jax.lax.stop_gradient(beta), 11)[0].min(axis=1, keepdims=True)
    lead = jax.nn.relu(beta - eleventh)
    return jnp.sum(jnp.triu(lead @ lead.T, 1))


def _fit(texts: list[str], lambda_a: float, num_topics: int, num_seeds: int) -> TopicModel:
    epochs = 2 if launch.QUICK.value else 100
    settings: dict = {"preset": "paper", "model": "prodlda", "pretokenized": True, "loss": "none", "epochs": epochs}
    return TopicModel(num_topics, num_seeds=num_seeds, auxiliary=shared_words, lambda_a=lambda_a, **settings).fit(texts)


def _balance(texts: list[str], num_topics: int) -> float:
    """The weight at which the loss pulls on beta as hard as the ELBO does, for a model trained without it."""
    result = _fit(texts, 0, num_topics, 1).result_
    batch = ntm.make_data(count_words(result.featurizer.vocabulary.select(tokenize(texts, pretokenized=True)))).batch()
    params = jax.device_put(result.ensemble.networks[0].params)
    elbo_gradient = jax.grad(ntm.elbo)(params, batch, jax.random.key(0), result.ensemble.config)["beta"]
    return float(jnp.linalg.norm(elbo_gradient) / jnp.linalg.norm(jax.grad(shared_words)(params["beta"])))


def _scores(texts: list[str], lambda_a: float) -> dict[str, list[float]]:
    seeds = _fit(texts, lambda_a, TOPICS.value, SEEDS.value).metrics_["seeds"]
    return {name: [seed[name] for seed in seeds] for name in ("tu", "npmi")}


def main() -> None:
    texts = datasets.corpus_lines("20ng")[: 200 if launch.QUICK.value else None]
    settings = {"own_loss": "shared_words", "num_topics": TOPICS.value}
    balance = launch.cell(settings, partial(_balance, texts, TOPICS.value))
    rows, results = [], []
    for share in [0, *map(float, SHARES.value)]:
        cell = settings | {"lambda_a": share * balance, "num_seeds": SEEDS.value}
        scores = launch.cell(cell, partial(_scores, texts, share * balance))
        rows.append([share, f"{share * balance:.3g}", *map(launch.mean_and_error, scores.values())])
        results.append(cell | scores)
    launch.publish("own_loss", ["Share of the balance", "lambda_a", "TU", "NPMI"], rows, results)


if __name__ == "__main__":
    launch.run(main)
