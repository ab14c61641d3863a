"""Users' text on a terminal stays text."""

import re

# Control characters but for tabs and line feeds, and those that reverse the text after them.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    """Make a text safe to print.

    Args:
        text: Anything that came from a user's data.

    Returns:
        The text, with each character that would act on a terminal spelt as JSON spells it.
    """
    return _ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
