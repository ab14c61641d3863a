"""The default ranking: a phrase's weight on the title path, times how much it looks like a topic.

The constants were chosen on the Guardian's development split and on Inspec's development and training splits.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np

from jaxtopics.titlepath.path import TitlePath
from jaxtopics.titlepath.phrases import PARTICIPLES, Phrase

# Powers:
PATH = 0.35  # of the path's weight on the phrase's own uses
WORDS = 0.15  # of its weight on the phrase's words, wherever they are used
USES = 0.55  # of the number of uses as a whole phrase
PLACE = -0.2  # of the place of the first use
LETTERS = 0.8  # of the mean length of the words
# Factors:
ONE_WORD = 0.135  # for a single word that is no name
ONE_NAME = 0.5  # for a single word that is a name
PARTICIPLE = 0.45  # for a phrase that opens with one

Key = tuple[str, ...]  # a phrase's stems


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    return lru_cache(200_000)(PorterStemmer().stem)


def _is_name(path: TitlePath, tags: Sequence[str], span: range) -> bool:
    return all(tags[index] == "NNP" and not path.words.forms[index].islower() for index in span)


def _credit_full_names(uses: dict[Key, list[range]], whole: set[range], is_name: Callable[[range], bool]) -> None:
    """Count "Burnham" as a use of "Andy Burnham", if that came first."""
    names = [
        key for key, spans in uses.items() if 2 <= len(key) <= 3 and is_name(spans[0]) and whole.intersection(spans)
    ]
    for key in sorted(names, key=lambda key: (-len(uses[key]), len(key))):
        short = uses.get(key[-1:])
        if short and is_name(short[0]) and uses[key][0].start < short[0].start:
            uses[key] += uses.pop(key[-1:])


def _near_duplicates(first: Key, second: Key) -> bool:
    """One holds the other, or they differ in a single word of several."""
    ours, theirs = ({part for word in key for part in word.split("-")} for key in (first, second))
    return ours <= theirs or theirs <= ours or len(ours & theirs) > 0.7 * max(len(ours), len(theirs))


def rank(
    path: TitlePath, spans: Sequence[range], tails: Sequence[range], tags: Sequence[str], top_n: int
) -> list[Phrase]:
    """Choose the best phrases, skipping any that nearly repeats a better one. Those with the same stems are one.

    Args:
        path: The document's.
        spans: The whole phrases, as ranges of words.
        tails: More candidates, whose uses do not count as uses of a whole phrase.
        tags: Each word's part of speech.
        top_n: The most phrases to return.

    Returns:
        The phrases, best first, each at its first use. A score is its share of all the candidates' weight.
    """
    words, whole = path.words, set(spans)
    stems = list(map(_stemmer(), words.forms))
    # Each window writes a title of its own, and later ones count for less.
    decay = np.repeat(1 / np.arange(1, len(path.windows) + 1), [len(part) for part in path.windows])
    relevance = (path.relevance * decay).tolist()
    by_stem: dict[str, float] = defaultdict(float)
    for stem, weight in zip(stems, relevance, strict=True):
        by_stem[stem] += weight
    uses: dict[Key, list[range]] = defaultdict(list)
    for span in sorted(whole.union(tails), key=lambda span: (span.start, -span.stop)):
        uses[tuple(stems[span.start : span.stop])].append(span)
    _credit_full_names(uses, whole, lambda span: _is_name(path, tags, span))

    def phrase_weight(key: Key, places: list[range]) -> float:
        on_uses = sum(sum(relevance[span.start : span.stop]) / len(span) for span in places)
        on_words = sum(by_stem[stem] for stem in key) / len(key)
        whole_uses, first_word = len(whole.intersection(places)), places[0].start
        word_length = len(" ".join(key)) / len(key)
        named = sum(_is_name(path, tags, span) for span in places) / len(places) if len(key) == 1 else 0
        return (  # the offsets keep a zero from deciding the whole product
            (0.01 + on_uses) ** PATH
            * (0.02 + on_words) ** WORDS
            * (0.15 + whole_uses) ** USES
            * (20 + first_word) ** PLACE
            * word_length**LETTERS
            * (ONE_NAME**named * ONE_WORD ** (1 - named) if len(key) == 1 else 1)
            * (PARTICIPLE if tags[first_word] in PARTICIPLES else 1)
        )

    weights = {key: phrase_weight(key, places) for key, places in uses.items()}
    chosen: list[Key] = []
    for key in sorted(weights, key=lambda key: -weights[key]):
        if len(chosen) == top_n:
            break
        if not any(_near_duplicates(key, other) for other in chosen):
            chosen.append(key)
    total = sum(weights.values())
    return [Phrase.at(words, uses[key][0], weights[key] / total) for key in chosen]
