"""A text as words and punctuation marks that know where they stand in it."""

import html
import re
from dataclasses import dataclass
from itertools import islice

import regex

from jaxtopics.corpus.line_breaks import FILLER, mend_line_breaks
from jaxtopics.corpus.private import blank_addresses, blank_lines
from jaxtopics.corpus.words import ENTITY, TAG

# Scripts written without spaces have no words that this model could pick, so each sign stands alone.
_LETTER = r"[[\p{L}\p{N}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}\p{Variation_Selector}ー]]"
_CLITIC = rf"['’](?i:s|re|ve|ll|d|m)(?!{_LETTER})"
_LETTERED = "Plan|Vitamin|War|Type|Hepatitis|Group|Class|Grade|Section|Part|Series|Model|Generation|Appendix"
_TOKEN = regex.compile(
    rf"""(?P<word>
        (?:\p{{L}}\.){{2,}}(?:-{_LETTER}+)*                  # U.S., U.S.-led
      | (?<=\p{{Lu}}\p{{Ll}}+\ )(?<!(?:{_LETTERED})\ )\p{{Lu}}\.(?=\ \p{{Lu}})     # a middle initial
      | (?<!\p{{Lu}}\p{{Ll}}+\ )(?:St|Mt)\.(?=\ \p{{Lu}})
      | (?:[A-Za-z]++|(?<!\S))\.(?:js|NET)\b                 # Node.js, .NET
      | (?:[A-Z]{{1,4}}/[A-Z]{{1,4}}\b|[A-Z]\#(?!\w)|\d{{3}}\([a-z]\))          # TCP/IP, C#, 401(k)
      | {_LETTER}+(?:(?:[-‐‑&]|-?{FILLER}+|(?!{_CLITIC})['’]|(?<=\d)[.,](?=\d)){_LETTER}+)*(?:\+\+)?
    ) | {_CLITIC} | \S""",
    regex.VERBOSE | regex.V1,
)
# As at the end of an abstract. A longer stretch is more than a notice.
_COPYRIGHT = re.compile(r"(?:(?:Copyright )?©|\([Cc]\)(?= \d{4} ))[^.\n]{0,80}(?:\.|$)(?:\w\.)*|All rights reserved")
_ENDS_SENTENCE = frozenset(".!?…。।")
_BREAK = regex.compile(r"\n\s*\n|\n(?![ \t]*\p{Ll})")  # a line that is only wrapped goes on in lower case


@dataclass(frozen=True)
class Words:
    """Parallel lists, with one entry for each word or mark."""

    text: str
    forms: list[str]  # as written, with straight apostrophes and broken words whole
    starts: list[int]
    ends: list[int]
    is_word: list[bool]
    opens: list[bool]  # whether a sentence or a line starts here

    def __len__(self) -> int:
        return len(self.forms)

    def spelled(self, first: int, stop: int) -> str:
        """Quote a run of words and marks.

        Args:
            first: The index of its first.
            stop: One past the index of its last.

        Returns:
            That part of the text, as written, except that a word which was broken across lines is whole.
        """
        return mend_line_breaks(self.text[self.starts[first] : self.ends[stop - 1]])

    def sentences(self, stop: int | None = None) -> list[range]:
        """Divide the words and marks wherever a sentence or a line opens.

        Args:
            stop: Only those before this index are divided. By default, all are.

        Returns:
            A range of indices for each sentence, in order.
        """
        stop = len(self) if stop is None else stop
        firsts = [index for index in range(stop) if self.opens[index]]
        return [range(first, end) for first, end in zip(firsts, [*firsts[1:], stop], strict=False)]


def _readable(text: str) -> str:
    """The text less what is no prose, such as markup and addresses, and with all else at the same offsets."""
    text = TAG.sub(blank_lines, text) if "<" in text else text
    text = ENTITY.sub(lambda match: html.unescape(match[0]).ljust(len(match[0])), text) if "&" in text else text
    text = _COPYRIGHT.sub(blank_lines, blank_addresses(text))
    return mend_line_breaks(text, keep_offsets=True)


def split_words(text: str, limit: int | None = None) -> Words:
    """Split a text into words and marks, and find where its sentences open. Markup and addresses are passed over.

    Args:
        text: One document or title.
        limit: The most words and marks to read. By default, all.

    Returns:
        The words and marks, with their offsets in `text`.
    """
    prose = _readable(text)
    matches = list(islice(_TOKEN.finditer(prose), limit))
    forms = [match[0].replace("’", "'").replace(FILLER, "") or match[0] for match in matches]
    starts, ends = [match.start() for match in matches], [match.end() for match in matches]
    opens = [
        index == 0
        or forms[index - 1] in _ENDS_SENTENCE
        or (forms[index - 1][-3::2] == ".." and forms[index][0].isupper())  # "U.S." may end one too
        or ("\n" in prose[ends[index - 1] : start] and bool(_BREAK.search(prose, ends[index - 1], start + 1)))
        for index, start in enumerate(starts)
    ]
    return Words(text, forms, starts, ends, [match.lastgroup == "word" for match in matches], opens)
