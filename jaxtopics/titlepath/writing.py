"""Write a title for each window, greedily and on the device, keeping what lay near the path."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from jaxtopics.encoders import KeysValues
from jaxtopics.titlepath.decompose import MAX_SPAN
from jaxtopics.titlepath.network import IMPOSSIBLE, MAX_STEPS, Reading, SpanModel, by_span, span_words
from jaxtopics.titlepath.windows import Window

CANDIDATES = 50  # kept at each step, as in the paper's Figure 3


class Trace(NamedTuple):
    """A window's path. Spans are numbered first word x MAX_SPAN + length - 1, and span 0 ends the title."""

    spans: Int[Array, "*rows steps candidates"]  # best first
    scores: Float[Array, "*rows steps candidates"]
    cover: Float[Array, "*rows steps words"]  # the probability that the step's span holds the word
    tags: Int[Array, "*rows words"]


def _read(model: SpanModel, params: dict, window: Window, group: int) -> Reading:
    """Read `group` windows at a time, which keeps their attention in a CPU's cache."""
    groups = jax.tree.map(lambda x: x.reshape(-1, group, *x.shape[1:]), window)
    readings = jax.lax.map(lambda windows: model.apply({"params": params}, windows, method="read"), groups)
    return jax.tree.map(lambda x: x.reshape(-1, *x.shape[2:]), readings)


class _Writing(NamedTuple):
    step: Int[Array, ""]
    going: Bool[Array, " rows"]
    span: Int[Array, " rows"]  # the latest
    written: Bool[Array, "rows words"]  # words that the title holds
    earlier: list[KeysValues]
    trace: Trace


def _cover(scores: Float[Array, "rows spans"]) -> Float[Array, "rows words"]:
    chances = jax.nn.softmax(scores).reshape(len(scores), -1, MAX_SPAN)
    reaching = jnp.matmul(chances, jnp.tri(MAX_SPAN), precision="highest")  # from a word to at least so many words on
    words = chances.shape[1]
    return jnp.stack([jnp.pad(reaching[:, : words - on, on], ((0, 0), (on, 0))) for on in range(MAX_SPAN)]).sum(axis=0)


def _ends(span: Int[Array, " rows"]) -> tuple[Int[Array, "rows 1"], Int[Array, "rows 1"]]:
    first, extra = jnp.divmod(span[:, None], MAX_SPAN)
    return first, first + extra


def write_titles(model: SpanModel, group: int, params: dict, window: Window) -> Trace:
    """Write each window's title, taking the best span at every step, until every row's has ended.

    Args:
        model: The network.
        group: How many windows are read at a time. It must divide the number of rows.
        params: A trained model's.
        window: A batch of windows.

    Returns:
        Each row's path, in MAX_STEPS steps. Those after the one that ends its title mean nothing.
    """
    reading = _read(model, params, window, group)
    rows, words = window.ids.shape

    def write(state: _Writing) -> _Writing:
        step, trace = state.step, state.trace
        scores, step_cache = model.bind({"params": params}).point(
            window, reading, step[None], *_ends(state.span), state.earlier
        )
        earlier = [
            KeysValues(old.keys.at[..., step].set(new.keys[..., 0]), old.values.at[:, :, step].set(new.values[:, :, 0]))
            for old, new in zip(state.earlier, step_cache, strict=True)
        ]
        # At least half of a span's words must be new to the title, and the first step must write something.
        novelty = jnp.where(state.written, -1.0, 1.0) * window.is_word  # 1 if new, -1 if written, 0 for a mark
        adds = by_span(novelty) @ jnp.tri(MAX_SPAN).T >= 0
        scores = jnp.where(adds.at[:, 0, 0].set(step > 0), scores[:, 0], IMPOSSIBLE).reshape(rows, -1)
        best, spans = map(jax.lax.optimization_barrier, jax.lax.top_k(scores, CANDIDATES))  # or XLA sorts them all
        same = window.kinds[:, :, None] == window.kinds[:, None, :]
        written = state.written | jnp.any(same & span_words(*_ends(spans[:, 0]), words), axis=-1)
        trace = trace._replace(
            spans=trace.spans.at[:, step].set(spans),
            scores=trace.scores.at[:, step].set(best),
            cover=trace.cover.at[:, step].set(_cover(scores)),
        )
        return _Writing(step + 1, state.going & (spans[:, 0] > 0), spans[:, 0], written, earlier, trace)

    heads, width = model.config.heads, model.config.width // model.config.heads
    kept = (rows, MAX_STEPS, CANDIDATES)
    empty = KeysValues(jnp.zeros((rows, heads, width, MAX_STEPS)), jnp.zeros((rows, heads, MAX_STEPS, width)))
    start = _Writing(
        step=jnp.int32(0),
        going=jnp.ones(rows, bool),
        span=jnp.zeros(rows, jnp.int32),
        written=jnp.zeros((rows, words), bool),
        earlier=[empty] * model.config.depth,
        trace=Trace(
            jnp.zeros(kept, jnp.int32),
            jnp.zeros(kept),
            jnp.zeros((rows, MAX_STEPS, words)),
            reading.tag_logits.argmax(-1),
        ),
    )
    return jax.lax.while_loop(lambda state: state.going.any() & (state.step < MAX_STEPS), write, start).trace
