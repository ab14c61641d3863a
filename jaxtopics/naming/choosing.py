"""Give a fit's topics and groups names that are true of most of their documents, and unlike one another."""

from dataclasses import replace

import numpy as np

from jaxtopics import cores
from jaxtopics.corpus.language import ENGLISH
from jaxtopics.corpus.private import is_safe_to_quote
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.features.learning import Learned
from jaxtopics.naming.candidates import Candidate
from jaxtopics.naming.sample import Sample
from jaxtopics.naming.spelling import capitalised
from jaxtopics.naming.subjects import OF_TOPIC, Subject, group_subjects, topic_subjects
from jaxtopics.titlepath import Labeler
from jaxtopics.topics.assignment import Inferred
from jaxtopics.topics.topics import Description, Topics

FINALISTS = 12  # candidates that may be a whole name
CLOSE = 0.05  # in merit. A phrase so close to the best may take its place, if it describes most and that does not
FAR = 0.2  # in merit. A phrase so far below the best is not even part of a list
PARTS, PART_WORDS = 3, 2  # of a name that must list several things
GAIN = 0.5  # the merit of describing all the documents that a name's earlier parts do not
MIN_GAIN = 0.08  # of the documents, that a part must add
FEW = 0.15  # of the documents. A name that is true of fewer is no name, even with "and more"
SAME_MEANING = 0.9  # the cosine of two names


def naming_labeler(featurizer: Featurizer) -> Labeler | None:
    """Load the span model, if it is to put phrases forward.

    Args:
        featurizer: Has the settings and the corpus's languages.

    Returns:
        The labeler; or None unless the text is English and its topics are named by phrases.
    """
    is_wanted = featurizer.settings.topic_names == "phrases" and featurizer.vocabulary.languages == [ENGLISH]
    return Labeler.load() if is_wanted else None


def overlap(first: frozenset[str], second: frozenset[str], languages: list[str]) -> bool:
    """Whether two phrases would repeat each other in a list.

    Args:
        first: The stems of one.
        second: Those of the other.
        languages: The corpus's.

    Returns:
        True if they share a word; or outside English, if one's begins a compound, as in "Wasser" and "Wasserverbrauch".
    """
    if languages == [ENGLISH]:
        return not first.isdisjoint(second)
    return any(one.startswith(other) or other.startswith(one) for one in first for other in second)


class _Chooser:
    """Hands out names, and remembers which are taken."""

    def __init__(self, sample: Sample, taken: list[str]) -> None:
        self.sample = sample
        self.phrases: list[int] = []  # that are whole names
        self.meanings = set(map(sample.name_stems, taken))  # the stems of every name

    def _is_free(self, candidate: Candidate) -> bool:
        if self.sample.stems(candidate.phrase) in self.meanings:
            return False
        if not (self.sample.has_encoder and self.phrases):
            return True
        return bool(
            np.max(self.sample.vectors(self.phrases) @ self.sample.vectors([candidate.phrase]).T) < SAME_MEANING
        )

    def _listed(self, subject: Subject) -> tuple[list[Candidate], float]:
        """A few short phrases that between them are true of as much as can be, and that share."""
        stems, languages = self.sample.stems, self.sample.languages
        options = [
            (option, subject.true_of(option))
            for option in subject.candidates
            if len(self.sample.phrases.words[option.phrase]) <= PART_WORDS
            and option.evidence.ends_in_noun >= 0.5
            and option.is_telling
            and option.merit >= subject.candidates[0].merit - FAR
        ]
        parts: list[Candidate] = []
        covered = np.zeros(np.count_nonzero(subject.inside), bool)
        while len(parts) < PARTS and (len(parts) < 2 or covered.mean() < subject.enough):
            gains = [np.mean(true_of & ~covered) for _, true_of in options]
            worth = {
                place: options[place][0].merit + GAIN * gain for place, gain in enumerate(gains) if gain >= MIN_GAIN
            }
            if not worth:
                break
            part, true_of = options[max(worth, key=worth.__getitem__)]
            parts.append(part)
            covered |= true_of
            taken = stems(part.phrase)
            options = [option for option in options if not overlap(stems(option[0].phrase), taken, languages)]
        return parts, float(covered.mean())

    def _parts(self, subject: Subject) -> tuple[list[Candidate], float]:
        """One phrase if it will do, and otherwise a list; and the share of the documents that it is true of."""
        free = list(filter(self._is_free, subject.candidates[:FINALISTS]))
        close = [candidate for candidate in free if candidate.merit >= free[0].merit - CLOSE]
        shares = [float(subject.true_of(candidate).mean()) for candidate in close]
        for candidate, share in zip(close, shares, strict=True):
            if share >= subject.enough:
                return [candidate], share
        parts, share = self._listed(subject)
        return (parts, share) if len(parts) > 1 or not close else (close[:1], shares[0])

    def _name(self, subject: Subject) -> str:
        """Blank if no name is fit."""
        parts, share = self._parts(subject)
        meaning = frozenset().union(*(self.sample.stems(part.phrase) for part in parts))
        spelled = [self.sample.spelled(part.phrase, subject.inside) for part in parts]
        if share < FEW or meaning in self.meanings or not all(map(is_safe_to_quote, spelled)):
            return ""
        self.meanings.add(meaning)
        self.phrases += [parts[0].phrase] if len(parts) == 1 else []
        is_english = self.sample.languages == [ENGLISH]
        *firsts, last = spelled if share >= OF_TOPIC else [*spelled, "more" if is_english else "…"]
        name = (" and " if is_english else ", ").join([", ".join(firsts), last]) if firsts else last
        return capitalised(name, self.sample.languages)

    def names(self, subjects: dict[int, Subject]) -> dict[int, str]:
        """The one with the better claim to a phrase chooses first."""
        claims = {number: subject.candidates[0].merit for number, subject in subjects.items() if subject.candidates}
        return {number: self._name(subjects[number]) for number in sorted(claims, key=lambda number: -claims[number])}


