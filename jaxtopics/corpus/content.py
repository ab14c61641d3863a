"""The words that say something. Each text loses its own language's function words, and a negation joins its word."""

import re
from collections.abc import Collection, Sequence

import numpy as np
from jaxtyping import Bool

from jaxtopics.corpus.function_words import listed
from jaxtopics.corpus.language import EMOJI_ONLY, function_table, text_languages
from jaxtopics.corpus.tokens import Tokens
from jaxtopics.corpus.words import ACRONYM, ACRONYMS, EMOJI, JOINER, UNSPACED

MAX_WORD_LENGTH = 40  # a longer run of letters is data, such as base64, and no word
UNITS = frozenset(
    """st nd rd th am pm s h x hr hrs hour hours min mins minute minutes sec secs seconds day days week weeks wks month
    months yr yrs year years times kg mg ml km cm mm lb lbs oz ft mph miles percent thousand million billion
    bn""".split()
)
_MEASURE = re.compile(r"[\d.]+([a-z]*)")
_LABEL = re.compile(r"\d{1,3}|\d{1,2}\.\d|[a-z]")


def stands_alone(word: str, languages: Sequence[str]) -> bool:
    """Whether a word that is no function word could be a term.

    Args:
        word: One token.
        languages: The corpus's. An emoji is a term only where they are most of the text.

    Returns:
        False for a single letter, a number, a measure such as 10am, and data.
    """
    if not word.isascii() and EMOJI.match(word):
        return EMOJI_ONLY in languages
    if measure := _MEASURE.fullmatch(word):
        return measure[1] != "" and measure[1] not in UNITS
    return 1 < len(word) <= MAX_WORD_LENGTH or bool(UNSPACED.match(word))


class Roles:
    """What each token does in its text. Every attribute is a mask of [tokens].

    Args:
        tokens: A corpus, split by the rules that keep terms whole.
        languages: Those that its texts may be in.
        terms: A fitted vocabulary's words, which count as content in a text whose language is in doubt.

    Attributes:
        is_function: A function word in its text's language; if that is in doubt, in any of them.
        is_negation: Such as "not".
        is_content: It could be a term.
        is_label: A letter or number that may belong to the word before it, as in vitamin D and Windows 11.
        negates_next: A negation of the word that follows.
        negates_last: A negation of the word before, as in "funktioniert nicht".
    """

    def __init__(self, tokens: Tokens, languages: Sequence[str], terms: Collection[str] = ()) -> None:
        is_function = function_table(tokens.words, languages)
        is_negation = np.array([tokens.among_words(listed("negations").get(code, ())) for code in languages]).T
        language = text_languages(tokens, is_function)[tokens.documents] if len(languages) > 1 else 0

        def in_own_language(table: Bool[np.ndarray, "words languages"], unless: np.ndarray) -> np.ndarray:
            in_doubt = table.any(axis=1) & ~unless
            return np.column_stack([table, in_doubt])[tokens.ids, language]

        is_term = tokens.among_words(set(terms) - ACRONYMS)
        self.is_function = in_own_language(is_function, unless=is_term)
        self.is_negation = in_own_language(is_negation, unless=is_term)
        self.is_content = tokens.where(lambda word: stands_alone(word, languages)) & ~self.is_function

        before_content = tokens.joins & np.roll(self.is_content, -1)
        after_content = np.roll(tokens.joins & self.is_content, 1)
        before_unit = tokens.joins & np.roll(tokens.among_words(UNITS)[tokens.ids], -1)
        self.is_label = tokens.where(_LABEL.fullmatch) & after_content & ~before_unit & ~self.is_function
        self.negates_next = self.is_negation & before_content
        may_trail = self.is_negation & tokens.among_words(listed("trailing_negations")["any"])[tokens.ids]
        self.negates_last = may_trail & after_content & ~before_content & ~np.roll(self.negates_next, 2)


def content_words(tokens: Tokens, languages: Sequence[str], kept: Sequence[str], terms: Collection[str] = ()) -> Tokens:
    """Take out all but the words that terms are made of.

    Args:
        tokens: A corpus, split by the rules that keep terms whole.
        languages: Those that its texts may be in.
        kept: Words and phrases that the user asked for, which stay whatever they are.
        terms: As in `Roles`.

    Returns:
        The same documents under new word numbers. A negated word, such as not_clean, is one token, and so is a kept
        phrase. So "clean" counts only where it was meant.
    """
    for phrase in kept:
        tokens = tokens.fused(tokens.find(phrase), phrase.count(JOINER) + 1) if JOINER in phrase else tokens
    roles = Roles(tokens, languages, terms)
    starts = roles.negates_next | np.roll(roles.negates_last, -1)
    stays = roles.is_content | roles.is_label | roles.negates_next | roles.negates_last
    stays |= tokens.where(lambda word: word.removesuffix(ACRONYM) in kept) if kept else False
    content = tokens.keep(stays).fused(np.flatnonzero(starts[stays]), 2)
    return content.respelled([word.replace(ACRONYM, "") for word in content.words])
