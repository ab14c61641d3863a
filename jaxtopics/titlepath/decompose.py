"""Write a title as spans of its text: the training signal."""

from typing import NamedTuple

from jaxtopics.titlepath.words import Words, split_words

MAX_SPAN = 10  # words and marks; the network scores this many spans from every word


class TitleSpan(NamedTuple):
    """A run of the title's words. It is equally right at every place where the text has it."""

    text: str
    length: int  # in words and marks
    places: list[int]  # the index of its first word in the text


def decompose_words(title: Words, text: Words, stop: int) -> list[TitleSpan]:
    """`decompose`, for a title and a text that are already split.

    Args:
        title: The words to cover.
        text: Where spans come from. None crosses the start of a sentence.
        stop: Only the text's words before this index are used.

    Returns:
        The spans, in the title's order. Each starts and ends with a word, not a mark.
    """
    wanted, forms = [form.lower() for form in title.forms], [form.lower() for form in text.forms[:stop]]
    spans, first = [], 0
    while first < len(title):
        best = None
        places = [at for at, form in enumerate(forms) if form == wanted[first]] if title.is_word[first] else []
        for last in range(first, min(first + MAX_SPAN, len(title))):
            step = last - first
            places = [
                at
                for at in places
                if at + step < stop and forms[at + step] == wanted[last] and not (step and text.opens[at + step])
            ]
            if not places:
                break
            if title.is_word[last]:
                best = TitleSpan(text.spelled(places[0], places[0] + step + 1), step + 1, places)
        spans += [best] if best else []
        first += best.length if best else 1
    return spans


def decompose(title: str, text: str) -> list[TitleSpan]:
    """Cover `title` greedily with the longest spans of `text`, ignoring case and skipping absent words.

    Args:
        title: The words to cover.
        text: Where spans come from. None crosses the start of a sentence.

    Returns:
        The spans in the title's order, each spelled as at its first place in the text.

    >>> [span.text for span in decompose("Storm batters north coast", "The North Coast braced for a storm.")]
    ['storm', 'North Coast']
    """
    words = split_words(text)
    return decompose_words(split_words(title), words, len(words))
