"""The span model: a BERT that reads a text once, then points at one span after another to write its title.

Text tokens attend only to the text. Each span of the title so far is one more token, which attends to the
text's cached keys and values and to the earlier spans. So training covers every step in one pass, and each
step of writing costs one token.
"""

from typing import NamedTuple

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from jaxtopics.encoders.encoder import Bert, BertConfig, KeysValues, Linear, gelu
from jaxtopics.titlepath.decompose import MAX_SPAN
from jaxtopics.titlepath.tags import TAGS
from jaxtopics.titlepath.windows import CASES, Window

MAX_STEPS = 10  # spans in a title, the one that ends it included; writing keeps a slot of cache for each
POINTER_WIDTH = 64  # of the query and the key whose product is a start logit or an end logit
IMPOSSIBLE = -1e9  # a forbidden span's score: finite, so that a step with no right span gives no NaN


class Reading(NamedTuple):
    """All that writing a title needs of the text."""

    cache: list[KeysValues]
    vectors: Float[Array, "rows words width"]  # before the layers
    states: Float[Array, "rows words width"]  # after them
    pointer_keys: Float[Array, "rows words 2 pointer"]
    tag_logits: Float[Array, "rows words tags"]


def by_span(values: Array) -> Array:
    """For each span, as (first word, length - 1), the value at its last word.

    Args:
        values: [..., words].

    Returns:
        [..., words, MAX_SPAN]. Zero where a span runs past the end.
    """
    words = values.shape[-1]
    padded = jnp.concatenate([values, jnp.zeros((*values.shape[:-1], MAX_SPAN), values.dtype)], -1)
    return jnp.stack([padded[..., extra : extra + words] for extra in range(MAX_SPAN)], -1)


def allowed_spans(window: Window) -> Bool[Array, "rows words span"]:
    """Spans from a word to a word within one sentence, and the span (0, 0) that ends the title.

    Args:
        window: A batch of windows.

    Returns:
        [rows, words, MAX_SPAN]. By first word and length - 1.
    """
    is_word, sentences = jnp.asarray(window.is_word), jnp.asarray(window.sentences)
    allowed = is_word[..., None] & by_span(is_word) & (sentences[..., None] == by_span(sentences))
    return allowed.at[:, 0, 0].set(True)


def span_words(first: Int[Array, "*batch"], last: Int[Array, "*batch"], words: int) -> Bool[Array, "*batch words"]:
    """Mark the words that spans hold.

    Args:
        first: [...]. Each span's first word.
        last: [...]. Its last word, which is included.
        words: The window's width.

    Returns:
        [..., words]. True from `first` to `last`.
    """
    index = np.arange(words).reshape((1,) * first.ndim + (words,))
    return (first[..., None] <= index) & (index <= last[..., None])


