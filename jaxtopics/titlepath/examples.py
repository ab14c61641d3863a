"""Training examples for the span model, from (title, text) pairs."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Int

from jaxtopics.titlepath.decompose import decompose_words
from jaxtopics.titlepath.network import MAX_STEPS
from jaxtopics.titlepath.tags import TAGS, nltk_tags
from jaxtopics.titlepath.windows import WIDTH, Window, WindowCutter
from jaxtopics.titlepath.words import split_words

MIN_COVERAGE = 0.5  # of a title's words, in the text's first window: spans can write only those


class Example(NamedTuple):
    """A text's first window, the spans of its title and its words' tags: one example, or a batch of them."""

    window: Window
    starts: Bool[np.ndarray, "*rows steps words"]  # everywhere that each step's span starts; none after the end
    extras: Int[np.ndarray, "*rows steps"]  # its length - 1
    tags: Int[np.ndarray, "*rows words"]  # -1 where there is none


def make_example(cutter: WindowCutter, pair: tuple[str, str], tagged: bool) -> Example | None:
    """Turn a pair into the arrays that training reads.

    Args:
        cutter: With the tokenizer of the model that is trained.
        pair: The title and the text. Only the text's first window is used.
        tagged: Whether to add NLTK's tags, which are slow to get.

    Returns:
        The example, or None if too little of the title is in the text.
    """
    title_words, words = (split_words(text, WIDTH) for text in pair)
    part = next(cutter.cut(words), range(0))
    spans = decompose_words(title_words, words, part.stop)
    found = sum(sum(words.is_word[span.places[0] :][: span.length]) for span in spans)
    if not spans or found < MIN_COVERAGE * sum(title_words.is_word):
        return None
    starts, extras = np.zeros((MAX_STEPS, WIDTH), bool), np.zeros(MAX_STEPS, np.int32)
    for step, span in enumerate(spans[:MAX_STEPS]):
        starts[step, np.add(span.places, 1)], extras[step] = True, span.length - 1
    starts[len(spans) : len(spans) + 1, 0] = True  # the step that ends the title, if there is room for it
    tags = np.full(WIDTH, -1, np.int32)
    if tagged:
        tags[1 : part.stop + 1] = [TAGS.index(tag) for tag in nltk_tags(words, part.stop)]
    return Example(cutter.window(words, part), starts, extras, tags)
