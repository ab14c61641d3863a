"""A corpus's languages, and their stop words and stems."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import regex
import stopwordsiso

from jaxtopics.corpus.tokens import JOINER, Tokens, split_text

ENGLISH, UNKNOWN = "en", "und"
MIN_SHARE = 0.06  # of all tokens, that a language's stop words must add: a stray quotation falls short
MIN_DISTINCT = 6  # stop words seen, so that a few chance matches name no language
SCRIPTS = {"ja": r"[\p{Hiragana}\p{Katakana}]", "zh": r"\p{Han}", "th": r"\p{Thai}", "ko": r"\p{Hangul}"}
SNOWBALL = {
    "ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish",
    "fr": "french", "hu": "hungarian", "it": "italian", "nl": "dutch", "no": "norwegian", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sv": "swedish",
}  # fmt: skip
# scikit-learn's English list is the most careful at hand, but it has a few content words and lacks these.
_CONTENT = "bill system fire interest mill computer thick thin cry front bottom top empty detail"
_FUNCTION = (
    "aren couldn didn doesn don dont hadn hasn haven isn shouldn wasn weren won wouldn ain ll ve im ive thats "
    "does did doing done having shall just really like got gets getting going let lets make makes say says said "
    "want wants need needs thing things lot way yes ok okay quite actually maybe probably unto vs"
)


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's function words: stopwordsiso's list, or for English scikit-learn's, amended.

    Args:
        language: An ISO 639-1 code.

    Returns:
        Single words, spelt as `split_text` gives them. Empty for a language that has no list.
    """
    if language == ENGLISH:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return frozenset((ENGLISH_STOP_WORDS - set(_CONTENT.split())) | set(_FUNCTION.split()))
    entries = map(split_text, stopwordsiso.stopwords(language))
    return frozenset(words[0] for words in entries if len(words) == 1)


def detect_languages(tokens: Tokens) -> list[str]:
    """Tell a corpus's languages by their scripts and their stop words.

    Args:
        tokens: The corpus, with its stop words still in.

    Returns:
        ISO codes: any that its script shows, then the others, commonest first. Text with hardly any stop words is
        ENGLISH if it is in Latin letters, and otherwise UNKNOWN.
    """
    frequencies = np.bincount(tokens.ids, minlength=len(tokens.words)) / max(1, len(tokens.ids))
    commonest = np.argsort(-frequencies, kind="stable")[:20_000]  # rarer words add little to any share
    left = {tokens.words[i]: frequencies[i] for i in commonest}  # those that no language found so far explains

    def share(script: str) -> float:
        match = regex.compile(script).match
        return sum(frequency for word, frequency in left.items() if not word.isascii() and match(word))

    foreign = share(r"\P{Latin}") > 0.2
    found = [code for code, script in SCRIPTS.items() if foreign and share(script) > 0.1][:1]
    others = sorted(stopwordsiso.langs() - SCRIPTS.keys())
    while True:
        hits = {
            code: [left[word] for word in sorted(stop_words(code) & left.keys()) if len(word) > 1] for code in others
        }
        # A language counts without its three commonest hits, which may be another's content words.
        best = max(others, key=lambda code: sum(sorted(hits[code])[:-3]))
        if (
            len(hits[best]) < MIN_DISTINCT
            or sum(sorted(hits[best])[:-3]) < MIN_SHARE / 2
            or sum(hits[best]) < MIN_SHARE
        ):
            return found or [UNKNOWN if foreign else ENGLISH]
        found.append(best)
        left = {word: frequency for word, frequency in left.items() if word not in stop_words(best)}


def stemmer(languages: Sequence[str]) -> Callable[[str], str]:
    """Make a function that maps the forms of a word or phrase ("game", "games") to one string.

    Args:
        languages: ISO codes. Only the first is used.

    Returns:
        The function. It changes nothing if NLTK does not know the language.
    """
    from nltk.stem.snowball import SnowballStemmer

    stem = SnowballStemmer(SNOWBALL[languages[0]]).stem if languages[0] in SNOWBALL else str
    return lambda term: JOINER.join(map(stem, term.split(JOINER)))
