"""One seed's training.

    L = -ELBO + lambda_a * warm_up * L_AUX(beta)    (Eq. 6)

L_AUX is Eq. 5 if you pass `npmi`, your own function if you pass `auxiliary`, and their sum if you pass both.

`step` makes one update, `epoch` scans it over a corpus, and `fit` scans that. The caller puts `jit` and `vmap`
round them. `auxiliary` and `optimizer` are functions, so bind them first or mark them static.
"""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import optax
from jax.typing import ArrayLike
from jaxtyping import Array, Float, Int, PRNGKeyArray

from jaxtopics.ntm.coherence import auxiliary_loss, diversity_weight
from jaxtopics.ntm.config import PAPER, Config, Hyper
from jaxtopics.ntm.encoder import Encoder, Statistics, statistics
from jaxtopics.ntm.objective import elbo
from jaxtopics.ntm.prior import laplace_prior
from jaxtopics.ntm.support.batches import Batch, Data
from jaxtopics.ntm.support.npmi import Npmi

Auxiliary = Callable[[Float[Array, "topics words"]], Float[Array, ""]]


class State(NamedTuple):
    """A model in training.

    Attributes:
        params: The weights of the "encoder", "beta" as [topics, words], and the learned "prior".
        opt_state: The optimiser's.
        epoch: How many calls of `epoch` led here. `step` neither reads nor changes it.
    """

    params: dict
    opt_state: optax.OptState
    epoch: Int[Array, ""]


class Fitted(NamedTuple):
    """A trained model.

    Attributes:
        params: As in `State`.
        statistics: [2, 2 * topics]. Batch norm's over the corpus, for `infer`.
        losses: [epochs]. Eq. 6 for each document.
    """

    params: dict
    statistics: Statistics
    losses: Float[Array, " epochs"]


def warm_up(epoch: ArrayLike, warmup_epochs: ArrayLike) -> Float[Array, ""]:
    """The share of lambda_a in force.

    Args:
        epoch: Counted from 0. It may be a fraction.
        warmup_epochs: How long the rise takes. 0 is no warm-up.

    Returns:
        A scalar that rises linearly from 0 to 1, and stays there.
    """
    return jnp.where(jnp.less(epoch, warmup_epochs), epoch / jnp.maximum(warmup_epochs, 1), 1.0)


def _chosen(optimizer: optax.GradientTransformation | None, hyper: Hyper) -> optax.GradientTransformationExtraArgs:
    """The caller's optimiser, or else the paper's Adam."""
    if optimizer is None:  # eps_root is too small to change a step, and keeps gradients through training finite
        optimizer = optax.adam(hyper.learning_rate, hyper.beta1, hyper.beta2, eps_root=1e-32)
    return optax.with_extra_args_support(optimizer)


def _w_d(state: State, npmi: Npmi, config: Config, hyper: Hyper) -> Float[Array, "topics words"]:
    return diversity_weight(state.params["beta"], npmi, hyper.lambda_d, config.loss_top_n)


def _with_equation_5(auxiliary: Auxiliary | None, w_d: Float[Array, "topics words"]) -> Auxiliary:
    return lambda beta: auxiliary_loss(beta, w_d) + (0 if auxiliary is None else auxiliary(beta))


def init(
    key: PRNGKeyArray,
    batch: Batch,
    config: Config,
    hyper: Hyper = PAPER,
    beta: Float[Array, "topics words"] | None = None,
    *,
    optimizer: optax.GradientTransformation | None = None,
) -> State:
    """A new model.

    Args:
        key: Draws the weights.
        batch: Any batch of the corpus. Only its shapes are read.
        config: The model.
        hyper: Gives the prior's alpha.
        beta: [topics, words]. Topics to start from; by default Xavier-uniform.
        optimizer: Any Optax optimiser; by default the paper's Adam. Pass the same one to `step` or `epoch`.

    Returns:
        The state before the first step.
    """
    encoder_key, beta_key = jax.random.split(jax.random.fold_in(key, 0))
    if beta is None:
        beta = jax.nn.initializers.xavier_uniform()(beta_key, (config.num_topics, batch.reconstructed.shape[1]))
    params = {
        "encoder": Encoder(config).init(encoder_key, batch)["params"],
        "beta": beta,
        "prior": laplace_prior(jnp.ones(config.num_topics) * hyper.alpha)._asdict(),
    }
    return State(params, _chosen(optimizer, hyper).init(params), jnp.zeros((), jnp.int32))


