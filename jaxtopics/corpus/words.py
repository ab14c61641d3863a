"""Split a text of any script into words. A saved model reads texts by the version of these rules that fitted it."""

import html
import re
import unicodedata
from functools import lru_cache
from itertools import chain

import regex

from jaxtopics.corpus.function_words import fillers_after
from jaxtopics.corpus.line_breaks import mend_line_breaks
from jaxtopics.corpus.private import HANDLE, POSTCODE, without_escapes, without_private

FIRST_RULES = 1  # of format 1
PLAIN_RULES = 2  # as the paper's: runs of letters. They leave out identifiers too
WHOLE_RULES = 3  # the default's, which keep 5G, X-ray and IT, and read negations

BREAK = ""  # stands for punctuation while tokenising
JOINER = "_"  # between the words of a phrase
ACRONYM = "\u2063"  # an invisible mark after "it" where that was written IT, and so is no pronoun
ACRONYMS = frozenset(["it", "us", "who"])  # capitals on any other function word are emphasis

_PAIRED = r"\p{Han}\p{Hiragana}\p{Line_Break=SA}"  # scripts with no spaces: these are read in pairs of signs
UNSPACED = regex.compile(rf"[{_PAIRED}\p{{Katakana}}]")
EMOJI = regex.compile(r"(?![©®™])[\p{Extended_Pictographic}\p{Regional_Indicator}]")
_PAIRED_RUN, _SIGN = regex.compile(rf"[{_PAIRED}]"), regex.compile(r"\X")
_UNSPACED_WORD = rf"\p{{Katakana}}[\p{{Katakana}}ー]* | [[{_PAIRED}]&&[\p{{L}}\p{{M}}]]+"
_LETTER = rf"[\p{{L}}--[{_PAIRED}]]"
_LETTERS = rf"{_LETTER}[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--[{_PAIRED}\p{{Katakana}}\ufe0f]]*"  # digits may follow
_PLAIN_WORD = regex.compile(
    rf"({_UNSPACED_WORD} | {_LETTERS}(?:\+\+|\#(?!\w))?) | \p{{N}}[\p{{N}}a-z]* | [^\s\p{{L}}\p{{N}}\-]+",
    regex.VERBOSE | regex.V1,
)
_WHOLE_WORD = regex.compile(
    rf"""( {_UNSPACED_WORD}
         | (?: [a-z]{{1,2}}&[a-z]{{1,2}} | [a-z]/[a-z] | 24/7 ) \b                             # A&E, I/O
         | (?: [a-z]++ | ^ ) \. (?:js|net) \b                                                # Node.js, .NET
         | [a-z] (?:\.[a-z]\b){{1,5}} \.?                                                     # U.K.
         | \d{{3}} \([a-z]\)                                                                  # 401(k)
         | (?: {_LETTERS} | \d{{1,4}} (?: [a-z]++\d?+(?![a-z\d]) | (?=-[a-z]) ) )              # 5G, 24-hour
           (?: [-‐'’]{_LETTERS} | -\d{{1,3}}[a-z]?\b (?![-.:/]\d) ){{0,3}}                      # X-ray, COVID-19
           (?: \+\+ | \#(?!\w) | {ACRONYM} )?                                                # C++, C#
         | (?: \d{{1,2}}\.\d | \d{{1,4}} ) \b (?![-.,:/]\d|%)                                   # a short number
         | (?={EMOJI.pattern}) \X
         )
         | [$£€]? \p{{N}}++ (?:[-.,:/]\p{{N}}++)*+ [a-z]*+ | \.(?:com|org|edu|gov|co\.uk)\b
         | [^\s\p{{L}}\p{{N}}\-/]""",
    regex.VERBOSE | regex.V1,
)

_ADDRESS_IN_FIRST_RULES = regex.compile(r"(?:https?://|www\.)[!-~]+|(?<![\w.+-])[a-z0-9_.+-]++@[a-z0-9-]+\.[a-z0-9.-]+")
ENTITY = regex.compile(r"&#?\w{1,32};")
TAG = regex.compile(
    r"(?i)</[a-z][a-z0-9]*>|<(?:br|hr|p|b|i|u|em|strong|div|span|ul|ol|li) ?/?>|<[a-z]+ [a-z-]+=[^<>]*>"
)
_SPACE_IN_NUMBER, _SPACED_AMPERSAND = re.compile(r"([0-9]) (?=[0-9]+\b)"), re.compile(r"\b([a-z]) & ([a-z])\b")
_POSTCODE_END = re.compile(r" \d[a-z]{2}\b")  # far quicker to look for
_ACRONYM = re.compile("|".join(sorted(ACRONYMS)).upper())
_BEFORE_NO_ACRONYM, _AFTER_NO_ACRONYM = re.compile(r"(?:\w|[A-Z]{2} )\Z"), re.compile(r"\w|['’][A-Z]| [A-Z]{2}")
_TURKISH = re.compile("[ğĞşŞıİ]")
# Marks past the 30th on one letter, Unicode's own bound for real text, take quadratic time to put in order.
_STACKED = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")
_INVISIBLE = regex.compile("[\u00ad\u2060\ufeff]")
_EMOJI_VARIANT = regex.compile(r"[\p{Emoji_Modifier}\ufe0f]")

CONTRACTED_NOT = r"\w+n['’]t|cannot|(?:do|does|did|is|are|was|were|has|have|had|ca|wo|could|should|would|ai)nt"
_CONTRACTED_NOT = re.compile(CONTRACTED_NOT)
_ELIDED = frozenset("c d j l m n s t qu jusqu lorsqu all dall dell nell sull quest un".split())  # as in l'eau
_SAME_LETTERS = str.maketrans("ıёάέήίόύώ", "iеαεηιουω", "-")  # capitals lose these differences, and typists do


