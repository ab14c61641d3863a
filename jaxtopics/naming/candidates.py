"""Weigh phrases as names for a set of documents: by their counts and form, and then by their meaning."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool

from jaxtopics.corpus.vocabulary import MIN_DOCUMENTS
from jaxtopics.naming.sample import Sample

SHORTLIST = 40  # phrases that are weighed for each name
MIN_SHARE = 0.03  # of the documents, that must have the very phrase
# Times as common inside as outside. Any other word may be the corpus's formula, as "amends" is in bills.
DISTINCTIVE = 3
ENOUGH = 0.5  # of the documents, past which a phrase gains nothing by being in more: that would only favour the vague
NOUNS = "NN", "NNS", "NNP"
COPULAS = frozenset(["is", "are", "was", "were"])


class Evidence(NamedTuple):
    """What speaks for a phrase and against it. A name's merit is the sum of these, each times its weight."""

    likeness: float = 0.0  # the cosine of its embedding to the documents' centre
    rival_likeness: float = 0.0  # to the nearest other centre
    general_likeness: float = 0.0  # to the whole corpus's
    coverage: float = 0.0  # the log share of the documents that have all its words, in any form and order
    precision: float = 0.0  # the log share of all those with its words that are these
    quoted: float = 0.0  # the log share that have the very phrase
    in_titles: float = 0.0  # 1 if it is near a title path
    words: float = 0.0  # of content
    one_word: float = 0.0
    function_words: float = 0.0
    negates: float = 0.0  # embeddings hardly notice a negation, though it turns praise into complaint
    ends_in_noun: float = 0.0
    lone_modifier: float = 0.0  # 1 for one word that is no noun
    fragment: float = 0.0  # near 1 for words that are no phrase, as "amends federal" and "long is wait" are not
    ending: float = 0.0  # from `Sample.ending`
    plural: float = 0.0
    is_part: float = 0.0  # near 1 if it is nearly always part of one longer phrase
    formula: float = 0.0  # the share of other documents that have a word of it that is not distinctive


# The weights were chosen on development sets, and by reading names: see docs/measurements.md.
_EITHER = Evidence(
    coverage=0.09,
    quoted=0.02,
    in_titles=0.03,
    one_word=-0.03,
    function_words=-0.02,
    negates=0.05,
    ends_in_noun=0.06,
    lone_modifier=-0.1,
    fragment=-0.15,
    ending=-0.01,
    plural=0.02,
    is_part=-0.1,
    formula=-0.2,
)
BY_MEANING = _EITHER._replace(likeness=1, rival_likeness=-0.1, general_likeness=-0.1, words=-0.01)
BY_COUNTS = _EITHER._replace(precision=0.06, words=0.03)


class Candidate(NamedTuple):
    """A phrase that could name some documents."""

    phrase: int
    evidence: Evidence
    has_words: Bool[np.ndarray, " documents"]  # the sample's that have all its words
    is_telling: bool  # whether its words together are distinctive
    merit: float = 0.0  # a difference of 0.1 is a clear one


def _shortlist(sample: Sample, inside: Bool[np.ndarray, " documents"]) -> list[tuple[int, float, bool]]:
    """The phrases that are common inside and rare outside, with their shares, and whether a title path has them."""
    phrases, rows = sample.phrases, np.flatnonzero(inside)
    uses, in_titles = phrases.present[rows].sum(axis=0), sample.votes[rows].sum(axis=0) > 0
    common = np.flatnonzero(uses >= max(MIN_DOCUMENTS, MIN_SHARE * len(rows)))
    is_several = np.array([len(phrases.words[phrase]) > 1 for phrase in common], bool)
    precision = uses[common] / sample.uses[common]
    promise = uses[common] * np.sqrt(precision) * (1 - 0.8 * phrases.is_part[common])
    promise *= np.where(is_several, 2.5, 1) * np.where(in_titles[common], 2, 1)
    best = common[np.argsort(-promise, kind="stable")[:SHORTLIST]]
    return [(int(phrase), uses[phrase] / len(rows), bool(in_titles[phrase])) for phrase in best]


