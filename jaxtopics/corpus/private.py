"""Addresses, identifiers and terminal escapes: what is in a text, but must be in no topic's words or name."""

import re
from collections.abc import Callable
from functools import partial

import regex

IDENTIFIER_DIGITS = 5  # years, and products such as RTX3080, have four at most

# A letter of a script that has spaces: in the others, an address stands right beside the words around it.
_LETTER = r"[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]]"
_PART = rf"[{_LETTER}\d_\-]"  # of a host's name or of an identifier
_MAILBOX = rf"[{_PART}.+%'’]"
_PATH = rf"[{_LETTER}!-~]"
_FLAGS = regex.VERBOSE | regex.V1 | regex.IGNORECASE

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
_SUSPECT = re.compile(r"(?<!\S)[^\s\d@/=]*+[\d@/=]\S*|(?:www|WWW|Www)\.\S*")
_PHONE = re.compile(r"[+(]*\d(?:[\s().‐‑–/-]{0,3}\d){6,}")  # or any other long number, however it is spaced
HANDLE = re.compile(r"(?i)(?:\b(?:rt|via) )?(?<![\w.+%'’-])@\w+(?:\.\w+)*")
POSTCODE = re.compile(r"(?i)\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b")
MASK = "[removed]"
_PHONE_STAND_IN = "0" * IDENTIFIER_DIGITS  # so that an address or identifier around the number is still masked whole
_ESCAPE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*")
_DIGIT = re.compile(r"\d")
_CONTROL = regex.compile(r"[\p{Cc}\p{Bidi_Control}--[\u200e\u200f\u061c]]", regex.V1)


def _without_addresses(suspect: re.Match[str], mask: str | Callable[[regex.Match[str]], str]) -> str:
    text = suspect[0]
    text = _LINK.sub(mask, text) if "." in text or "://" in text else text
    return _EMAIL.sub(mask, text) if "@" in text else text


def _cleaned(suspect: re.Match[str], mask: str = " . ") -> str:
    text = _without_addresses(suspect, mask)
    return _IDENTIFIER.sub(mask, text) if len(text) >= IDENTIFIER_DIGITS else text


def without_escapes(text: str) -> str:
    """Take a terminal's escape sequences out of a text.

    Args:
        text: As it was written.

    Returns:
        The rest of it.
    """
    return _ESCAPE.sub("", text) if "\x1b" in text or "\x9b" in text else text


def without_private(text: str) -> str:
    """Take addresses, identifiers and terminal escapes out of a text.

    Args:
        text: As it was written, or in lower case.

    Returns:
        The text, with a full stop in place of each address and identifier, so that no phrase forms across one.
    """
    return _SUSPECT.sub(_cleaned, without_escapes(text))


def blank_lines(match: re.Match[str] | regex.Match[str]) -> str:
    """Stand in for a part of a text, so that all else keeps its offsets and no phrase forms across it.

    Args:
        match: The part.

    Returns:
        A line break for each of its characters.
    """
    return "\n" * len(match[0])


def blank_addresses(text: str) -> str:
    """Hide links, email addresses and handles, and move nothing else.

    Args:
        text: As it was written.

    Returns:
        A text of the same length, with `blank_lines` in their place.
    """
    text = _SUSPECT.sub(partial(_without_addresses, mask=blank_lines), text)
    return HANDLE.sub(blank_lines, text) if "@" in text else text


def masked(text: str) -> str:
    """Ready a text to be shown to someone else. People's names and street addresses are not found.

    Args:
        text: As it was written.

    Returns:
        The text, with MASK in place of each link, email address, handle, phone number, postcode and identifier.
    """
    text = _SUSPECT.sub(partial(_cleaned, mask=MASK), _PHONE.sub(_PHONE_STAND_IN, without_escapes(text)))
    return POSTCODE.sub(MASK, HANDLE.sub(MASK, text))


def without_controls(text: str) -> str:
    """Make a text safe for one line.

    Args:
        text: From anywhere.

    Returns:
        The text less its escape sequences, with a space for each character that `has_control` finds.
    """
    return _CONTROL.sub(" ", without_escapes(text))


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
    is_plain = not (has_control(phrase) or "@" in phrase or without_private(phrase) != phrase)
    return is_plain and len(_DIGIT.findall(phrase)) <= most_digits