def without_stacks(text: str) -> str:
    """Make a text quick to normalise.

    Args:
        text: In any script.

    Returns:
        The text with at most 30 marks on a letter.
    """
    return _STACKED.sub(r"\1", text)


def normalize(text: str) -> str:
    """One spelling for each word.

    Args:
        text: In any script.

    Returns:
        The text with composed accents, plain forms of ligatures and no soft hyphens, in lower case.
    """
    if text.isascii():
        return text.lower()
    text = without_stacks(_INVISIBLE.sub("", text))
    return unicodedata.normalize("NFKC", text).replace("İ", "I").lower()


def folded(word: str) -> str:
    """Make the spellings of one word equal: "wi-fi" and "wifi", or "straße" and "strasse".

    Args:
        word: As `split_text` gives it.

    Returns:
        A key to compare by, which is not for showing.
    """
    return word.casefold().translate(_SAME_LETTERS)


def _usual_form(word: str) -> str:
    """A match of `_WHOLE_WORD`, less the marks and endings that make no other word of it."""
    if word.isalnum() or not word:
        return "not" if _CONTRACTED_NOT.fullmatch(word) else word
    if _CONTRACTED_NOT.fullmatch(word):
        return "not"
    if EMOJI.match(word):
        return _EMOJI_VARIANT.sub("", word)
    if word.startswith("u.s") and not word[3:].strip("."):
        return "us" + ACRONYM
    word = re.sub(r"[()]|(?<=\b[a-z])\.(?!js|net)", "", word).replace("‐", "-")
    before, apostrophe, after = word.replace("’", "'").removesuffix("'s").partition("'")
    if apostrophe and before in _ELIDED:
        return after
    is_ending = len(after) <= 2 or len(before) > 2  # as in we'll and İzmir'de, but not O'Brien
    return before if is_ending and before != "aujourd" else before + apostrophe + after


@lru_cache(2**17)
def _words_between_spaces(stretch: str) -> tuple[str, ...]:
    """The patterns are slow, and most stretches have been seen before."""
    return tuple(map(_usual_form, _WHOLE_WORD.findall(without_private(stretch))))


def _marked(acronym: re.Match[str]) -> str:
    """Beside another word in capitals, it is shouting."""
    text, (start, end) = acronym.string, acronym.span()
    is_other = _BEFORE_NO_ACRONYM.search(text, max(0, start - 3), start) or _AFTER_NO_ACRONYM.match(text, end)
    return acronym[0] if is_other else acronym[0] + ACRONYM


def _without_fillers(words: list[str]) -> list[str]:
    """Bring each negation up to the word that it negates."""
    fillers, kept, start = fillers_after(), [], 0
    for place in [place for place, word in enumerate(words) if word in fillers]:
        kept += words[start : place + 1]
        start = max(start, place + 1)
        while start < len(words) and words[start] in fillers[words[place]]:
            start += 1
    return kept + words[start:]


def _whole_words(text: str) -> list[str]:
    text = mend_line_breaks(text)
    text = _ACRONYM.sub(_marked, text) if any(acronym.upper() in text for acronym in ACRONYMS) else text
    if not text.isascii() and _TURKISH.search(text):
        text = unicodedata.normalize("NFC", without_stacks(text)).replace("I", "ı")
    text = _SPACE_IN_NUMBER.sub(r"\1,", without_escapes(normalize(text)))
    text = HANDLE.sub(" . ", text) if "@" in text else text
    text = POSTCODE.sub(" . ", text) if _POSTCODE_END.search(text) else text
    text = _SPACED_AMPERSAND.sub(r"\1&\2", text) if " & " in text else text
    return _without_fillers(list(chain.from_iterable(map(_words_between_spaces, text.split()))))


def _pairs(run: str) -> list[str]:
    signs = _SIGN.findall(run)
    return [first + second for first, second in zip(signs, signs[1:], strict=False)] or signs


def words_and_breaks(text: str, rules: int = WHOLE_RULES) -> list[str]:
    """Split a text.

    Args:
        text: As it was written.
        rules: Which version to follow.

    Returns:
        Its words, with BREAK wherever punctuation or something that was left out parts two.
    """
    text = TAG.sub(" . ", text) if "<" in text else text
    text = ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text
    if rules == WHOLE_RULES:
        words = _whole_words(text)
    elif rules == PLAIN_RULES:
        words = _PLAIN_WORD.findall(without_private(normalize(text)))
    else:
        words = _PLAIN_WORD.findall(_ADDRESS_IN_FIRST_RULES.sub(" . ", normalize(text)))
    if text.isascii() or not _PAIRED_RUN.search(text):
        return words
    return [part for word in words for part in (_pairs(word) if _PAIRED_RUN.match(word) else [word])]


def split_text(text: str, rules: int = WHOLE_RULES) -> list[str]:
    """The words of a text.

    Args:
        text: As it was written.
        rules: Which version to follow.

    Returns:
        Its words in order and in lower case, less HTML, addresses and identifiers. Chinese, Japanese, Thai and other
        scripts with no spaces give overlapping pairs of signs.
    """
    return [word.removesuffix(ACRONYM) for word in words_and_breaks(text, rules) if word != BREAK]


def as_term(text: str, rules: int = WHOLE_RULES) -> str:
    """A word or phrase as the vocabulary spells it.

    Args:
        text: As a user would write it, such as "Credit card".
        rules: Which version to follow.

    Returns:
        The term, such as "credit_card". It is blank if the text has no words.
    """
    return JOINER.join(split_text(text, rules))
