"""Words that a PDF broke across two lines: "invest-" and "ment"."""

import json
import re
from functools import cache

from jaxtopics import shipped

# The line may have become a space when the text was copied. A longer run of letters is no part of a word.
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,30})([-‐\u00ad](?: ?\r?\n[ \t]*| ))([^\W_]{1,30})")
_MAY_BE_BROKEN = re.compile(r"[-‐\u00ad]\s(?<=[^\W\d_].\s)")
FILLER = "\u2060"  # the invisible word joiner
AFTER_A_PREFIX = frozenset("and or to und oder bzw sowie et ou en och og eller".split())  # as in "pre- and post-war"


@cache
def _english() -> frozenset[str]:
    """BERT's vocabulary serves as a dictionary: some 20,000 words, and endings such as "##tion"."""
    tokenizer = next(shipped.LABELER.glob("*/tokenizer.json"))
    return frozenset(json.loads(tokenizer.read_bytes())["model"]["vocab"])


def _is_word(letters: str) -> bool:
    return letters in _english() or letters.removesuffix("s") in _english()


def _mended(broken: re.Match[str]) -> str:
    """One word; a compound such as "part-time"; or the match as it is, if its hyphen is a dash."""
    first, gap, second = broken.groups()
    is_line_break = "\n" in gap
    if "\u00ad" in gap:  # a soft hyphen is never anything else
        return first + second
    if second in AFTER_A_PREFIX and not (is_line_break and _is_word((first + second).lower())):
        return broken[0]
    if len(first) > 1 and (second.islower() or (first.isupper() and second.isupper())):
        start, end = first.lower(), second.lower()
        is_ending = f"##{end}" in _english() and not _is_word(end)
        if _is_word(start + end) or is_ending or (is_line_break and not (_is_word(start) and _is_word(end))):
            return first + second
    is_compound = is_line_break and (second.islower() or second.isdigit())
    return f"{first}-{second}" if is_compound else broken[0]


def _mended_in_place(broken: re.Match[str]) -> str:
    whole, second = _mended(broken), broken[3]
    return whole.removesuffix(second).ljust(len(broken[0]) - len(second), FILLER) + second


def mend_line_breaks(text: str, keep_offsets: bool = False) -> str:
    """Join the words that were broken across lines.

    Args:
        text: As it was written.
        keep_offsets: Whether to leave a FILLER for each character that is taken out.

    Returns:
        The same text with those words whole.
    """
    if not _MAY_BE_BROKEN.search(text):
        return text
    return _BROKEN.sub(_mended_in_place if keep_offsets else _mended, text)
