"""Texts that many rows repeat: form letters, and non-answers such as "N/A"."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from jaxtyping import Bool
from scipy import sparse

from jaxtopics.corpus.private import is_safe_to_quote

MIN_COPIES, COPIES_SHARE = 10, 0.02  # enough for a text to be a topic of its own
MIN_NON_ANSWERS = 3  # copies, so that a stock reply is told from one person's words
LONGEST_QUOTE = 20  # characters: room for a stock reply, but not for a document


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


def non_answers(texts: list[str], counts: sparse.csr_array) -> Bool[np.ndarray, " rows"]:
    """Texts that recur and yet have no term, which only stop words, numbers and marks can do.

    Args:
        texts: Every row's. Case, and spaces at the ends, are ignored.
        counts: [rows, terms]. Only which rows are empty matters.

    Returns:
        [rows]. True for a non-answer.
    """
    bare = np.flatnonzero(np.diff(counts.indptr) == 0)
    uses = Counter(texts[row].strip().casefold() for row in bare)
    found = np.zeros(len(texts), bool)
    found[bare] = [uses[texts[row].strip().casefold()] >= MIN_NON_ANSWERS for row in bare]
    return found


def non_answer_name(texts: Iterable[str]) -> str:
    """Name a topic with no words. A saved model holds no document, so this quotes only the short and impersonal.

    Args:
        texts: The topic's documents.

    Returns:
        A name such as 'No content: "N/A", "none"', or a blank if there is nothing to quote.
    """
    common = Counter(text.strip() for text in texts).most_common(3)
    short = [text for text, uses in common if uses >= MIN_NON_ANSWERS and len(text) <= LONGEST_QUOTE]
    quotes = [f'"{text}"' for text in short if is_safe_to_quote(text, most_digits=0)]
    return f"No content: {', '.join(quotes)}" if quotes else ""
