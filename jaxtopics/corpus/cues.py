"""Find the texts that have a theme's words, in any of their forms."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from jaxtyping import Bool

from jaxtopics.corpus.language import function_words, stemmer
from jaxtopics.corpus.tokens import Tokens, count_words, tokenize
from jaxtopics.corpus.vocabulary import Vocabulary
from jaxtopics.corpus.words import ACRONYM, folded

MOST = 0.6  # of a cue's words, that a text must have: one of one, two of two or three, three of four or five
PREFIX = 2  # letters that a word shares with its stem. Only words that may have a cue's stem are stemmed

_ALTERNATIVES = re.compile(r"(?i)[,;/]|\s(?:and|or|&|und|oder|et|ou|y)\s")


def name_cues(name: str) -> list[str]:
    """Take a theme's name apart.

    Args:
        name: Such as "Pay and benefits".

    Returns:
        The things that it lists, any of which is a cue.
    """
    return _ALTERNATIVES.split(name)


def stem_cues(cues: Sequence[str], vocabulary: Vocabulary, pretokenized: bool) -> list[list[str]]:
    """Read words and phrases as the texts are read.

    Args:
        cues: As the user wrote them.
        vocabulary: Gives the languages and the rules.
        pretokenized: Whether texts are only split on white space.

    Returns:
        The stems of each one's words of content. A cue that has none is left out.
    """
    if not cues:
        return []
    tokens, stem = tokenize(cues, pretokenized, vocabulary.text_rules, vocabulary.words), stemmer(vocabulary.languages)
    ignored = frozenset().union(*map(function_words, vocabulary.languages)) - set(vocabulary.kept)
    by_cue = [[tokens.words[word] for word in ids] for ids in np.split(tokens.ids, tokens.pointers[1:-1])]
    stems = [{stem(_plain(word)) for word in words if folded(word) not in ignored} for words in by_cue]
    return [sorted(cue) for cue in stems if cue]


def _plain(word: str) -> str:
    return folded(word.replace(ACRONYM, "_"))


def find_cues(
    cues: Sequence[Sequence[Sequence[str]]], tokens: Tokens, languages: Sequence[str]
) -> Bool[np.ndarray, "documents themes"]:
    """Search a corpus for several themes.

    Args:
        cues: Each theme's, from `stem_cues`.
        tokens: Every word of the documents.
        languages: The corpus's.

    Returns:
        [documents, themes]. True where a document has most of the words of any of the theme's cues.
    """
    found = np.zeros((len(tokens), len(cues)), bool)
    prefixes = {word[:PREFIX] for theme in cues for cue in theme for word in cue}
    if not prefixes:
        return found
    stem = cache(stemmer(languages))
    spelt = [
        stem(word) if word[:PREFIX] in prefixes or not word.isascii() else "" for word in map(_plain, tokens.words)
    ]
    stemmed = tokens.respelled(spelt)
    has_stem = count_words(stemmed).sign().tocsc()
    for theme, own in enumerate(cues):
        for cue in own:
            known = [stemmed.index[word] for word in cue if word in stemmed.index]
            found[:, theme] |= has_stem[:, known].sum(axis=1) >= MOST * len(cue)
    return found
