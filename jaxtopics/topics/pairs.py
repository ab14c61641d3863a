"""How often the topics' words meet. With this, a merged topic is scored with no text at hand."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Self

from jaxtopics.corpus import Tokens
from jaxtopics.metrics import Cooccurrence
from jaxtopics.metrics.coherence import count_among, mean_npmi


class WordPairs(NamedTuple):
    """The windows that hold each pair of some words, counted as `evaluate` counts them."""

    words: list[str]
    cooccurrence: Cooccurrence

    @classmethod
    def of(cls, word_lists: Iterable[Sequence[str]], tokens: Tokens, counting: str) -> Self:
        """Count in a corpus.

        Args:
            word_lists: Each topic's words.
            tokens: Every word of the corpus.
            counting: `exact` or `gensim`.

        Returns:
            The counts for every pair of the words, within a list and between lists.
        """
        words = list(dict.fromkeys(chain(*word_lists)))
        return cls(words, count_among(words, tokens, counting))

    def among(self, words: Iterable[str]) -> "WordPairs":
        """Keep some of the words.

        Args:
            words: Which, in any order. Each must have been counted.

        Returns:
            Their counts, in that order, each word once.
        """
        words, index = list(dict.fromkeys(words)), {word: place for place, word in enumerate(self.words)}
        places = [index[word] for word in words]
        return WordPairs(words, Cooccurrence(self.cooccurrence.counts[places][:, places], self.cooccurrence.windows))

    def npmi(self, words: Sequence[str]) -> float:
        """Score a topic.

        Args:
            words: Its words.

        Returns:
            The mean NPMI of their pairs; 0 for under two words.
        """
        if len(words) < 2:
            return 0.0
        counts, windows = self.among(words).cooccurrence
        return float(mean_npmi(counts.toarray()[None] / max(1, windows))[0])
