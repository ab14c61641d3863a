"""Candidate phrases: noun phrases chunked by NLTK, or the user's own wherever they occur."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, Self

from jaxtopics.titlepath.members import NEGATION, OUTSIDE, PARTICIPLES, Members, find_members
from jaxtopics.titlepath.words import Words, split_words

MAX_WORDS = 5  # of a phrase; a longer chunk is a candidate only through its parts


class Phrase(NamedTuple):
    """A topic of one document. `text` is `document[start:end]`, with any word that a line break cut made whole."""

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


class Candidates(NamedTuple):
    """The phrases to choose among, as ranges of a document's words."""

    whole: list[range]
    tails: list[range]  # endings of longer ones: "ovarian cancer" in "advanced ovarian cancer"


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
    """NLTK's parser for noun phrases: perhaps a negation, then any adjectives, participles and nouns, and a noun."""
    from nltk import RegexpParser

    return RegexpParser(f"NP: {{<{NEGATION}>?<JJ|VBN|VBG|NN.*>*<NN.*>}}")


def _chunks(words: Words, members: Members) -> list[range]:
    tagged: list[tuple[int, str]] = []
    for index, tag in enumerate(members.tags):
        if words.opens[index] or index - 1 in members.closing:
            tagged.append((index, OUTSIDE))
        if tag != OUTSIDE or tagged[-1][1] != OUTSIDE:  # the parser is quicker with fewer words
            tagged.append((index, tag))
    trees = chunker().parse(tagged) if tagged else ()
    return [range(tree[0][0], tree[-1][0] + 1) for tree in trees if not isinstance(tree, tuple)]


def noun_chunks(words: Words, tags: Sequence[str]) -> list[range]:
    """NLTK's noun phrases, within sentences and with no word that says nothing of a topic.

    Args:
        words: The document.
        tags: One of TAGS for each of its words and marks.

    Returns:
        Ranges of words, which do not overlap, in the order of the text.
    """
    return _chunks(words, find_members(words, tags))


def _opening_name(chunk: range, tags: Sequence[str]) -> range:
    return range(chunk.start, next((index for index in chunk if tags[index] != "NNP"), chunk.stop))


def _closing_name(chunk: range, tags: Sequence[str]) -> range:
    return range(max((index + 1 for index in chunk if tags[index] != "NNP"), default=chunk.start), chunk.stop)


def _parts(chunk: range, tags: Sequence[str]) -> list[range]:
    """A chunk; the same less its opening participles; and a name at either end of it."""
    after_participles = next(index for index in chunk if tags[index] not in PARTICIPLES)
    parts = [chunk, range(after_participles, chunk.stop), _closing_name(chunk, tags)]
    opening_name = _opening_name(chunk, tags)
    return [*parts, opening_name] if len(opening_name) > 1 else parts


def _tails(chunk: range, tags: Sequence[str]) -> list[range]:
    """A chunk's endings of two words or more, but none that starts with half a name, as "Zealand farmers" does."""
    ends_in_name = tags[chunk[-1]] == "NNP"
    firsts = (first for first in chunk[1:-1] if ends_in_name or not tags[first - 1] == tags[first] == "NNP")
    return [range(first, chunk.stop) for first in firsts]


def _join_by_of(first: range, second: range, tags: Sequence[str]) -> tuple[list[range], list[range]]:
    """The phrase that two chunks make with the "of" between them, if any, and the parts that then mislead alone."""
    joined, name = range(first.start, second.stop), _opening_name(second, tags)
    is_denied = tags[first.start] == NEGATION and len(joined) <= MAX_WORDS  # no sign of lung cancer
    if name and not is_denied and (head := _closing_name(first, tags)):  # Bank of England
        return [range(head.start, name.stop)], [second] if name != second else []
    if is_denied or len(first) == len(second) == 1:  # cost of living
        return [joined], [part for part in (first, second) if _opening_name(part, tags) != part]
    return [], []


def noun_phrases(words: Words, tags: Sequence[str]) -> Candidates:
    """Find each chunk, and the phrases that a chunk hides or splits.

    Those are a chunk less its opening participles, a name at either end of it ("director Tulsi Gabbard"), and two
    names or two nouns joined by "of". What a text denies is a candidate only with its negation.

    Args:
        words: The document.
        tags: One of TAGS for each of its words and marks.

    Returns:
        Distinct ranges of at most MAX_WORDS words. They may overlap.
    """
    members = find_members(words, tags)
    chunks = _chunks(words, members)
    whole: list[range] = []
    tails: list[range] = []
    misleading: set[range] = set()
    for chunk in chunks:
        is_denied = members.tags[chunk.start] == NEGATION
        whole += [chunk] if is_denied else _parts(chunk, members.tags)
        tails += [] if is_denied else _tails(chunk, members.tags)
    for first, second in pairwise(chunks):
        link = slice(first.stop, second.start)
        if words.forms[link] == ["of"] and not (words.opens[first.stop] or words.opens[second.start]):
            joined, parts = _join_by_of(first, second, members.tags)
            whole += joined
            misleading.update(parts)

    def usable(spans: list[range]) -> list[range]:
        short = (span for span in dict.fromkeys(spans) if 0 < len(span) <= MAX_WORDS and span not in misleading)
        return [span for span in short if span.start not in members.bound and span.stop not in members.bound]

    return Candidates(usable(whole), usable(tails))