class SpanModel(nn.Module):
    """A BERT with two heads: one points at a title's spans, and one tags parts of speech.

    Attributes:
        config: The BERT's architecture.
        products: What the operands of the linear maps are rounded to.
    """

    config: BertConfig
    products: str = "float32"

    def setup(self) -> None:
        """Declare the BERT, its extra inputs and the two heads."""
        width, small = self.config.width, nn.initializers.normal(0.02)
        self.bert = Bert(self.config, self.products)
        self.cases = nn.Embed(CASES, width, embedding_init=nn.initializers.zeros)
        self.steps = nn.Embed(MAX_STEPS, width, embedding_init=small)
        self.span_input = Linear(width, self.products)
        self.word_input = Linear(width, self.products)
        self.tagger = Linear(len(TAGS), self.products)
        self.keys = Linear(2 * POINTER_WIDTH, self.products)
        self.queries = Linear(2 * POINTER_WIDTH, self.products)

    def read(self, window: Window) -> Reading:
        """Encode the text, once for all the steps of its title.

        Args:
            window: A batch of windows.

        Returns:
            The cache, by token, and the rest by word. A word's state is the mean of its first and last piece's.
        """
        tokens = jnp.arange(window.ids.shape[1])[None]
        vectors = self.bert.lookup(jnp.asarray(window.ids)) + self.cases(window.cases)
        mask = (tokens < window.length[:, None])[:, None]
        states, cache = self.bert.encode(self.bert.embed(vectors, tokens), mask)
        rows = jnp.arange(len(window.ids))[:, None]
        states = (states[rows, window.first_piece] + states[rows, window.last_piece]) / 2
        features = states + gelu(self.word_input(states))
        keys = self.keys(features).reshape(*states.shape[:2], 2, POINTER_WIDTH)
        return Reading(cache, vectors[rows, window.first_piece], states, keys, self.tagger(features))

    def point(
        self,
        window: Window,
        reading: Reading,
        steps: Int[Array, " steps"],
        first: Int[Array, "rows steps"],
        last: Int[Array, "rows steps"],
        earlier: list[KeysValues] | None = None,
    ) -> tuple[Float[Array, "rows steps words span"], list[KeysValues]]:
        """Score every span as start logit + end logit at `steps`, each given the span written before it.

        Training passes all steps at once. Writing passes one, with `earlier`.

        Args:
            window: A batch of windows.
            reading: What `read` gave for it.
            steps: [steps]. Places in the title, from 0.
            first: [rows, steps]. The first word of the span before each step; 0 at step 0.
            last: [rows, steps]. That span's last word.
            earlier: Each layer's cache of the title, in MAX_STEPS slots. Only those before the step are read.

        Returns:
            The scores as [rows, steps, words, MAX_SPAN], IMPOSSIBLE outside `allowed_spans`; and each layer's keys and
            values for these steps.
        """
        rows, words = window.ids.shape
        row = jnp.arange(rows)[:, None]
        inside = span_words(first, last, words)
        mean = jnp.matmul(inside / inside.sum(-1, keepdims=True), reading.vectors, precision="highest")
        context = jnp.concatenate([reading.states[row, first], reading.states[row, last]], -1)
        x = self.bert.embed(mean + self.span_input(context) + self.steps(steps)[None], steps[None])

        text_mask = (jnp.arange(words)[None] < window.length[:, None])[:, None]
        causal_mask = (steps[None] <= steps[:, None])[None]
        masks = [text_mask, causal_mask]
        if earlier is not None:
            masks.insert(1, (jnp.arange(MAX_STEPS) < steps[0])[None, None])
        mask = jnp.concatenate([jnp.broadcast_to(m, (rows, len(steps), m.shape[-1])) for m in masks], -1)
        past = (reading.cache,) if earlier is None else (reading.cache, earlier)
        states, step_cache = self.bert.encode(x, mask, past)

        queries = self.queries(states).reshape(rows, len(steps), 2, POINTER_WIDTH)
        products = jnp.einsum("rsep,rwep->ersw", queries, reading.pointer_keys, precision="highest")
        start, end = products / np.sqrt(POINTER_WIDTH / 4)
        scores = jnp.where(allowed_spans(window)[:, None], start[..., None] + by_span(end), IMPOSSIBLE)
        return scores, step_cache

    def __call__(
        self, window: Window, first: Int[Array, "rows steps"], last: Int[Array, "rows steps"]
    ) -> tuple[Float[Array, "rows steps words span"], Float[Array, "rows words tags"]]:
        """Score every step of a known title in one pass, as training does.

        Args:
            window: A batch of windows.
            first: [rows, steps]. The first word of the title's span at each step. Only later steps see it.
            last: [rows, steps]. That span's last word.

        Returns:
            Span scores as [rows, steps, words, MAX_SPAN], and tag logits as [rows, words, tags].
        """
        reading = self.read(window)
        first, last = (jnp.pad(index, ((0, 0), (1, 0)))[:, :-1] for index in (first, last))
        return self.point(window, reading, jnp.arange(first.shape[1]), first, last)[0], reading.tag_logits
