"""A text as words and punctuation marks that know where they stand in it."""

from dataclasses import dataclass
from itertools import islice

import regex

# Scripts written without spaces have no words that this model could pick, so each sign stands alone.
_LETTER = r"[[\p{L}\p{N}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}\p{Variation_Selector}ー]]"
_CLITIC = rf"['’](?i:s|re|ve|ll|d|m)(?!{_LETTER})"
_LETTERED = "Plan|Vitamin|War|Type|Hepatitis|Group|Class|Grade|Section|Part|Series|Model|Generation|Appendix"
_TOKEN = regex.compile(
    rf"""(?P<word>
        (?:\p{{L}}\.){{2,}}(?:-{_LETTER}+)*                  # U.S., U.S.-led
      | (?<=\p{{Lu}}\p{{Ll}}+\ )(?<!(?:{_LETTERED})\ )\p{{Lu}}\.(?=\ \p{{Lu}})     # a middle initial
      | (?<!\p{{Lu}}\p{{Ll}}+\ )(?:St|Mt)\.(?=\ \p{{Lu}})
      | {_LETTER}+(?:(?:[-‐‑&]|(?!{_CLITIC})['’]|(?<=\d)[.,](?=\d)){_LETTER}+)*(?:\+\+)?
    ) | {_CLITIC} | \S""",
    regex.VERBOSE | regex.V1,
)
_ENDS_SENTENCE = frozenset(".!?…。।")
_BREAK = regex.compile(r"\n\s*\n|\n(?![ \t]*\p{Ll})")  # a line that is only wrapped goes on in lower case


@dataclass(frozen=True)
class Words:
    """Parallel lists, with one entry for each word or mark."""

    text: str
    forms: list[str]  # as written, with straight apostrophes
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
            That part of the text, with its spacing and apostrophes as written.
        """
        return self.text[self.starts[first] : self.ends[stop - 1]]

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


def split_words(text: str, limit: int | None = None) -> Words:
    """Split a text into words and marks, and find where its sentences open.

    Args:
        text: One document or title.
        limit: The most words and marks to read. By default, all.

    Returns:
        The words and marks, with their offsets in `text`.
    """
    matches = list(islice(_TOKEN.finditer(text), limit))
    forms = [match[0].replace("’", "'") for match in matches]
    starts, ends = [match.start() for match in matches], [match.end() for match in matches]
    opens = [
        index == 0
        or forms[index - 1] in _ENDS_SENTENCE
        or (forms[index - 1][-3::2] == ".." and forms[index][0].isupper())  # "U.S." may end one too
        or ("\n" in text[ends[index - 1] : start] and bool(_BREAK.search(text, ends[index - 1], start + 1)))
        for index, start in enumerate(starts)
    ]
    return Words(text, forms, starts, ends, [match.lastgroup == "word" for match in matches], opens)
