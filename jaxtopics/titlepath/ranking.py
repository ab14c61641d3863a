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
    three_words: float
    opens_with_adjective: float
    opens_with_participle: float
    joined_by_of: float  # and is no name
    # Shares of its uses:
    after_preposition: float
    after_a: float  # "a" or "an", and so one of many
    in_brackets: float
    before_of: float  # it is then only a part of what is meant
    before_name: float
    before_mark: float


# Fitted to Inspec's development and training splits, with single names held to what the Guardian's development split
# needs. Its tags favour names, and readers do not.
WEIGHTS = Evidence(
    path=0.55,
    weakest_word=0.33,
    word_uses=-0.38,
    uses=0.9,
    only_a_tail=-1.38,
    place=-0.4,
    spread=0.19,
    letters=1.3,
    one_word=-2.2,
    one_name=-1.1,
    three_words=0.4,
    opens_with_adjective=0.36,
    opens_with_participle=-1.59,
    joined_by_of=-1.91,
    after_preposition=0.9,
    after_a=-0.3,
    in_brackets=-0.82,
    before_of=-0.5,
    before_name=-0.6,
    before_mark=0.3,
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
        named = sum(_is_name(path, tags, span) for span in places) / len(places)
        before = [span.start - 1 for span in places if span.start]
        after = [span.stop for span in places if span.stop < len(words) and not words.opens[span.stop]]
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
            three_words=len(key) == 3,
            opens_with_adjective=tags[first.start] == "JJ",
            opens_with_participle=tags[first.start] in PARTICIPLES,
            joined_by_of="of" in forms and not (forms[0][0].isupper() and forms[-1][0].isupper()),
            after_preposition=sum(tags[index] == "IN" for index in before) / len(places),
            after_a=sum(words.forms[index].lower() in ("a", "an") for index in before) / len(places),
            in_brackets=sum(words.forms[index] == "(" for index in before) / len(places),
            before_of=sum(words.forms[index] == "of" for index in after) / len(places),
            before_name=sum(tags[index] == "NNP" for index in after) / len(places),
            before_mark=sum(not words.is_word[index] for index in after) / len(places),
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
