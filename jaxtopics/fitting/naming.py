"""Name each topic with a phrase from the title paths of its most typical documents."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from jaxtyping import Float, Int

from jaxtopics.corpus.language import stemmer, stop_words
from jaxtopics.corpus.private import is_safe_to_quote
from jaxtopics.corpus.repeats import non_answer_name
from jaxtopics.corpus.tokens import JOINER, as_term, split_text
from jaxtopics.corpus.vocabulary import MIN_DOCUMENTS
from jaxtopics.fitting.preparing import Corpus
from jaxtopics.fitting.result import Topics
from jaxtopics.metrics import main_topics
from jaxtopics.settings import Settings
from jaxtopics.titlepath import Labeler

DOCUMENTS = 600  # in all, that are labelled
PHRASES = 6  # from each document
MAX_WORDS = 4
PHRASE, NAME = 2.7, 1.5  # how much several words are preferred to one; a proper name is seldom a whole theme
LEADING = 3  # of a topic's words, that may be taken out of a phrase


@dataclass
class _Candidate:
    votes: float = 0.0
    spellings: Counter[str] = field(default_factory=Counter)


def _fit(documents: np.ndarray, labels: np.ndarray, topic: int) -> float:
    """How much of the topic the phrase covers, and how far it is this topic's alone."""
    inside = np.count_nonzero(labels[documents] == topic)
    coverage, precision = (max(inside - 0.9, 0) / np.count_nonzero(labels == topic), inside / (len(documents) + 1))
    return coverage**0.8 * precision**0.8


def _phrase_names(
    typical: list[list[str]],
    top_words: list[list[str]],
    corpus: Corpus,
    labels: Int[np.ndarray, " documents"],
    unwanted: Sequence[str],
    labeler: Labeler,
) -> dict[int, str]:
    """Distinct names. A good one is near many titles, common in its topic, rare outside it, and in its words."""
    tokens, independent = corpus.content, corpus.independent
    stem, ignored = stemmer(["en"]), stop_words("en")
    banned = set(map(as_term, unwanted))
    labelled = iter(labeler.label([labeler.opening(text) for texts in typical for text in texts], PHRASES))
    ranked = []
    for topic, texts in enumerate(typical):
        candidates: dict[str, _Candidate] = defaultdict(_Candidate)
        leading = set(map(stem, top_words[topic][:LEADING]))
        for phrase in (phrase for _ in texts for phrase in next(labelled)):
            # "energy" may name a topic better than "energy bill" does.
            parts = [part for part in phrase.text.split() if stem(part.lower()) in leading]
            for spelling in dict.fromkeys([" ".join(phrase.text.split()), *parts]):
                words = split_text(spelling)
                term = JOINER.join(words)
                is_apt = len(words) <= MAX_WORDS and not ignored.issuperset(words) and is_safe_to_quote(spelling)
                if is_apt and banned.isdisjoint([*words, term]):
                    candidates[term].votes += phrase.score
                    candidates[term].spellings[spelling] += 1
        shown = {part for word in top_words[topic] for part in stem(word).split(JOINER)}
        for term, candidate in candidates.items():
            documents = np.unique(tokens.documents[tokens.find(term)])
            if np.count_nonzero(independent[documents]) < MIN_DOCUMENTS:
                continue
            stems = [stem(word) for word in term.split(JOINER) if word not in ignored]
            spelling = candidate.spellings.most_common(1)[0][0]
            merit = (
                candidate.votes**0.15
                * _fit(documents, labels, topic)
                * (0.3 + np.mean([part in shown for part in stems]))
                * (1.0 if len(stems) == 1 else NAME if spelling.istitle() else PHRASE)
            )
            ranked.append((merit, topic, frozenset(stems), spelling))

    names: dict[int, str] = {}
    taken = set()
    for merit, topic, key, spelling in sorted(ranked, key=lambda entry: -entry[0]):
        if merit > 0 and topic not in names and key not in taken:
            names[topic] = spelling[0].upper() + spelling[1:] if spelling.split()[0].islower() else spelling
            taken.add(key)
    return names


def naming_labeler(corpus: Corpus, settings: Settings) -> Labeler | None:
    """The labeler that names topics. It reads only English, and the paper has none."""
    return Labeler.load() if not settings.paper and corpus.vocabulary.languages == ["en"] else None


def name_topics(
    topics: Topics,
    typical: list[list[int]],
    weights: Float[np.ndarray, "rows topics"],
    corpus: Corpus,
    settings: Settings,
    labeler: Labeler | None,
) -> list[str]:
    """A topic keeps the name made of its words where there is no labeler, or it finds no phrase."""
    shown, labels = corpus.vocabulary.top_words(topics.word_scores), main_topics(weights)
    names = {k: non_answer_name(compress(corpus.texts, labels == k)) for k, words in enumerate(shown) if not words}
    if labeler:
        each = max(5, DOCUMENTS // len(typical))
        examples = [[corpus.texts[row] for row in rows[:each] if k not in names] for k, rows in enumerate(typical)]
        names |= _phrase_names(examples, shown, corpus, labels, settings.stop_words, labeler)
    return [names.get(k) or name for k, name in enumerate(topics.names)]
