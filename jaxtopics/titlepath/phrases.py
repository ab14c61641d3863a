"""Candidate phrases: noun phrases chunked by NLTK, or the user's own wherever they occur."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, Self

from jaxtopics.titlepath.words import Words, split_words

MAX_WORDS = 5  # of a phrase; a longer chunk is a candidate only through its parts
MAX_LETTERS = 40  # of a word; a longer string is taken for no word of the language
PARTICIPLES = ("VBN", "VBG")
CONTENT_TAGS = frozenset(["JJ", "NN", "NNS", "NNP", *PARTICIPLES])
# Words that a tagger may call nouns or adjectives, though no topic holds them.
FUNCTION_WORDS = frozenset(
    """a an the this that these those such other others another same own many much more most few fewer less least
    several some any all both each every first second third last next former latter whole one ones
    i it he she we you they something anything nothing everything someone anyone everyone nobody anybody everybody
    thing things lot way part due being been having doing done made going getting using used said yes no not ok
    don't doesn't didn't isn't wasn't aren't can't won't etc e.g. i.e. vs mr mrs ms dr today tonight yesterday tomorrow
    monday tuesday wednesday thursday friday saturday sunday""".split()
)
# Modifiers that say nothing of a topic. They are kept as nouns and in names.
VAGUE = frozenset(
    """new novel recent various different certain particular specific important main major key good better best
    great big possible previous current existing proposed presented given based including following resulting
    corresponding related simple efficient effective similar additional numerous typical common usual standard
    appropriate latest likely overall entire original significant full only""".split()
)


class Phrase(NamedTuple):
    """A topic of one document. `text` is `document[start:end]`."""

    text: str
    score: float
    start: int
    end: int

    @classmethod
    def at(cls, words: Words, span: range, score: float) -> Self:
        """Make the phrase that stands at a place in a document.

        Args:
            words: The document.
            span: Indices of its words and marks, not of its characters. It must not be empty.
            score: Higher for a better topic.

        Returns:
            The phrase, spelled as it is there.
        """
        return cls(words.spelled(span.start, span.stop), score, words.starts[span.start], words.ends[span.stop - 1])


def find_candidates(phrases: Sequence[str]) -> Callable[[Words], list[range]]:
    """Prepare a search for a fixed list of phrases.

    Args:
        phrases: Each is matched by whole words, ignoring case, within a sentence.

    Returns:
        A function from a document to the ranges of words where they occur, in the order of the text.
    """
    by_first: dict[str, list[list[str]]] = defaultdict(list)
    for forms in dict.fromkeys(tuple(split_words(phrase.lower()).forms) for phrase in phrases):
        if forms:
            by_first[forms[0]].append(list(forms))

    def find(words: Words) -> list[range]:
        lower = [form.lower() for form in words.forms]
        return [
            range(first, first + len(forms))
            for first, form in enumerate(lower)
            for forms in by_first.get(form, ())
            if lower[first : first + len(forms)] == forms and not any(words.opens[first + 1 : first + len(forms)])
        ]

    return find


@cache
def chunker() -> Any:
    """NLTK's parser for noun phrases: any adjectives, participles and nouns, ending in a noun."""
    from nltk import RegexpParser

    return RegexpParser("NP: {<JJ|VBN|VBG|NN.*>*<NN.*>}")


def noun_chunks(words: Words, tags: Sequence[str]) -> list[range]:
    """NLTK's noun phrases, within sentences and with no word that says nothing of a topic.

    Args:
        words: The document.
        tags: One of TAGS for each of its words and marks.

    Returns:
        Ranges of words, which do not overlap, in the order of the text.
    """
    tagged: list[tuple[int, str]] = []
    for index, (form, tag) in enumerate(zip(words.forms, tags, strict=True)):
        if words.opens[index]:
            tagged.append((index, "X"))
        if tag in CONTENT_TAGS and words.is_word[index] and len(form) <= MAX_LETTERS:
            lower = form.lower()
            in_name = form.istitle() and (
                not words.opens[index] or "".join(words.forms[index + 1 : index + 2]).istitle()
            )
            empty = (lower in FUNCTION_WORDS and not (form.isupper() and len(form) > 1)) or (
                lower in VAGUE and not tag.startswith("NN") and not in_name
            )
            tagged.append((index, "X" if empty else tag))
        elif tagged[-1][1] != "X":
            tagged.append((index, "X"))
    trees = chunker().parse(tagged) if tagged else ()
    return [range(tree[0][0], tree[-1][0] + 1) for tree in trees if not isinstance(tree, tuple)]


def noun_phrases(words: Words, tags: Sequence[str], chunks: Sequence[range]) -> list[range]:
    """Each chunk, and the phrases that a chunk hides or splits, in the order of the text.

    Those are a chunk less its opening participles, a name at either end of it ("director Tulsi Gabbard"),
    and two names joined by "of".

    Args:
        words: The document.
        tags: One of TAGS for each of its words and marks.
        chunks: From `noun_chunks`.

    Returns:
        Distinct ranges of at most MAX_WORDS words. They may overlap.
    """
    found: list[range] = []
    previous = range(0)
    for chunk in chunks:
        first, stop = chunk.start, chunk.stop
        common = [index for index in chunk if tags[index] != "NNP"]
        if not common and previous and previous.stop == first - 1 and words.forms[first - 1] == "of":
            found += [] if words.opens[first - 1] or words.opens[first] else [range(previous.start, stop)]
        after_participles = next(index for index in chunk if tags[index] not in PARTICIPLES)
        found += [chunk, range(after_participles, stop)]
        if common:
            opening_name, closing_name = range(first, common[0]), range(common[-1] + 1, stop)
            found += [closing_name, opening_name] if len(opening_name) > 1 else [closing_name]
        previous = range(0) if common else chunk
    return [span for span in dict.fromkeys(found) if 0 < len(span) <= MAX_WORDS]


def tails(chunks: Sequence[range]) -> list[range]:
    """The endings of longer chunks, of two words or more: "ovarian cancer" in "advanced ovarian cancer".

    Args:
        chunks: From `noun_chunks`.

    Returns:
        Ranges of at most MAX_WORDS words. None is a whole chunk.
    """
    return [
        range(first, chunk.stop)
        for chunk in chunks
        for first in range(max(chunk.start + 1, chunk.stop - MAX_WORDS), chunk.stop - 1)
    ]
