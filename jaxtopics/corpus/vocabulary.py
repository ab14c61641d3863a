"""Choose a corpus's terms."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from jaxtyping import Bool, Float

from jaxtopics.corpus.content import MAX_WORD_LENGTH, content_words, stands_alone
from jaxtopics.corpus.language import COMMON, detect_languages, further_languages, stemmer, stop_words
from jaxtopics.corpus.phrases import find_phrases, join_phrases
from jaxtopics.corpus.tokens import Tokens, count_words
from jaxtopics.corpus.words import JOINER, PLAIN_RULES, UNSPACED, WHOLE_RULES, as_term, folded
from jaxtopics.errors import require
from jaxtopics.settings import MAX_VOCABULARY, PRESETS, Settings

logger = logging.getLogger(__name__)

SHOWN = 10  # words of each topic, as the papers score them
NEVER_SHOWN = -1e9  # as a word's score
ENOUGH_WORDS = 100  # a corpus left with fewer keeps its rarer words, and then its common ones
MIN_DOCUMENTS = 2  # that a saved word comes from, unless the user says otherwise: one row's own words are private


@dataclass(frozen=True)
class Vocabulary:
    """A model's terms, and how to find them in a text."""

    words: list[str]  # commonest first
    phrases: list[str]  # that `select` joins
    stems: list[str]  # equal for forms of one word, of which a topic shows only one
    languages: list[str]
    text_rules: int = PLAIN_RULES  # that its texts were tokenised by
    rare_languages: list[str] = field(default_factory=list)  # of too few texts to choose the encoder by
    kept: list[str] = field(default_factory=list)  # the words that the user asked for
    stopped: list[str] = field(default_factory=list)  # the user's phrases, which `select` takes out first
    num_added: int = 0  # how many of the last words came with updates. The networks read only those before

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
        tokens = tokens.without(self.stopped)
        if self.text_rules == WHOLE_RULES:
            tokens = content_words(tokens, self.languages + self.rare_languages, self.kept, self.words)
        tokens = join_phrases(tokens, self.phrases)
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


def text_rules(settings: Settings) -> int:
    """Choose how a new fit splits its texts.

    Args:
        settings: The fit's.

    Returns:
        A version of the rules in `words.py`.
    """
    return WHOLE_RULES if settings.whole_terms and not settings.pretokenized else PLAIN_RULES


def _as_terms(entries: Iterable[str], tokens: Tokens, settings: Settings) -> list[str]:
    """The user's words and phrases, as this corpus spells them."""
    if settings.pretokenized:
        return sorted(set(entries))
    terms = {as_term(entry, text_rules(settings)) for entry in entries} - {""}
    spellings = {folded(word): word for word in tokens.words} if terms and settings.whole_terms else {}
    return sorted({JOINER.join(spellings.get(folded(word), word) for word in term.split(JOINER)) for term in terms})


def _plain_content(tokens: Tokens, languages: Sequence[str], kept: Sequence[str]) -> Tokens:
    """With no single letters, and no word of the long stop lists."""
    odd = {word for word in tokens.words if not 1 < len(word) <= MAX_WORD_LENGTH and not UNSPACED.match(word)}
    return tokens.keep(~tokens.among_words(odd.union(*map(stop_words, languages)) - {*kept})[tokens.ids])


def _stems(words: list[str], languages: Sequence[str], rules: int) -> list[str]:
    """By the whole rules, part-time and part_time are forms of one word too."""
    stem = stemmer(languages)
    return [stem(folded(word).replace(JOINER, "") if rules == WHOLE_RULES else word) for word in words]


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
    rules, languages = text_rules(settings), detect_languages(tokens)
    further = further_languages(tokens, languages) if rules == WHOLE_RULES else {}
    languages += [code for code, share in further.items() if share >= COMMON]
    rare_languages = [code for code in further if code not in languages]
    unwanted, asked_for = (
        _as_terms(entries, tokens, settings) for entries in (settings.stop_words, settings.keep_words)
    )
    both = sorted(set(unwanted) & set(asked_for))
    require(not both, f"--stop_words and --keep_words both have {', '.join(both)}. Take it out of one.")

    stopped = [] if settings.pretokenized else [entry for entry in unwanted if JOINER in entry]
    content = tokens.without(stopped)
    if rules == WHOLE_RULES:
        content = content_words(content, languages + rare_languages, asked_for)
    elif not settings.pretokenized:
        content = _plain_content(content, languages, asked_for)
    banned = {*unwanted}
    if rules == WHOLE_RULES:  # not_clean goes with clean
        banned |= {word for word in content.words if word.rpartition(JOINER)[2] in banned} - {*asked_for}
    content = content.keep(~content.among_words(banned)[content.ids])

    def is_term(word: str) -> bool:
        return rules != WHOLE_RULES or stands_alone(word, languages)

    phrases = find_phrases(content, is_term) if settings.phrases and not settings.pretokenized else []
    phrases = [phrase for phrase in phrases if set(asked_for).isdisjoint(phrase.rsplit(JOINER, 1))]
    terms = join_phrases(content, phrases)
    counts = count_words(terms)
    spread = np.bincount(counts.indices, minlength=len(terms.words))
    allowed = np.array(list(map(is_term, terms.words)), bool)
    if settings.min_df is None and not settings.pretokenized:
        witnesses = counts if independent is None else counts[independent]
        allowed &= np.bincount(witnesses.indices, minlength=len(terms.words)) >= MIN_DOCUMENTS
    kept = _within_limits(spread * allowed, int(np.count_nonzero(np.diff(terms.pointers))), settings)
    size = settings.vocabulary_size or (None if settings.pretokenized else PRESETS[settings.preset].vocabulary_size)
    ranked = sorted(np.flatnonzero(kept).tolist(), key=lambda word: (-spread[word], terms.words[word]))
    words = [terms.words[word] for word in ranked[:size]]
    words += [word for word in asked_for if word not in words and word in terms.index and spread[terms.index[word]]]
    if absent := [word for word in asked_for if word not in words]:
        logger.warning("No text has these of --keep_words: %s.", ", ".join(absent))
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
    stems = _stems(words, languages, rules) if settings.one_form else words
    phrases = [phrase for phrase in phrases if phrase in chosen]
    return Vocabulary(words, phrases, stems, languages, rules, rare_languages, asked_for, stopped)
