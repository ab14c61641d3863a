"""Texts that many rows repeat: form letters, and non-answers such as "N/A"."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from jaxtyping import Bool
from scipy import sparse

from jaxtopics.corpus.private import is_safe_to_quote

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


def independent_rows(texts: list[str]) -> Bool[np.ndarray, " rows"]:
    """The rows that speak for different people. A few copies of a text are one person's; many are a form letter."""
    uses = Counter(texts)
    first_rows = {text: row for row, text in reversed(list(enumerate(texts)))}
    return np.array([first_rows[text] == row or uses[text] >= MIN_COPIES for row, text in enumerate(texts)], bool)


def non_answers(texts: list[str], counts: sparse.csr_array) -> Bool[np.ndarray, " rows"]:
    """Texts that recur and yet have no term, which only stop words, numbers and marks can do."""
    bare = np.flatnonzero(np.diff(counts.indptr) == 0)
    uses = Counter(texts[row].strip().casefold() for row in bare)
    found = np.zeros(len(texts), bool)
    found[bare] = [uses[texts[row].strip().casefold()] >= MIN_NON_ANSWERS for row in bare]
    return found


def non_answer_name(texts: Iterable[str]) -> str:
    """For a topic with no words. A saved model holds no document, so it quotes only the short and impersonal."""
    common = Counter(text.strip() for text in texts).most_common(3)
    short = [text for text, uses in common if uses >= MIN_NON_ANSWERS and len(text) <= LONGEST_QUOTE]
    quotes = [f'"{text}"' for text in short if is_safe_to_quote(text, most_digits=0)]
    return f"No content: {', '.join(quotes)}" if quotes else ""