def name_topics(topics: Topics, inferred: Inferred, learned: Learned, labeler: Labeler | None) -> Topics:
    """Name a fit's topics and groups by phrases from their texts. A codebook's themes keep their names.

    Args:
        topics: Not yet edited.
        inferred: The fitted texts.
        learned: Has those less their boilerplate, and the encoder.
        labeler: From `naming_labeler`.

    Returns:
        The same topics. One for which no phrase is fit keeps its first words as its name.
    """
    themes, groups = topics.themes.names if topics.themes else [], len(set(topics.group_of))
    gathers, unnamed = 0 < groups < len(topics.fitted), range(len(themes), len(topics.fitted))
    if learned.featurizer.settings.topic_names != "phrases" or not (gathers or unnamed) or inferred.labels.max() < 0:
        return topics
    sample = Sample(learned, inferred.labels, labeler)
    chooser, subjects = _Chooser(sample, themes), topic_subjects(sample)
    with cores.serial_blas():
        named = _named(topics.fitted, unnamed, chooser, subjects)
        group_names = chooser.names(group_subjects(sample, topics.group_of, subjects)) if gathers else {}
    return replace(topics.with_fitted(named), our_group_names=[group_names.get(group, "") for group in range(groups)])


def name_additions(topics: Topics, inferred: Inferred, learned: Learned) -> Topics:
    """Name the topics that an update has just added, unlike any that the model has.

    Args:
        topics: With those as base topics, which are not yet shown.
        inferred: The update's texts.
        learned: Has those less their boilerplate, and the encoder.

    Returns:
        The same topics.
    """
    if learned.featurizer.settings.topic_names != "phrases" or not (topics.additions and topics.additions.latest):
        return topics
    added = range(len(topics.fitted) - topics.additions.latest, len(topics.fitted))
    sample = Sample(learned, inferred.labels, naming_labeler(learned.featurizer))
    with cores.serial_blas():
        return replace(
            topics, bases=_named(topics.bases, added, _Chooser(sample, topics.names), topic_subjects(sample))
        )


def _named(
    bases: list[Description], wanted: range, chooser: _Chooser, subjects: dict[int, Subject]
) -> list[Description]:
    names = chooser.names({base: subjects[base] for base in wanted if base in subjects and bases[base].words})
    return [replace(topic, name=names.get(base) or topic.name) for base, topic in enumerate(bases)]
