"""The default ranking: a phrase's weight on the title path, times how much it looks like a topic."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from jaxtopics.titlepath.members import PARTICIPLES
from jaxtopics.titlepath.path import TitlePath
from jaxtopics.titlepath.phrases import Candidates, Phrase


class Evidence(NamedTuple):
    """What speaks for a phrase or against it. Amounts are logarithms, and the rest are from 0 to 1."""

    path: float  # the path's weight on its own uses
    weakest_word: float  # the least weight that the path has on one of its words, wherever that is used
    word_uses: float  # how often its words are used: weight that is spread over many uses says less
    uses: float  # as a whole phrase
    only_a_tail: float
    place: float  # of the first use
    spread: float  # from the first use to the last
    letters: float  # the mean length of its words
    one_word: float  # that is no name
    one_name: float
    full_name: float
    three_words: float
    opens_with_adjective: float
    opens_with_participle: float
    joined_by_of: float  # and is no name
    # Around its first use:
    after_preposition: float
    in_brackets: float
    before_of: float  # it is then only a part of what is meant
    before_name: float


# Chosen on the Guardian's development split, and on Inspec's development and training splits.
WEIGHTS = Evidence(
    path=0.42,
    weakest_word=0.35,
    word_uses=-0.33,
    uses=0.74,
    only_a_tail=-1.36,
    place=-0.35,
    spread=0.41,
    letters=1.49,
    one_word=-1.78,
    one_name=0.58,
    full_name=0.81,
    three_words=0.61,
    opens_with_adjective=0.42,
    opens_with_participle=-1.45,
    joined_by_of=-1.58,
    after_preposition=0.78,
    in_brackets=-1.46,
    before_of=-0.52,
    before_name=-0.74,
)

Key = tuple[str, ...]  # a phrase's stems


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    return lru_cache(200_000)(PorterStemmer().stem)


def _is_name(path: TitlePath, tags: Sequence[str], span: range) -> bool:
    """Capitalised and ending in a proper noun, but for the "of", the "'s" or the number that a name may hold."""
    parts = [index for index in span if tags[index] not in ("IN", "POS", "CD")]
    return bool(parts) and tags[parts[-1]] == "NNP" and not any(path.words.forms[index].islower() for index in parts)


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


def rank(path: TitlePath, candidates: Candidates, tags: Sequence[str], top_n: int) -> list[Phrase]:
    """Choose the best phrases, skipping any that nearly repeats a better one. Those with the same stems are one.

    Args:
        path: The document's.
        candidates: Its phrases. A use as a tail does not count as a use of a whole phrase.
        tags: Each word's part of speech.
        top_n: The most phrases to return.

    Returns:
        The phrases, best first, each at its first use. A score is its share of all the candidates' weight.
    """
    if not candidates.whole + candidates.tails:
        return []
    words, whole = path.words, set(candidates.whole)
    stems = list(map(_stemmer(), words.forms))
    # Each window writes a title of its own, and later ones count for less.
    decay = np.repeat(1 / np.arange(1, len(path.windows) + 1), [len(part) for part in path.windows])
    relevance = (path.relevance * decay).tolist()
    by_stem: dict[str, float] = defaultdict(float)
    stem_uses = Counter(stems)
    for stem, weight in zip(stems, relevance, strict=True):
        by_stem[stem] += weight
    uses: dict[Key, list[range]] = defaultdict(list)
    for span in sorted(whole.union(candidates.tails), key=lambda span: (span.start, -span.stop)):
        uses[tuple(stems[span.start : span.stop])].append(span)
    _credit_full_names(uses, whole, lambda span: _is_name(path, tags, span))

    def evidence(key: Key, places: list[range]) -> Evidence:
        first, forms = places[0], words.forms[places[0].start : places[0].stop]
        before, after = first.start - 1, first.stop
        has_before, has_after = before >= 0, after < len(words) and not words.opens[after]
        named = sum(_is_name(path, tags, span) for span in places) / len(places)
        whole_uses = len(whole.intersection(places))
        return Evidence(  # the offsets keep a zero from deciding everything
            path=log(0.01 + sum(sum(relevance[span.start : span.stop]) / len(span) for span in places)),
            weakest_word=log(0.02 + min(by_stem[stem] for stem in key)),
            word_uses=sum(log(stem_uses[stem]) for stem in key) / len(key),
            uses=log(0.15 + whole_uses),
            only_a_tail=not whole_uses,
            place=log(20 + first.start),
            spread=log(1 + (max(span.start for span in places) - first.start) / 50),
            letters=log(len(" ".join(key)) / len(key)),
            one_word=1 - named if len(key) == 1 else 0,
            one_name=named if len(key) == 1 else 0,
            full_name=named if len(key) > 1 else 0,
            three_words=len(key) == 3,
            opens_with_adjective=tags[first.start] == "JJ",
            opens_with_participle=tags[first.start] in PARTICIPLES,
            joined_by_of="of" in forms and not (forms[0][0].isupper() and forms[-1][0].isupper()),
            after_preposition=has_before and tags[before] == "IN",
            in_brackets=has_before and words.forms[before] == "(",
            before_of=has_after and words.forms[after] == "of",
            before_name=has_after and tags[after] == "NNP",
        )

    keys = list(uses)
    shares = softmax(np.array([evidence(key, uses[key]) for key in keys]) @ WEIGHTS)
    chosen: dict[Key, float] = {}
    for index in np.argsort(-shares, kind="stable"):
        if len(chosen) == top_n:
            break
        if not any(_near_duplicates(keys[index], other) for other in chosen):
            chosen[keys[index]] = float(shares[index])
    return [Phrase.at(words, uses[key][0], share) for key, share in chosen.items()]
