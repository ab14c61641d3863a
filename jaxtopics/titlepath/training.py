"""Train a span model on (title, text) pairs. It never sees a keyphrase."""

import hashlib
import json
import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float

from jaxtopics.encoders import Pretrained
from jaxtopics.encoders.products import product_dtype
from jaxtopics.errors import require
from jaxtopics.io import storage
from jaxtopics.progress import progress_bar
from jaxtopics.settings import LabelerTraining
from jaxtopics.streams import chunks
from jaxtopics.titlepath.checkpoint import save_checkpoint
from jaxtopics.titlepath.examples import Example, make_example
from jaxtopics.titlepath.network import IMPOSSIBLE, SpanModel
from jaxtopics.titlepath.tags import nltk_tagger
from jaxtopics.titlepath.windows import WindowCutter

logger = logging.getLogger(__name__)

MAX_HELD_OUT = 400  # pairs: all are tagged, and scored again at every notice
TAGGED_TEXTS = 25_000  # enough to teach the tag head; NLTK is too slow to tag more for nothing
WARM_UP = 0.04  # of the run, over which the rate climbs to its peak; it then falls in a line to zero
REPORT_PAIRS = 4000  # between notices of the held-out loss, each of which costs a pass over those pairs
OPTIMIZER = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam(b2=0.98))


class State(NamedTuple):
    """What a step of training changes, and what a stopped run resumes from."""

    params: dict  # all but the word vectors, which stay as pretrained
    optimizer: optax.OptState


def losses(model: SpanModel, params: dict, batch: Example) -> tuple[Float[Array, ""], Float[Array, ""]]:
    """Measure both heads on a batch.

    Args:
        model: The network.
        params: All of its parameters, the word vectors included.
        batch: Examples, stacked.

    Returns:
        The mean cross-entropy of a title's span, which is right at any of its places; and that of a tag, which is 0 if
        the batch has none.
    """
    first = batch.starts.argmax(-1)
    scores, tag_logits = model.apply({"params": params}, batch.window, first, first + batch.extras)
    right_length = jnp.take_along_axis(scores, batch.extras[..., None, None], -1)[..., 0]
    right_spans = jnp.where(batch.starts, right_length, IMPOSSIBLE)
    span_losses = jax.nn.logsumexp(scores, (-2, -1)) - jax.nn.logsumexp(right_spans, -1)
    tag_losses = optax.softmax_cross_entropy_with_integer_labels(tag_logits, batch.tags.clip(0))
    steps, tagged = batch.starts.any(-1), batch.tags >= 0
    return span_losses.mean(where=steps), tag_losses.sum(where=tagged) / tagged.sum().clip(1)


def _with_words(params: dict, words: dict) -> dict:
    return params | {"bert": params["bert"] | {"words": words}}


@partial(jax.jit, static_argnums=0, donate_argnums=1)
def _step(model: SpanModel, state: State, words: dict, batch: Example, rate: Array) -> tuple[State, Array]:
    def objective(params: dict) -> tuple[Array, Array]:
        title, tags = losses(model, _with_words(params, words), batch)
        return title + 2 * tags, title

    grads, title_loss = jax.grad(objective, has_aux=True)(state.params)
    updates, optimizer = OPTIMIZER.update(grads, state.optimizer)
    # The heads start from nothing, so they learn faster than the pretrained layers.
    rates = {name: rate if name == "bert" else 4 * rate for name in updates}
    updates = {name: optax.tree.scale(-rates[name], update) for name, update in updates.items()}
    return State(optax.apply_updates(state.params, updates), optimizer), title_loss


def _batches(examples: Iterable[tuple[int, Example | None]], size: int) -> Iterator[tuple[int, Example]]:
    """Whole batches of the usable examples, each with the position that follows its last."""
    for chunk in chunks(((at, example) for at, example in examples if example is not None), size):
        rows = [chunk[row % len(chunk)][1] for row in range(size)]
        yield chunk[-1][0] + 1, jax.tree.map(lambda *arrays: np.stack(arrays), *rows)


