"""What the span model says of English texts: the phrases near their title paths, and their parts of speech."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from jaxtopics.corpus.function_words import listed
from jaxtopics.corpus.words import split_text
from jaxtopics.titlepath.labeler import Labeler, rank_phrases

PHRASES = 6  # from each document

_INSIDE_SENTENCE = re.compile(r"(?<=[\w,] )\w[\w-]*")


class TitlePaths(NamedTuple):
    """Empty if the span model has read nothing."""

    phrases: list[set[tuple[str, ...]]]  # for each text, as tokens
    tags: dict[str, Counter[str]]  # for each word, how often it was each part of speech

    def share(self, word: str, tags: Sequence[str], unread: float = 0.0) -> float:
        """Look up a word's part of speech.

        Args:
            word: A token.
            tags: Some of `titlepath.tags.TAGS`.
            unread: The answer for a word that no text had.

        Returns:
            The share of its uses that had one of those tags.
        """
        uses = self.tags.get(word)
        return sum(uses[tag] for tag in tags) / uses.total() if uses else unread


def read_title_paths(labeler: Labeler, texts: Sequence[str]) -> TitlePaths:
    """Label the openings of some texts.

    Args:
        labeler: The span model.
        texts: In English.

    Returns:
        Their phrases, less articles as in `find_phrases`, and their words' tags.
    """
    articles, phrases = listed("names")["articles"], []
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for path in labeler.paths(map(labeler.opening, texts)):
        tokens = (split_text(phrase.text) for phrase in rank_phrases(path, PHRASES))
        phrases.append({tuple(word for word in words if word not in articles) for words in tokens})
        for form, tag in zip(path.words.forms, path.tags, strict=True):
            tags[form.lower()][tag] += 1
    return TitlePaths(phrases, dict(tags))


def nouns_by_capitals(texts: Sequence[str]) -> TitlePaths:
    """Tell the nouns in German, which the span model cannot read.

    Args:
        texts: In German.

    Returns:
        No phrases, and a tag for each word that was seen inside a sentence.
    """
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for form in _INSIDE_SENTENCE.findall(text):
            tags[form.lower()]["NN" if form[0].isupper() else "X"] += 1
    return TitlePaths([], dict(tags))