def step(
    key: PRNGKeyArray,
    state: State,
    batch: Batch,
    config: Config,
    hyper: Hyper = PAPER,
    auxiliary: Auxiliary | None = None,
    *,
    npmi: Npmi | None = None,
    epoch: ArrayLike | None = None,
    optimizer: optax.GradientTransformation | None = None,
) -> tuple[State, Float[Array, ""]]:
    """One update on Eq. 6.

    Args:
        key: Draws theta and dropout. Pass a new one at each step.
        state: From `init` or an earlier step.
        batch: The documents, with dense or sparse counts.
        config: The model.
        hyper: The weights of the losses, and Adam's settings.
        auxiliary: A loss of your own, from beta as [topics, words] to a scalar.
        npmi: [words, words]. N, to add Eq. 5 with W_D worked out afresh.
        epoch: How far your loop has come, to warm up over `hyper.warmup_epochs`. By default there is no warm-up:
            lambda_a is in full force.
        optimizer: The one that `init` was given.

    Returns:
        The new state, and Eq. 6 for the batch before the update.
    """
    if npmi is not None:
        auxiliary = _with_equation_5(auxiliary, _w_d(state, npmi, config, hyper))
    strength = hyper.lambda_a * (1.0 if epoch is None else warm_up(epoch, hyper.warmup_epochs))

    def objective(params: dict) -> Array:
        loss = -elbo(params, batch, key, config)
        return loss if auxiliary is None else loss + strength * auxiliary(params["beta"])

    loss, grads = jax.value_and_grad(objective)(state.params)
    # Weight decay reads the parameters; line searches and Polyak steps read the rest.
    updates, opt_state = _chosen(optimizer, hyper).update(
        grads, state.opt_state, state.params, value=loss, grad=grads, value_fn=objective
    )
    return State(optax.apply_updates(state.params, updates), opt_state, state.epoch), loss


def epoch(
    key: PRNGKeyArray,
    state: State,
    data: Data,
    config: Config,
    hyper: Hyper = PAPER,
    npmi: Npmi | None = None,
    auxiliary: Auxiliary | None = None,
    anchors: Int[Array, " documents"] | None = None,
    *,
    optimizer: optax.GradientTransformation | None = None,
) -> tuple[State, Float[Array, ""]]:
    """One pass over the corpus, as one `scan`. The warm-up follows `state.epoch`, so it is at 0 in the first.

    Args:
        key: Draws the order and the noise. Pass the same one for every epoch: `state.epoch` is folded into it.
        state: From `init` or an earlier epoch.
        data: The corpus, from `make_data`.
        config: The model.
        hyper: The weights of the losses, the warm-up, and Adam's settings.
        npmi: [words, words]. N, to add Eq. 5. W_D is worked out every `config.refresh_every` steps.
        auxiliary: A loss of your own, from beta as [topics, words] to a scalar.
        anchors: [documents]. A topic for each document's prior to lean to.
        optimizer: The one that `init` was given.

    Returns:
        The state one epoch on, and the mean of Eq. 6 for each document.
    """
    order_key, noise_key = jax.random.split(jax.random.fold_in(key, state.epoch + 1))
    batches = data.shuffle(order_key)

    def train(carry: tuple[State, Array], inputs: tuple[Array, Array, Array]) -> tuple[tuple[State, Array], Array]:
        (state, w_d), (index, documents, key) = carry, inputs
        l_aux = auxiliary
        if npmi is not None:
            is_due = index % config.refresh_every == 0
            w_d = jax.lax.cond(is_due, lambda: _w_d(state, npmi, config, hyper), lambda: w_d)
            l_aux = _with_equation_5(auxiliary, w_d)
        batch = data.batch(documents)._replace(anchors=None if anchors is None else anchors[documents])
        state, loss = step(key, state, batch, config, hyper, l_aux, epoch=state.epoch, optimizer=optimizer)
        return (state, w_d), loss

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
    *,
    optimizer: optax.GradientTransformation | None = None,
) -> Fitted:
    """Train one seed from start to end.

    Args:
        key: The seed. `vmap` over it to train many.
        data: The corpus, from `make_data`.
        config: The model.
        hyper: The weights of the losses, the warm-up, and Adam's settings.
        npmi: [words, words]. N, to add Eq. 5 with W_D.
        auxiliary: A loss of your own, from beta as [topics, words] to a scalar.
        anchors: [documents]. A topic for each document's prior to lean to.
        epochs: Passes over the corpus; static. lambda_a reaches full force only after `hyper.warmup_epochs` of them.
        optimizer: Any Optax optimiser; by default the paper's Adam.

    Returns:
        The parameters, batch norm's statistics, and each epoch's loss.
    """

    def one_epoch(state: State, _: None) -> tuple[State, Array]:
        return epoch(key, state, data, config, hyper, npmi, auxiliary, anchors, optimizer=optimizer)

    state, losses = jax.lax.scan(one_epoch, init(key, data.batch(), config, hyper, optimizer=optimizer), length=epochs)
    return Fitted(state.params, statistics(state.params, data, config), losses)
