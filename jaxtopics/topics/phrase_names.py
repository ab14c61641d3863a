"""Choose a topic's name among phrases: the one that best covers it, and is rare outside it."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from jaxtyping import Bool, Int

from jaxtopics.corpus.language import stop_words
from jaxtopics.corpus.tokens import JOINER, Tokens
from jaxtopics.corpus.vocabulary import MIN_DOCUMENTS

PHRASE, PROPER_NAME = 2.7, 1.5  # how much several words are preferred to one; a proper name is seldom a whole theme
FIT_POWER, VOTES_POWER = 0.8, 0.15  # what the documents say matters far more than how often it was put forward
NOT_SHOWN = 0.3  # the worth of a phrase that has none of the topic's words, where one that is all theirs has 1.3
CHANCE_USES = 0.9  # taken off a phrase's documents, so that a single one counts for nearly nothing


@dataclass
class Candidate:
    """A phrase that could name a topic."""

    votes: float = 0.0
    spellings: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class NameChooser:
    """Weighs candidates against a corpus."""

    tokens: Tokens
    labels: Int[np.ndarray, " rows"]  # each row's topic
    independent: Bool[np.ndarray, " rows"]  # a name must come from several of these, or it would be one person's
    stem: Callable[[str], str]

    def _stems(self, term: str) -> list[str]:
        return [self.stem(word) for word in term.split(JOINER) if word not in stop_words("en")]

    def _merit(self, term: str, candidate: Candidate, topic: int, shown: set[str]) -> float:
        rows = np.unique(self.tokens.documents[self.tokens.find(term)])
        if np.count_nonzero(self.independent[rows]) < MIN_DOCUMENTS:
            return 0.0
        inside = np.count_nonzero(self.labels[rows] == topic)
        coverage = max(inside - CHANCE_USES, 0) / np.count_nonzero(self.labels == topic)
        precision = inside / (len(rows) + 1)
        stems, spelling = self._stems(term), candidate.spellings.most_common(1)[0][0]
        in_words = NOT_SHOWN + np.mean([stem in shown for stem in stems])
        form = 1.0 if len(stems) == 1 else PROPER_NAME if spelling.istitle() else PHRASE
        return float(candidate.votes**VOTES_POWER * (coverage * precision) ** FIT_POWER * in_words * form)

    def choose(
        self, candidates: Mapping[int, Mapping[str, Candidate]], words: Mapping[int, list[str]]
    ) -> dict[int, str]:
        """Give each topic its best candidate that no other has a better claim to.

        Args:
            candidates: For each topic, by term.
            words: Each topic's words.

        Returns:
            Distinct names, by topic. A topic with no fit candidate is left out.
        """
        ranked = []
        for topic, by_term in candidates.items():
            shown = {part for word in words[topic] for part in self.stem(word).split(JOINER)}
            ranked += [(self._merit(term, by_term[term], topic, shown), topic, term) for term in by_term]
        names: dict[int, str] = {}
        taken = set()
        for merit, topic, term in sorted(ranked, key=lambda entry: -entry[0]):
            stems = frozenset(self._stems(term))
            if merit > 0 and topic not in names and stems not in taken:
                spelling = candidates[topic][term].spellings.most_common(1)[0][0]
                names[topic] = spelling[0].upper() + spelling[1:] if spelling.split()[0].islower() else spelling
                taken.add(stems)
        return names
