"""Split texts into sentences and clauses, each known by where it stands in its text."""

import re
import string
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import regex
from jaxtyping import Int

CLAUSE_WORDS = 2  # the fewest on each side of a conjunction: "food, and parking" is one clause
WRAPPED = 45  # characters. A longer line with no stop at its end may only have been wrapped

_ABBREVIATIONS = (
    "mr|mrs|ms|dr|prof|st|mt|jr|sr|sen|rep|gov|gen|lt|col|sgt|rev|vs|approx|dept|fig|cf|inc|ltd|corp|"
    "bzw|ca|ggf|inkl|evtl|nr|mme|mlle|sra|dott"
)
# These turn to something else wherever they stand. Those that only add something need a comma before them.
_TURNING = "but|whereas|although|aber|jedoch|mais|pero|maar|но"
_ADDING = "and|also|plus|yet|while|though|however|und|et|y|e|ma|mas|porém|però|sin embargo|en|och|og|men|ale|а|и"
_LEADING = r"(?:(?:also|then|yet|however)\b,?\s+)?"
_SENTENCE_END = regex.compile(
    rf"""(?=\s) (?<=[.!?…]["'”’)\]]{{0,3}}) (?<!\b(?i:{_ABBREVIATIONS})\.) (?<!\.\p{{L}}\.) (?<!\b(?!I)\p{{Lu}}\.)
           (?<!(?:^|\n)\d\d?\.) (?!(?<=\d\.)\s\d) (?!(?<=\b(?i:no|etc)\.)\s[\d(]) \s+
       | (?<=[.!?]) (?<=\p{{Ll}}{{2}}.) (?=\p{{Lu}}\p{{Ll}}+\s)           # a stop with no space after it
       | (?<=[。！？；।؟]) (?![」』”）])
       | \n(?=[ \t\r]*(?:\n|[-*•–]\s|\d\d?[.)]\s))                        # a paragraph, or an item of a list
       | \n(?<=(?:^|\n)[^\n]{{0,{WRAPPED}}}\n)(?!\s*\p{{Ll}})
       | ;(?<!&\#?\w{{1,8}};)\s | \s[•|]\s | <br\ ?/?> | </?(?:p|li)>""",
    regex.VERBOSE,
)
_MAY_END = re.compile(r"[.!?…。！？；।؟\n;•|<]")
_CLAUSE_END = re.compile(
    rf"(?i)(?:\s(?:{_TURNING})|,\s(?:{_ADDING})),?\s+(?!for\b){_LEADING}|[，、](?:但是|但|不过|可是|而且|しかし)"
)
_NO_CLAUSE_BEFORE = re.compile(r"(?i)\b(?:nothing|anything|everything|all|not only .*)$")  # "nothing but praise"
_LIST_BEFORE = re.compile(r",\s\S+(?:\s\S+)?$")  # "we complained about the food, the parking, and the toilets"
_ITEM = re.compile(r"[^,]+")
_SHORT_ITEMS = re.compile(
    r"[^\s,]++(?: [^\s,]++){0,3}(?:,(?: [^\s,]++){1,5}){2,}+\s*"
)  # "kind staff, cold food, dirty"
_OPENING = re.compile(rf"(?i)[\s,;]*(?:(?:[-*•–]|\d\d?[.)])\s+)?(?:(?:{_TURNING}|and|also|however),?\s+(?=\S+\s))?")
_CLOSING = ".,;。，；\xa0\u3000" + string.whitespace
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\p{L}\S*+")


def _has_words(text: str, start: int, end: int) -> bool:
    words = _WORD.finditer(text, start, end)
    return all(next(words, None) for _ in range(CLAUSE_WORDS))


def _clauses(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    if _SHORT_ITEMS.fullmatch(text, start, end):
        yield from (item.span() for item in _ITEM.finditer(text, start, end))
        return
    for joint in _CLAUSE_END.finditer(text, start, end):
        before = text[max(start, joint.start() - 80) : joint.start()]
        goes_on = _LIST_BEFORE.search(before) if joint[0].lower() == ", and " else _NO_CLAUSE_BEFORE.search(before)
        if not goes_on and _has_words(text, start, joint.start()) and _has_words(text, joint.end(), end):
            yield start, joint.start()
            start = joint.end()
    yield start, end


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Less its bullet, its conjunction and its full stop, so that a clause reads the same wherever it stands."""
    opening = _OPENING.match(text, start, end)
    assert opening
    return opening.end(), opening.end() + len(text[opening.end() : end].rstrip(_CLOSING))


def split_passages(text: str) -> list[tuple[int, int]]:
    """Find a text's sentences, and the clauses that a semicolon, "but", ", and" or a list's commas part in them.

    Args:
        text: As it was written.

    Returns:
        Each passage's start and end, in order. A blank text has none, and one with no letter is one passage.
    """
    gaps = [gap.span() for gap in _SENTENCE_END.finditer(text)] if _MAY_END.search(text) else []
    sentences = [(before[1], after[0]) for before, after in pairwise([(0, 0), *gaps, (len(text), len(text))])]
    spans = [_trimmed(text, *clause) for sentence in sentences for clause in _clauses(text, *sentence)]
    whole = [(len(text) - len(text.lstrip()), len(text.rstrip()))] if text.strip() else []
    return [(start, end) for start, end in spans if _WORD.search(text, start, end)] or whole


class Passages(NamedTuple):
    """Where each passage of a corpus stands, in order of row and then of start."""

    rows: Int[np.ndarray, " passages"]
    starts: Int[np.ndarray, " passages"]  # in characters of the row's own text
    ends: Int[np.ndarray, " passages"]
    num_rows: int  # the blank ones too

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """Split a corpus.

        Args:
            texts: One for each row.

        Returns:
            Their passages.
        """
        spans = [(row, *span) for row, text in enumerate(texts) for span in split_passages(text)]
        rows, starts, ends = np.array(spans, int).reshape(-1, 3).T
        return cls(rows, starts, ends, len(texts))

    def texts(self, texts: Sequence[str]) -> list[str]:
        """Cut the passages out.

        Args:
            texts: One for each row.

        Returns:
            One for each passage.
        """
        return [texts[row][start:end] for row, start, end in np.column_stack(self[:3]).tolist()]
