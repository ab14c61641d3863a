"""Write a title for each window, greedily and on the device, keeping what lay near the path."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from jaxtopics.bert import KeysValues
from jaxtopics.titlepath.decompose import MAX_SPAN
from jaxtopics.titlepath.network import IMPOSSIBLE, MAX_STEPS, Reading, SpanModel, by_span, span_words
from jaxtopics.titlepath.windows import Window

CANDIDATES = 50  # kept at each step


class Trace(NamedTuple):
    """A window's path. Spans are numbered first word x MAX_SPAN + length - 1, and span 0 ends the title."""

    spans: Int[Array, "*rows steps candidates"]  # best first
    scores: Float[Array, "*rows steps candidates"]
    cover: Float[Array, "*rows steps words"]  # the probability that the step's span holds the word
    tags: Int[Array, "*rows words"]


def _read(model: SpanModel, params: dict, window: Window, group: int) -> Reading:
    """Read `group` windows at a time, which keeps their attention in a CPU's cache."""
    groups = jax.tree.map(lambda x: x.reshape(-1, group, *x.shape[1:]), window)
    readings = jax.lax.map(lambda own: model.apply({"params": params}, own, method="read"), groups)
    return jax.tree.map(lambda x: x.reshape(-1, *x.shape[2:]), readings)


def write_titles(model: SpanModel, group: int, params: dict, window: Window) -> Trace:
    reading = _read(model, params, window, group)
    rows, words = window.ids.shape

    def write(carry: tuple, step: Int[Array, ""]) -> tuple[tuple, tuple]:
        bound = model.bind({"params": params})
        first, last, written, earlier = carry
        scores, own = bound.point(window, reading, step[None], first[:, None], last[:, None], earlier)
        earlier = [
            KeysValues(
                old.keys.at[..., step].set(new.keys[..., 0]),
                old.values.at[:, :, step].set(new.values[:, :, 0]),
            )
            for old, new in zip(earlier, own, strict=True)
        ]
        # At least half of a span's words must be new to the title, and the first step must write something.
        adds = jnp.cumsum(by_span(jnp.where(written, -1, 1) * window.is_word), axis=-1) >= 0
        scores = jnp.where(adds.at[:, 0, 0].set(step > 0), scores[:, 0], IMPOSSIBLE).reshape(rows, -1)
        best, spans = map(jax.lax.optimization_barrier, jax.lax.top_k(scores, CANDIDATES))  # or XLA sorts all

        chances = jax.nn.softmax(scores).reshape(rows, words, MAX_SPAN)
        reaching = jax.lax.cumsum(chances, axis=2, reverse=True)  # from a word to at least so many words on
        cover = sum(jnp.pad(reaching[:, : words - on, on], ((0, 0), (on, 0))) for on in range(MAX_SPAN))

        first = spans[:, 0] // MAX_SPAN
        last = first + spans[:, 0] % MAX_SPAN
        same = window.kinds[:, :, None] == window.kinds[:, None, :]
        written |= jnp.any(same & span_words(first, last, words)[:, None, :], axis=-1)
        return (first, last, written, earlier), (spans, best, cover)

    heads, width = model.config.heads, model.config.width // model.config.heads
    empty = KeysValues(jnp.zeros((rows, heads, width, MAX_STEPS)), jnp.zeros((rows, heads, MAX_STEPS, width)))
    start = *jnp.zeros((2, rows), jnp.int32), jnp.zeros((rows, words), bool), [empty] * model.config.depth
    _, steps = jax.lax.scan(write, start, jnp.arange(MAX_STEPS))
    spans, scores, cover = (x.swapaxes(0, 1) for x in steps)
    return Trace(spans, scores, cover, reading.tag_logits.argmax(axis=-1))
