"""Addresses, identifiers and terminal escapes: what is in a text, but must be in no topic's words or name."""

import re

import regex

IDENTIFIER_DIGITS = 5  # years, and products such as RTX3080, have four at most

# A letter of a script that has spaces: in the others, an address stands right beside the words around it.
_LETTER = r"[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]]"
_PART = rf"[{_LETTER}\d_\-]"  # of a host's name or of an identifier
_MAILBOX = rf"[{_PART}.+%'’]"
_PATH = rf"[{_LETTER}!-~]"
_FLAGS = regex.VERBOSE | regex.V1

# Each pattern starts only where a run of its characters does, so that the time is linear.
_EMAIL = regex.compile(rf"(?<!{_MAILBOX}) {_MAILBOX}++ @ {_PART}++ (?:\.{_PART}++)*", _FLAGS)
_LINK = regex.compile(
    rf"""(?: (?:https?|s?ftp|file|s3)://
           | www\.
           | (?<![{_PART}.]) (?:{_PART}++\.)++ (?!js/) [a-z]{{2,}}+ (?=/|\?\w+=)
         ) {_PATH}+""",
    _FLAGS,
)
_IDENTIFIER = regex.compile(
    rf"""(?<!{_PART})
         (?= (?:[{_PART}--\d]*+\d){{{IDENTIFIER_DIGITS}}}         # MRN4471902, INC-20-345
           | (?=[a-z\d]{{8}}) [a-z]*+ (?:\d++[a-z]++){{2}}        # a1b2c3de
         ) {_PART}++""",
    _FLAGS,
)
# These patterns are slow, so they see only the stretches between spaces that could match one.
_SUSPECT = re.compile(r"(?<!\S)[^\s\d@/=]*+[\d@/=]\S*|www\.\S*")
_ESCAPE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*")
_DIGIT = re.compile(r"\d")
_CONTROL = regex.compile(r"[\p{Cc}\p{Bidi_Control}--[\u200e\u200f\u061c]]", regex.V1)


def _cleaned(suspect: re.Match[str]) -> str:
    text = suspect[0]
    text = _LINK.sub(" . ", text) if "." in text or "://" in text else text
    text = _EMAIL.sub(" . ", text) if "@" in text else text
    return _IDENTIFIER.sub(" . ", text) if len(text) >= IDENTIFIER_DIGITS else text


def without_private(text: str) -> str:
    """Take addresses, identifiers and terminal escapes out of a text.

    Args:
        text: Already in lower case, which the patterns assume.

    Returns:
        The text, with a full stop in place of each address and identifier, so that no phrase forms across one.
    """
    text = _ESCAPE.sub("", text) if "\x1b" in text or "\x9b" in text else text
    return _SUSPECT.sub(_cleaned, text)


def has_control(text: str) -> bool:
    """Whether a text has a character that acts on a terminal.

    Args:
        text: A name or a phrase that is to be shown on one line.

    Returns:
        True for a control character, tabs and line breaks included, or one that reverses the text after it.
    """
    return bool(_CONTROL.search(text))


def is_safe_to_quote(phrase: str, most_digits: int = IDENTIFIER_DIGITS - 1) -> bool:
    """Whether a few words from a document may stand in a topic's name.

    Args:
        phrase: As it was written.
        most_digits: In all, however they are spaced, since a phone number's often are.

    Returns:
        False if it has an address, a handle, an identifier, more digits than that, or a control character.
    """
    lower = phrase.lower()
    is_plain = not (has_control(phrase) or "@" in phrase or without_private(lower) != lower)
    return is_plain and len(_DIGIT.findall(phrase)) <= most_digits
