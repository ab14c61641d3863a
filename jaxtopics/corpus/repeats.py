"""Texts that many rows repeat, such as form letters."""

from collections import Counter

import numpy as np
from jaxtyping import Bool

MIN_COPIES, COPIES_SHARE = 10, 0.02  # enough for a text to be a topic of its own


def first_copies(texts: list[str]) -> Bool[np.ndarray, " rows"]:
    """The rows to learn from. More copies of a text would crowd out the other topics, and its own words.

    Args:
        texts: Every row's. Only exact copies count.

    Returns:
        [rows]. True for a text's first MIN_COPIES copies, or COPIES_SHARE of the distinct texts if that is more.
    """
    most = max(MIN_COPIES, COPIES_SHARE * len(set(texts)))
    seen: Counter[str] = Counter()

    def admit(text: str) -> bool:
        seen[text] += 1
        return seen[text] <= most

    return np.fromiter(map(admit, texts), bool, len(texts))


def independent_rows(texts: list[str]) -> Bool[np.ndarray, " rows"]:
    """The rows that speak for different people. A few copies of a text are one person's; many are a form letter.

    Args:
        texts: Every row's. Only exact copies count.

    Returns:
        [rows]. True for a text's first copy, and for all of them if there are MIN_COPIES or more.
    """
    uses = Counter(texts)
    first_rows = {text: row for row, text in reversed(list(enumerate(texts)))}
    return np.array([first_rows[text] == row or uses[text] >= MIN_COPIES for row, text in enumerate(texts)], bool)
