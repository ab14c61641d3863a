"""Rows that say nothing: "N/A", "Did not answer", "keine Angabe", a dash or an emoji.

Each text is judged alone and by its letters, so that `fit` and `transform` agree, with any model and any encoder.
"""

import tomllib
import unicodedata
from collections import Counter, defaultdict
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import regex
from jaxtyping import Bool
from rapidfuzz import process
from rapidfuzz.distance import OSA

MOST_CHARACTERS = 100  # of a stock reply, however polite
MOST_WORDS = 8  # in one phrase of the lists, or signs in Chinese and Japanese
LONG = 7  # letters. A slip in a shorter word often makes another: "can't pay" is no slip for "can't say"
KEPT_LETTERS = 2  # at a reply's start, which people seldom mistype

_LETTER = regex.compile(r"\p{L}")
_ONE_KEY_HELD = regex.compile(r"(?i)\W*([a-z])\1{3,}\W*")  # three may be a name, as in AAA
_ACCENT_OR_APOSTROPHE = regex.compile(r"[\u0300-\u036f\u064b-\u0655'’`´]")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{L}\p{M}\p{N}]+")
_STRETCHED = regex.compile(r"(.)(?:\1{2,}|\1\b)")  # as in "noooo" and "nonee"


class _Lists(NamedTuple):
    """non_answers.toml. A phrase is known by its letters alone, so that spacing and punctuation make no difference."""

    replies: dict[str, list[str]]  # with each one's words
    padding: set[str]
    real: set[tuple[str, ...]]  # as their words
    long_replies: dict[str, list[str]]  # by their first letters


def _words(text: str) -> list[str]:
    """With no case, accents or stretched letters."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).replace("ı", "i")
    return _WORD.findall(_STRETCHED.sub(r"\1", _ACCENT_OR_APOSTROPHE.sub("", text).casefold()))


@cache
def _lists() -> _Lists:
    tables = tomllib.loads(files(__package__).joinpath("non_answers.toml").read_text(encoding="utf-8"))
    replies, padding, real = (
        [phrase.strip() for phrases in tables[kind].values() for phrase in phrases.split(",")]
        for kind in ("replies", "padding", "real")
    )
    by_letters = {"".join(words): words for words in map(_words, replies)}
    long_replies = defaultdict(list)
    for letters in by_letters:
        if len(letters) >= LONG and letters.isascii():
            long_replies[letters[:KEPT_LETTERS]].append(letters)
    padding_letters = {"".join(words) for words in map(_words, padding)}
    return _Lists(by_letters, padding_letters, {tuple(words) for words in map(_words, real)}, dict(long_replies))


def _is_reply(letters: str, words: int) -> bool:
    """A letter may be left out or swapped with the next. One may be wrong or added only in a long word."""
    lists = _lists()
    if letters in lists.replies:
        return True
    candidates = lists.long_replies.get(letters[:KEPT_LETTERS], ())
    for reply, _, _ in process.extract_iter(letters, candidates, scorer=OSA.distance, score_cutoff=1):
        if words > len(lists.replies[reply]):  # a stray space would be a second slip
            continue
        short_words = [word for word in lists.replies[reply] if len(word) < LONG]
        has_long_word = len(short_words) < len(lists.replies[reply])
        if Counter(letters) <= Counter(reply) or (has_long_word and all(word in letters for word in short_words)):
            return True
    return False


def is_non_answer(text: str) -> bool:
    """Tell a text that says nothing from a short real answer.

    Args:
        text: As it was written.

    Returns:
        True if it has no letter, or is one key held down, or is made of stock replies and their padding alone.
    """
    if not _LETTER.search(text) or _ONE_KEY_HELD.fullmatch(text):
        return True
    if len(text) > MOST_CHARACTERS:
        return False
    words = _words(text)
    if tuple(words) in _lists().real:
        return False
    has_reply = {0: False}  # for each place that whole phrases lead up to: whether a reply is among them
    for start in filter(has_reply.__contains__, range(len(words))):
        for end in range(start + 1, min(len(words), start + MOST_WORDS) + 1):
            letters = "".join(words[start:end])
            if (is_reply := _is_reply(letters, end - start)) or letters in _lists().padding:
                has_reply[end] = has_reply.get(end, False) or has_reply[start] or is_reply
    return has_reply.get(len(words), False)


def find_non_answers(texts: list[str]) -> Bool[np.ndarray, " rows"]:
    """`is_non_answer`, for a corpus.

    Args:
        texts: One for each row.

    Returns:
        [rows]. True for a non-answer, and for a blank.
    """
    found = set(filter(is_non_answer, set(texts)))
    return np.fromiter(map(found.__contains__, texts), bool, len(texts))
