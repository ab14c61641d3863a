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
ONE_WORD, ONE_NAME, PARTICIPLE = 0.135, 0.5, 0.45

Key = tuple[str, ...]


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
    """The best of `spans` and `tails`. A score is the phrase's share of all the candidates' weight."""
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

    def weigh(key: Key, own: list[range]) -> float:
        named = sum(_is_name(path, tags, span) for span in own) / len(own) if len(key) == 1 else 0
        return (
            (0.01 + sum(sum(relevance[span.start : span.stop]) / len(span) for span in own)) ** PATH
            * (0.02 + sum(by_stem[stem] for stem in key) / len(key)) ** WORDS
            * (0.15 + len(whole.intersection(own))) ** USES
            * (20 + own[0].start) ** PLACE
            * (len(" ".join(key)) / len(key)) ** LETTERS
            * (ONE_NAME**named * ONE_WORD ** (1 - named) if len(key) == 1 else 1)
            * (PARTICIPLE if tags[own[0].start] in PARTICIPLES else 1)
        )

    weights = {key: weigh(key, own) for key, own in uses.items()}
    chosen: list[Key] = []
    for key in sorted(weights, key=lambda key: -weights[key]):
        if len(chosen) == top_n:
            break
        if not any(_near_duplicates(key, other) for other in chosen):
            chosen.append(key)
    total = sum(weights.values())
    return [Phrase.at(words, uses[key][0], weights[key] / total) for key in chosen]
