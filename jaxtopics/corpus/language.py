"""A corpus's languages, and their stop words and stems."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import regex
import stopwordsiso
from jaxtyping import Bool, Int

from jaxtopics.corpus.function_words import listed
from jaxtopics.corpus.tokens import Tokens, count_words
from jaxtopics.corpus.words import EMOJI, JOINER, PLAIN_RULES, folded, split_text

ENGLISH, UNKNOWN, EMOJI_ONLY = "en", "und", "und-Zsye"  # as in BCP 47
CLEAR_LEAD = 2  # function words more than any other language has, to tell a text's language: one may be French "car"
MIN_DENSITY = 0.15  # of a text's distinct words, that are function words of a language that it is in
MIN_TEXTS, COMMON = 3, 0.02  # in a language of a corpus; and the share from which the encoder must read it
SAMPLE = 20_000  # texts that further languages are looked for in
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
    """A language's long list, which tells it well and which the paper's preset leaves out. It has some content words.

    Args:
        language: An ISO 639-1 code.

    Returns:
        Single words: stopwordsiso's, or for English scikit-learn's, amended. Empty for a language that has no list.
    """
    if language == ENGLISH:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return frozenset((ENGLISH_STOP_WORDS - set(_CONTENT.split())) | set(_FUNCTION.split()))
    entries = (split_text(entry, PLAIN_RULES) for entry in stopwordsiso.stopwords(language))
    return frozenset(words[0] for words in entries if len(words) == 1)


@cache
def function_words(language: str) -> frozenset[str]:
    """A language's function words and negations: our own list, or where we have none, the long one.

    Args:
        language: An ISO 639-1 code.

    Returns:
        Single words, `folded`.
    """
    words = listed("words").get(language) or stop_words(language)
    return frozenset(map(folded, words.union(listed("negations").get(language, ()))))


def function_table(words: Sequence[str], languages: Sequence[str]) -> Bool[np.ndarray, "words languages"]:
    """Look words up in several languages.

    Args:
        words: A corpus's.
        languages: ISO codes.

    Returns:
        [words, languages]. True where the word is a function word of the language.
    """
    table, keys = np.zeros((len(words), len(languages)), bool), list(map(folded, words))
    numbers = {key: number for number, key in enumerate(keys)}
    for column, language in enumerate(languages):
        table[[numbers[key] for key in function_words(language) & numbers.keys()], column] = True
    return table


def text_languages(tokens: Tokens, is_function: Bool[np.ndarray, "words languages"]) -> Int[np.ndarray, " documents"]:
    """Tell each text's language among a few.

    Args:
        tokens: The corpus, with its function words still in.
        is_function: [words, languages]. From `function_table`, for two or more.

    Returns:
        [documents]. A column of the table; or the number of its columns, where no language has a clear lead.
    """
    hits = count_words(tokens).sign() @ is_function.astype(np.float32)
    ordered = np.sort(hits, axis=1)
    return np.where(ordered[:, -1] - ordered[:, -2] >= CLEAR_LEAD, hits.argmax(axis=1), is_function.shape[1])


def further_languages(tokens: Tokens, found: Sequence[str]) -> dict[str, float]:
    """Find the languages that only a few of a corpus's texts are in.

    Args:
        tokens: The corpus, with its function words still in.
        found: From `detect_languages`.

    Returns:
        The share of the texts that are clearly in each, by ISO code.
    """
    codes = [*found, *sorted(stopwordsiso.langs() - {*found})]
    is_function = function_table(tokens.words, codes)
    is_function[[word.isascii() and len(word) == 1 for word in tokens.words]] = False
    with_words = np.flatnonzero(np.diff(tokens.pointers))
    present = count_words(tokens.take(with_words[:: 1 + len(with_words) // SAMPLE])).sign()
    hits = present @ is_function.astype(np.float32)
    is_dense = hits >= MIN_DENSITY * np.diff(present.indptr)[:, None]
    known = list(range(len(found)))
    shares: dict[str, float] = {}
    while True:
        lead = hits - hits[:, known].max(axis=1, keepdims=True)
        is_clear = is_dense & (lead >= CLEAR_LEAD)
        is_new = is_function & ~is_function[:, known].any(axis=1, keepdims=True)
        distinct = (is_new & (present.T @ is_clear.astype(np.float32) > 0)).sum(axis=0)
        gains = (lead * is_clear).sum(axis=0) * (is_clear.sum(axis=0) >= MIN_TEXTS) * (distinct >= MIN_DISTINCT)
        if not gains.any():
            return shares
        known.append(int(gains.argmax()))
        shares[codes[known[-1]]] = float(is_clear[:, known[-1]].mean())


def is_mostly_emoji(tokens: Tokens) -> bool:
    """Whether emoji are a corpus's language. Anywhere else, a text of emoji alone says nothing usable.

    Args:
        tokens: The corpus.

    Returns:
        True if most of the texts that have any token have only emoji.
    """
    lengths = np.diff(tokens.pointers)
    emoji = np.bincount(tokens.documents[tokens.where(EMOJI.match)], minlength=len(tokens))
    return bool(2 * np.count_nonzero((emoji == lengths) & (lengths > 0)) > np.count_nonzero(lengths))


def detect_languages(tokens: Tokens) -> list[str]:
    """Tell a corpus's languages by their scripts and their stop words.

    Args:
        tokens: The corpus, with its stop words still in.

    Returns:
        ISO codes: any that its script shows, then the others, commonest first. Text with hardly any stop words is
        ENGLISH if it is in Latin letters, and otherwise UNKNOWN or EMOJI_ONLY.
    """
    if is_mostly_emoji(tokens):
        return [EMOJI_ONLY]
    frequencies = np.bincount(tokens.ids, minlength=len(tokens.words)) / max(1, len(tokens.ids))
    commonest = np.argsort(-frequencies, kind="stable")[:20_000]  # rarer words add little to any share
    left = {tokens.words[i]: frequencies[i] for i in commonest}  # those that no language found so far explains

    def share(script: str) -> float:
        match = regex.compile(script).match
        return sum(frequency for word, frequency in left.items() if not word.isascii() and match(word))

    foreign = share(r"[^\p{Latin}\P{L}]") > 0.2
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
