"""Texts that many rows repeat: form letters, and non-answers such as "N/A"."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from jaxtyping import Bool
from scipy import sparse

MIN_COPIES, COPIES_SHARE = 10, 0.02  # enough for a text to be a topic of its own
MIN_NON_ANSWERS = 3
LONGEST_QUOTE = 20  # characters


def first_copies(texts: list[str]) -> Bool[np.ndarray, " rows"]:
    """The rows to learn from. More copies of a text would crowd out the other topics, and its own words."""
    most = max(MIN_COPIES, COPIES_SHARE * len(set(texts)))
    seen: Counter[str] = Counter()

    def admit(text: str) -> bool:
        seen[text] += 1
        return seen[text] <= most

    return np.fromiter(map(admit, texts), bool, len(texts))


def non_answers(texts: list[str], counts: sparse.csr_array) -> Bool[np.ndarray, " rows"]:
    """Texts that recur and yet have no term, which only stop words, numbers and marks can do."""
    bare = np.flatnonzero(np.diff(counts.indptr) == 0)
    uses = Counter(texts[row].strip().casefold() for row in bare)
    found = np.zeros(len(texts), bool)
    found[bare] = [uses[texts[row].strip().casefold()] >= MIN_NON_ANSWERS for row in bare]
    return found


def non_answer_name(texts: Iterable[str]) -> str:
    """For a topic with no words. It quotes only what is short and common, since a saved model holds no document."""
    common = Counter(text.strip() for text in texts).most_common(3)
    quotes = [f'"{text}"' for text, uses in common if uses >= MIN_NON_ANSWERS and len(text) <= LONGEST_QUOTE]
    return f"No content: {', '.join(quotes)}" if quotes else ""