def train_labeler(pairs: Sequence[tuple[str, str]], out: str | Path, settings: LabelerTraining | None = None) -> dict:
    """Train a span model and save it.

    The same call resumes a run that was stopped, and ends with the same model.

    Args:
        pairs: (title, text), 20 or more distinct ones. A pair is skipped unless half of its title's words are in its
            text's first window.
        out: The folder to save in, for `Labeler.load`.
        settings: How to train. By default, `LabelerTraining()`.

    Returns:
        `held_out_title_loss`, `held_out_tag_loss`, the settings, and as `pairs` the number not held out.
    """
    settings, out = settings or LabelerTraining(), Path(out)
    pairs = list(dict.fromkeys(pairs))  # a repeated pair could be both trained on and held out
    require(len(pairs) >= 20, f"Training needs 20 or more distinct pairs; there are {len(pairs)}.")
    storage.check_target(out, "labeler")
    nltk_tagger()
    pretrained = Pretrained(settings.encoder)
    require(not pretrained.config.relative_buckets, "The span model needs a BERT encoder, not an MPNet one.")
    config = replace(pretrained.config, depth=min(settings.layers, pretrained.config.depth))
    model, cutter = SpanModel(config, product_dtype()), WindowCutter(pretrained.tokenizer)

    random = np.random.default_rng(settings.seed)
    held, kept = np.split(random.permutation(len(pairs)), [min(MAX_HELD_OUT, len(pairs) // 5)])
    order = np.concatenate([random.permutation(kept) for _ in range(math.ceil(settings.epochs))])
    order = order[: math.ceil(settings.epochs * len(kept))]
    held_out = [(0, make_example(cutter, pairs[index], tagged=True)) for index in held]
    held_batches = [batch for _, batch in _batches(held_out, settings.batch_size)]
    require(held_batches, "Too few titles have half their words in their text. Check the two columns.")

    first = held_batches[0]
    params = dict(
        jax.jit(model.init)(jax.random.key(settings.seed), first.window, first.extras, first.extras)["params"]
    )
    bert = {name: value for name, value in pretrained.params().items() if name in params["bert"]}
    words = jax.device_put(bert.pop("words"))
    state, position = State(params | {"bert": bert}, OPTIMIZER.init(params | {"bert": bert})), 0

    identity = hashlib.sha256(json.dumps([asdict(settings), pairs]).encode()).hexdigest()
    snapshots = storage.Snapshots(out / "resume", identity)
    if saved := snapshots.read():
        state, position = jax.tree.unflatten(jax.tree.structure(state), saved[0]), saved[1]["pairs"]

    measure = jax.jit(partial(losses, model))

    def held_out_losses() -> dict[str, float]:
        title, tag = np.mean([measure(_with_words(state.params, words), batch) for batch in held_batches], 0)
        return {"held_out_title_loss": float(title), "held_out_tag_loss": float(tag)}

    tag_every = math.ceil(len(order) / TAGGED_TEXTS)
    examples = (
        (at, make_example(cutter, pairs[order[at]], tagged=at % tag_every == 0)) for at in range(position, len(order))
    )
    with progress_bar("Training", len(order)) as advance:
        advance(position)
        loss = jnp.zeros(())
        for reached, batch in _batches(examples, settings.batch_size):
            done = (position + reached) / 2 / len(order)
            rate = np.float32(settings.learning_rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP)))
            advance(reached - position, f"title loss {loss:.2f}")  # the step before's, so as not to wait
            state, loss = _step(model, state, words, batch, rate)
            before, position = position, reached
            if snapshots.due():
                snapshots.write(state, {"pairs": position})
            if position // REPORT_PAIRS > before // REPORT_PAIRS:
                title_loss = held_out_losses()["held_out_title_loss"]
                logger.info("%d of %d pairs: held-out title loss %.3f.", position, len(order), title_loss)

    result = {"pairs": len(kept), **asdict(settings), **held_out_losses()}
    require(math.isfinite(result["held_out_title_loss"]), "Training diverged. Lower --learning_rate.")
    save_checkpoint(out, config, _with_words(state.params, words), pretrained.tokenizer, result)
    storage.discard(snapshots.folder)
    return result
