"""One seed's training: `init`, `step`, `epoch` and `fit`. The caller puts `jit` and `vmap` round them."""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Float, Int, PRNGKeyArray

from jaxtopics.ntm.coherence import Npmi, auxiliary_loss, diversity_weight, warm_up
from jaxtopics.ntm.config import Config, Hyper
from jaxtopics.ntm.data import Batch, Data
from jaxtopics.ntm.encoder import Encoder, Statistics, statistics
from jaxtopics.ntm.objective import elbo
from jaxtopics.ntm.prior import laplace_prior

Auxiliary = Callable[[Float[Array, "topics words"]], Float[Array, ""]]
PAPER = Hyper()


class State(NamedTuple):
    params: dict  # "encoder", "beta" and "prior"
    optimizer: optax.OptState
    epoch: Int[Array, ""]


class Fitted(NamedTuple):
    params: dict
    statistics: Statistics
    losses: Float[Array, " epochs"]  # for each document


def _adam(hyper: Hyper) -> optax.GradientTransformation:
    """`eps_root` is too small to change a step, and keeps gradients through training finite."""
    return optax.adam(hyper.learning_rate, hyper.beta1, hyper.beta2, eps_root=1e-32)


def init(
    key: PRNGKeyArray,
    batch: Batch,
    config: Config,
    hyper: Hyper = PAPER,
    beta: Float[Array, "topics words"] | None = None,
) -> State:
    """A new model for batches shaped like `batch`. Topics start from `beta`, or else Xavier-uniform."""
    encoder_key, beta_key = jax.random.split(jax.random.fold_in(key, 0))
    if beta is None:
        beta = jax.nn.initializers.xavier_uniform()(beta_key, (config.num_topics, batch.reconstructed.shape[1]))
    params = {
        "encoder": Encoder(config).init(encoder_key, batch)["params"],
        "beta": beta,
        "prior": laplace_prior(jnp.ones(config.num_topics) * hyper.alpha)._asdict(),
    }
    return State(params, _adam(hyper).init(params), jnp.zeros((), jnp.int32))


def step(
    key: PRNGKeyArray,
    state: State,
    batch: Batch,
    config: Config,
    hyper: Hyper = PAPER,
    auxiliary: Auxiliary | None = None,
) -> tuple[State, Float[Array, ""]]:
    """One Adam step on Eq. 6: -ELBO + lambda_a * warm-up * auxiliary(beta). Returns the state and that loss."""

    def objective(params: dict) -> Array:
        loss = -elbo(params, batch, key, config)
        if auxiliary is None:
            return loss
        return loss + hyper.lambda_a * warm_up(state.epoch, hyper.warmup_epochs) * auxiliary(params["beta"])

    loss, grads = jax.value_and_grad(objective)(state.params)
    updates, optimizer = _adam(hyper).update(grads, state.optimizer)
    return State(optax.apply_updates(state.params, updates), optimizer, state.epoch), loss


def epoch(
    key: PRNGKeyArray,
    state: State,
    data: Data,
    config: Config,
    hyper: Hyper = PAPER,
    npmi: Npmi | None = None,
    auxiliary: Auxiliary | None = None,
    anchors: Int[Array, " documents"] | None = None,
) -> tuple[State, Float[Array, ""]]:
    """One pass over the corpus as one `scan`. Returns the state and the mean loss for each document.

    Pass the same `key` for every epoch: the epoch's number is folded into it. With `npmi` the auxiliary loss
    is W_D's; `auxiliary` is one of your own, in its place or on top of it.
    """
    order_key, noise_key = jax.random.split(jax.random.fold_in(key, state.epoch + 1))
    batches = data.shuffle(order_key)

    def train(carry: tuple[State, Array], inputs: tuple[Array, Array, Array]) -> tuple[tuple[State, Array], Array]:
        (state, weight), (index, documents, key) = carry, inputs
        if npmi is not None:
            weight = jax.lax.cond(
                index % config.refresh_every == 0,
                lambda: diversity_weight(state.params["beta"], npmi, hyper.lambda_d, config.loss_top_n),
                lambda: weight,
            )

        def both(beta: Array) -> Array:
            return auxiliary_loss(beta, weight) + (auxiliary(beta) if auxiliary else 0)

        batch = data.batch(documents)._replace(anchors=None if anchors is None else anchors[documents])
        state, loss = step(key, state, batch, config, hyper, auxiliary if npmi is None else both)
        return (state, weight), loss

    inputs = jnp.arange(len(batches)), batches, jax.random.split(noise_key, len(batches))
    (state, _), losses = jax.lax.scan(train, (state, jnp.zeros_like(state.params["beta"])), inputs)
    return state._replace(epoch=state.epoch + 1), losses.sum() / batches.size


def fit(
    key: PRNGKeyArray,
    data: Data,
    config: Config,
    hyper: Hyper = PAPER,
    npmi: Npmi | None = None,
    auxiliary: Auxiliary | None = None,
    anchors: Int[Array, " documents"] | None = None,
    epochs: int = 100,
) -> Fitted:
    """Train one seed from start to end. `epochs` and `auxiliary` are static."""
    state, losses = jax.lax.scan(
        lambda state, _: epoch(key, state, data, config, hyper, npmi, auxiliary, anchors),
        init(key, data.batch(), config, hyper),
        length=epochs,
    )
    return Fitted(state.params, statistics(state.params, data, config), losses)