def _fragment(sample: Sample, words: tuple[str, ...]) -> float:
    """How likely a clause is to lack its subject, or a closing adjective its noun."""
    if not COPULAS.isdisjoint(words):
        return 1 - sample.paths.share(words[0], NOUNS, unread=1)
    if len(words) > 1 and words[0].endswith("s") and sample.paths.share(words[0], ["VB"]) > 0.2:  # "directs agency"
        return 1
    is_plain = len(words) > 1 and sample.negations.isdisjoint(words)
    is_after_noun = sample.paths.share(words[-2], ["NN"]) if is_plain else 1  # as in "room dirty"
    return sample.paths.share(words[-1], ["JJ"]) * (1 - is_after_noun)


def _counted(sample: Sample, inside: Bool[np.ndarray, " documents"]) -> list[Candidate]:
    candidates, size = [], int(inside.sum())
    for phrase, quoted, in_titles in _shortlist(sample, inside):
        words, paths = sample.phrases.words[phrase], sample.paths
        has_stems = sample.has_stems(phrase)
        has_words = np.logical_and.reduce(has_stems)
        within = np.count_nonzero(has_stems & inside, axis=1) / size
        outside = np.count_nonzero(has_stems & ~inside, axis=1) / max(1, len(inside) - size)
        covered = np.count_nonzero(has_words & inside)
        is_noun = paths.share(words[-1], NOUNS, unread=0.5)
        evidence = Evidence(
            coverage=np.log(min(covered / size, ENOUGH)),
            precision=np.log(covered / np.count_nonzero(has_words)),
            quoted=np.log(quoted),
            in_titles=in_titles,
            words=len(has_stems),
            one_word=len(words) == 1,
            function_words=len(words) - len(has_stems),
            negates=not sample.negations.isdisjoint(words),
            ends_in_noun=is_noun,
            lone_modifier=(len(words) == 1) * (1 - is_noun),
            fragment=_fragment(sample, words),
            ending=sample.ending(phrase),
            plural=paths.share(words[-1], ["NNS"]),
            is_part=sample.phrases.is_part[phrase] ** 2,
            formula=outside.max(where=within < DISTINCTIVE * outside, initial=0),
        )
        elsewhere = np.count_nonzero(has_words & ~inside) / max(1, len(inside) - size)
        candidates.append(Candidate(phrase, evidence, has_words, bool(covered / size >= DISTINCTIVE * elsewhere)))
    return candidates


def _add_meaning(sample: Sample, sets: Sequence[Bool[np.ndarray, " documents"]], found: list[list[Candidate]]) -> None:
    vectors = iter(sample.vectors([candidate.phrase for candidates in found for candidate in candidates]))
    centres, general = np.array(list(map(sample.centre, sets))), sample.centre(np.any(sets, axis=0))
    for own, candidates in enumerate(found):
        for place, (candidate, vector) in enumerate(zip(candidates, vectors, strict=False)):
            cosines = centres @ vector
            evidence = candidate.evidence._replace(
                likeness=cosines[own],
                rival_likeness=np.delete(cosines, own).max(initial=0),
                general_likeness=general @ vector,
            )
            candidates[place] = candidate._replace(evidence=evidence)


def find_candidates(sample: Sample, sets: Sequence[Bool[np.ndarray, " documents"]]) -> list[list[Candidate]]:
    """Weigh the phrases that could name each of some sets of documents.

    Args:
        sample: The documents and their phrases.
        sets: [documents] for each topic, or for each group. None is empty.

    Returns:
        Each one's candidates, the best first.
    """
    found = [_counted(sample, inside) for inside in sets]
    if sample.has_encoder:
        _add_meaning(sample, sets, found)
    weights = np.array(BY_MEANING if sample.has_encoder else BY_COUNTS)
    weighed = [[candidate._replace(merit=float(weights @ candidate.evidence)) for candidate in own] for own in found]
    return [sorted(own, key=lambda candidate: -candidate.merit) for own in weighed]
