"""Choose a corpus's terms."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from jaxtyping import Bool, Float

from jaxtopics.corpus.language import detect_languages, stemmer, stop_words
from jaxtopics.corpus.phrases import find_phrases, join_phrases
from jaxtopics.corpus.tokens import JOINER, TEXT_RULES, UNSPACED, Tokens, as_term, count_words
from jaxtopics.errors import require
from jaxtopics.settings import MAX_VOCABULARY, PRESETS, Settings

logger = logging.getLogger(__name__)

SHOWN = 10  # words of each topic, as the papers score them
MAX_WORD_LENGTH = 40  # a longer run of letters is data, such as base64, and no word
NEVER_SHOWN = -1e9  # as a word's score
ENOUGH_WORDS = 100  # a corpus left with fewer keeps its rarer words, and then its common ones
MIN_DOCUMENTS = 2  # that a saved word comes from, unless the user says otherwise: one row's own words are private


@dataclass(frozen=True)
class Vocabulary:
    """A model's terms, and how to find them in a text."""

    words: list[str]  # commonest first
    phrases: list[str]  # that `select` joins; or takes out, if they are not among the words
    stems: list[str]  # equal for forms of one word, of which a topic shows only one
    languages: list[str]
    text_rules: int = TEXT_RULES  # that its texts were tokenised by

    @cached_property
    def index(self) -> dict[str, int]:
        """Each term's number."""
        return {word: number for number, word in enumerate(self.words)}

    def select(self, tokens: Tokens) -> Tokens:
        """Find our terms in a corpus.

        Args:
            tokens: Every word of its documents.

        Returns:
            The same documents with phrases joined and only our terms left, under our numbers.
        """
        tokens = tokens.without([phrase for phrase in self.phrases if phrase not in self.index])
        tokens = join_phrases(tokens, [phrase for phrase in self.phrases if phrase in self.index])
        ids = np.array([self.index.get(word, -1) for word in tokens.words], np.int32)[tokens.ids]
        return Tokens(self.words, ids, tokens.pointers, tokens.joins).keep(ids >= 0)

    @cached_property
    def _most_forms(self) -> int:
        return max(Counter(self.stems).values())

    def top_words(self, scores: Float[np.ndarray, "topics words"], n: int = SHOWN) -> list[list[str]]:
        """Read topics' words from their scores.

        Args:
            scores: [topics, words]. The higher, the better.
            n: The most words for a topic.

        Returns:
            Each topic's words, best first, with no two forms of one word.
        """
        scores = np.asarray(scores)
        depth = int(np.clip(n * self._most_forms, 1, len(self.words)))  # holds n stems, so only these are sorted
        topics = []
        for row, least in zip(scores, np.partition(scores, -depth, axis=1)[:, -depth], strict=True):
            candidates = np.flatnonzero(row >= least)
            shown: dict[str, str] = {}
            for word in candidates[np.argsort(-row[candidates], kind="stable")].tolist():
                if len(shown) >= n or row[word] <= NEVER_SHOWN:
                    break
                shown.setdefault(self.stems[word], self.words[word])
            topics.append(list(shown.values()))
        return topics


def _unwanted(tokens: Tokens, languages: Iterable[str], settings: Settings) -> set[str]:
    if settings.pretokenized:
        return set(settings.stop_words)
    requested = set(map(as_term, settings.stop_words))
    odd = {word for word in tokens.words if not 1 < len(word) <= MAX_WORD_LENGTH and not UNSPACED.match(word)}
    return requested.union(odd, *map(stop_words, languages))


def _within_limits(spread: np.ndarray, documents: int, settings: Settings) -> np.ndarray:
    """Which words are neither too rare nor too common. Limits that the user left open yield on a tiny corpus."""

    def number(limit: float) -> float:
        return limit if isinstance(limit, int) else limit * documents

    usual: tuple[float, float] = (2 if documents < 2000 else 3 if documents < 10_000 else 5, documents / 2)
    attempts = [usual, (1, usual[1]), (1, documents)]
    for low, high in attempts[-1:] if settings.pretokenized else attempts:
        low = low if settings.min_df is None else number(settings.min_df)
        high = high if settings.max_df is None else number(settings.max_df)
        kept = (spread >= max(low, 1)) & (spread <= high)
        if kept.sum() >= ENOUGH_WORDS:
            break
    return kept


def build_vocabulary(
    tokens: Tokens, settings: Settings, independent: Bool[np.ndarray, " documents"] | None = None
) -> Vocabulary:
    """Choose the terms.

    Args:
        tokens: The documents to learn from.
        settings: Gives the limits and the user's stop words.
        independent: [documents]. Those that count towards `MIN_DOCUMENTS`; by default all.

    Returns:
        The vocabulary.
    """
    languages = detect_languages(tokens)
    unwanted = _unwanted(tokens, languages, settings)
    stopped = [] if settings.pretokenized else sorted(entry for entry in unwanted if JOINER in entry)
    tokens = tokens.without(stopped)
    content = tokens.keep(np.array([word not in unwanted for word in tokens.words], bool)[tokens.ids])
    phrases = find_phrases(content) if settings.phrases and not settings.pretokenized else []
    terms = join_phrases(content, phrases)
    counts = count_words(terms)
    spread = np.bincount(counts.indices, minlength=len(terms.words))
    allowed = np.ones(len(terms.words), bool)
    if settings.min_df is None and not settings.pretokenized:
        witnesses = counts if independent is None else counts[independent]
        allowed = np.bincount(witnesses.indices, minlength=len(terms.words)) >= MIN_DOCUMENTS
    kept = _within_limits(spread * allowed, int(np.count_nonzero(np.diff(terms.pointers))), settings)
    size = settings.vocabulary_size or (None if settings.pretokenized else PRESETS[settings.preset].vocabulary_size)
    ranked = sorted(np.flatnonzero(kept).tolist(), key=lambda word: (-spread[word], terms.words[word]))
    words = [terms.words[word] for word in ranked if terms.words[word] not in unwanted][:size]
    require(
        len(words) >= 2,
        f"The texts have {len(words)} usable word(s) once numbers, stop words and the limits on frequency apply. "
        "Check the text column and --max_df; --min_df=1 keeps the words that only one document has.",
    )
    require(
        len(words) <= MAX_VOCABULARY,
        f"The vocabulary has {len(words):,} words, over the limit of {MAX_VOCABULARY:,}. Set --vocabulary_size.",
    )
    chosen = set(words)
    share = np.array([word in chosen for word in terms.words])[terms.ids].mean()
    if share < 0.5:
        logger.warning(
            "The vocabulary covers only %.0f%% of the words that are not stop words. "
            "A larger --vocabulary_size or --min_df=1 keeps more.",
            100 * share,
        )
    stems = list(map(stemmer(languages), words)) if settings.one_form else words
    return Vocabulary(words, [phrase for phrase in phrases if phrase in chosen] + stopped, stems, languages)
