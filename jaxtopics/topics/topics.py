"""A model's topics: a small layer above the networks, which is all that an edit changes.

The fit's topics are the first **base topics**: a codebook's themes, then the networks' own, then any that updates have
added. Splitting one adds its two halves to them. A topic that the user sees is a set of base topics: a merge joins two
sets, and a drop leaves a set out. So no edit moves another topic's documents, and a reset only forgets.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
from jaxtyping import Float, Int

from jaxtopics import metrics
from jaxtopics.features.documents import Features
from jaxtopics.topics.additions import Additions
from jaxtopics.topics.consensus import Consensus
from jaxtopics.topics.pairs import WordPairs
from jaxtopics.topics.reach import Reach
from jaxtopics.topics.tally import Tally
from jaxtopics.topics.themes import Themes

FOUND, CODEBOOK, NEW = "found", "codebook", "new"


@dataclass(frozen=True)
class Description:
    """What is known of a topic. None of it is a document."""

    name: str  # ours
    documents: int  # how many of the fitted ones it holds
    words: list[str]  # those shown
    word_scores: Float[np.ndarray, " words"]  # which rank the whole vocabulary
    seed_words: list[list[str]]  # the words of each seed's version of it
    npmi: float
    stability: float
    centre: Float[np.ndarray, " dimensions"] | None = None  # where it lies among the others, for `reduce`
    cohesion: float = np.nan  # these three are for its verdict: see `verdicts.py`
    separation: float = np.nan
    together: float = np.nan


class Topic(NamedTuple):
    """One of the topics that the user sees."""

    bases: tuple[int, ...]  # its base topics, the largest first
    description: Description


class Caption(NamedTuple):
    """What a namer, such as a language model, has said of a topic."""

    name: str
    sentence: str


class Split(NamedTuple):
    """A base topic's division in two, by a plane."""

    base: int
    direction: Float[np.ndarray, " features"]
    threshold: float

    @property
    def key(self) -> str:
        """Tells this plane from any other."""
        return hashlib.sha256(self.direction.tobytes()).hexdigest()[:16]

    def log_odds(self, features: Features) -> Float[np.ndarray, " rows"]:
        """Place documents.

        Args:
            features: [rows, features]. From `Documents.unit_features`.

        Returns:
            [rows]. Above 0 for the second half. It is summed in float64, so that no batch rounds a row across.
        """
        if isinstance(features, np.ndarray):
            return np.einsum("rf,f->r", features, self.direction) - self.threshold  # `@` would copy them to float64
        return features @ self.direction - self.threshold


def overall_scores(descriptions: list[Description]) -> dict[str, float]:
    """Score a set of topics.

    Args:
        descriptions: Each topic's.

    Returns:
        `npmi`, as the mean of those that are known; `tu`; `irbo`; and for several seeds, the mean `stability`.
    """
    words = [description.words for description in descriptions]
    known = [description.npmi for description in descriptions if not np.isnan(description.npmi)]
    npmi = float(np.mean(known)) if known else np.nan
    scores = {"npmi": npmi, "tu": metrics.topic_uniqueness(words), "irbo": metrics.inverted_rbo(words)}
    if steadiness := [topic.stability for topic in descriptions if not np.isnan(topic.stability)]:
        scores["stability"] = float(np.mean(steadiness))
    return scores


@dataclass(frozen=True)
class Topics:
    """One seed's topics, or the consensus of several; as fitted, or as edited since."""

    consensus: Consensus  # how the networks' columns mix into the fit's topics
    bases: list[Description]  # the fit's topics, by falling share; then each split's two halves
    by_number: dict[int, Topic]  # in order of number
    next_number: int  # a number is never used twice, so that an old table cannot mislead
    scores: dict[str, float]
    pairs: WordPairs | None = None  # to score a merged topic with no text at hand
    splits: list[Split] = field(default_factory=list)
    user_names: dict[frozenset[int], str] = field(default_factory=dict)  # by the base topics that were so named
    captions: dict[frozenset[int], Caption] = field(default_factory=dict)  # each holds for just those base topics
    reach: Reach | None = None  # None if no text is too far from the topics to have one
    num_far: int = 0  # how many of the fitted texts were
    group_of: list[int] = field(default_factory=list)  # each of the fit's topics' group, if it made groups
    our_group_names: list[str] = field(default_factory=list)  # for the groups as fitted; blank where none was found
    group_names: dict[int, str] = field(default_factory=dict)  # the user's, by number
    themes: Themes | None = None  # a codebook's
    additions: Additions | None = None
    landmarks: Float[np.ndarray, "landmarks features"] | None = None  # of the texts seen so far
    row_tally: Tally | None = None  # where the documents are passages, of which a row has several
    earlier: Tally | None = None  # of the rows before the last update
    start: "Topics | None" = None  # as the last update left them, which a reset returns to

    @classmethod
    def unedited(cls, consensus: Consensus, descriptions: list[Description], pairs: WordPairs | None = None) -> Self:
        """A fit's topics.

        Args:
            consensus: How the networks' columns mix into them.
            descriptions: Each one's, in order.
            pairs: The co-occurrence of their words.

        Returns:
            The topics, numbered from 0.
        """
        by_number = {number: Topic((number,), description) for number, description in enumerate(descriptions)}
        return cls(consensus, descriptions, by_number, len(descriptions), overall_scores(descriptions), pairs)

    def with_fitted(self, descriptions: list[Description]) -> "Topics":
        """Give a fit's topics other descriptions, and forget every edit and name but a codebook's.

        Args:
            descriptions: Each one's, in order.

        Returns:
            The topics, numbered from 0.
        """
        fresh = Topics.unedited(self.consensus, descriptions)
        numbering = {name: getattr(fresh, name) for name in ("bases", "by_number", "next_number", "scores")}
        tally = self.row_tally and self.row_tally.without(self.parents[len(descriptions) :])
        return replace(
            self, **numbering, splits=[], user_names=self._theme_names, captions={}, group_names={}, row_tally=tally
        )

    def with_each(self, change: Callable[[Description], Description]) -> "Topics":
        """Change every description alike.

        Args:
            change: Gives a new one for an old one.

        Returns:
            The same topics.
        """
        bases = list(map(change, self.bases))
        by_number = {
            number: Topic(own, bases[own[0]] if shown is self.bases[own[0]] else change(shown))
            for number, (own, shown) in self.by_number.items()
        }
        return replace(self, bases=bases, by_number=by_number)

    def reset(self) -> "Topics":
        """Forget every edit and name since the fit, or since the last update."""
        return (
            replace(self.start, start=self.start, landmarks=self.landmarks)
            if self.start
            else self.with_fitted(self.fitted)
        )

    @property
    def _theme_names(self) -> dict[frozenset[int], str]:
        return {frozenset([base]): name for base, name in enumerate(self.themes.names if self.themes else [])}

    @property
    def fitted(self) -> list[Description]:
        """The fit's topics, and those that updates have added."""
        return self.bases[: len(self.bases) - 2 * len(self.splits)]

    @property
    def parents(self) -> list[int]:
        """For each base topic, the fit's topic that it is, or is part of."""
        parents = list(range(len(self.fitted)))
        for split in self.splits:
            parents += [parents[split.base]] * 2
        return parents

    @property
    def tally(self) -> Tally:
        """The rows that were fitted, or that the last update read."""
        wholes = {split.base for split in self.splits}
        sizes = [0 if base in wholes else topic.documents for base, topic in enumerate(self.bases)]
        return self.row_tally or Tally.of_sizes(sizes, self.documents)

    @property
    def descriptions(self) -> list[Description]:
        """Each topic's, in order."""
        return [topic.description for topic in self.by_number.values()]

    @property
    def numbers(self) -> Int[np.ndarray, " topics"]:
        """Each topic's number. They rise, with gaps after an edit."""
        return np.array(list(self.by_number))

    @property
    def names(self) -> list[str]:
        """Each topic's name: the user's, or else ours."""
        return [self.user_name(number) or self.our_name(number) for number in self.by_number]

    @property
    def word_scores(self) -> Float[np.ndarray, "topics words"]:
        """The scores that rank each topic's words."""
        return np.stack([description.word_scores for description in self.descriptions])

    @property
    def documents(self) -> int:
        """How many documents the shares are of: those of every topic, dropped ones too, and those of none."""
        return self.num_far + sum(description.documents for description in self.fitted)

    @property
    def is_regrouped(self) -> bool:
        """Whether some topic has been merged, split or dropped."""
        return [topic.bases for topic in self.by_number.values()] != [(base,) for base in range(len(self.fitted))]

    @property
    def is_edited(self) -> bool:
        """Whether a reset would lose anything."""
        return (
            self.is_regrouped
            or self.user_names != self._theme_names
            or bool(self.captions or self.group_names or self.start)
        )

    def bases_of(self, numbers: Iterable[int]) -> list[int]:
        """Look up what some topics are made of.

        Args:
            numbers: The topics'.

        Returns:
            Their base topics.
        """
        return [base for number in numbers for base in self.by_number[number].bases]

    def size(self, bases: Iterable[int]) -> int:
        """Count documents.

        Args:
            bases: Some base topics.

        Returns:
            How many of the fitted documents they hold.
        """
        return sum(self.bases[base].documents for base in bases)

    def origin(self, number: int) -> str:
        """Say where a topic came from.

        Args:
            number: The topic's.

        Returns:
            `codebook` if any of it is a theme; `new` if the last update added all of it; and otherwise `found`.
        """
        first = min(map(self.parents.__getitem__, self.by_number[number].bases))
        if first < len(self._theme_names):
            return CODEBOOK
        return NEW if self.additions and first >= len(self.fitted) - self.additions.latest else FOUND

    def sentence(self, number: int) -> str:
        """Describe a topic.

        Args:
            number: The topic's.

        Returns:
            The codebook's description of the theme that it is, or is named as; or else a namer's; or a blank.
        """
        bases, name = self.by_number[number].bases, self.user_name(number)
        given = zip(self.themes.names, self.themes.descriptions, strict=True) if self.themes else []
        own = [sentence for base, (theme, sentence) in enumerate(given) if (base,) == bases or theme == name]
        return "".join(own[:1]) or (self.caption(bases) or Caption("", "")).sentence

    def group(self, number: int) -> int | None:
        """Find a topic's group. A split's halves stay in the whole's.

        Args:
            number: The topic's.

        Returns:
            The group that most of its documents were fitted in; or None if there are no groups.
        """
        if not self.group_of:
            return None
        sizes: Counter[int] = Counter()
        parents = self.parents
        for base in self.by_number[number].bases:
            sizes[self.group_of[parents[base]]] += self.bases[base].documents
        return sizes.most_common(1)[0][0]

    def largest_first(self, bases: Iterable[int]) -> tuple[int, ...]:
        """Order base topics.

        Args:
            bases: Their places in `bases`.

        Returns:
            The same, by falling size.
        """
        return tuple(sorted(bases, key=lambda base: (-self.bases[base].documents, base)))

    def rejoined(self, bases: Iterable[int]) -> tuple[int, ...]:
        """Put a whole in place of its two halves, so that a split and a merge give back the same words and name.

        Args:
            bases: A topic's.

        Returns:
            The fewest base topics that hold the same documents, the largest first.
        """
        wholes = set(bases)
        for place, split in reversed(list(enumerate(self.splits))):
            halves = {len(self.fitted) + 2 * place + side for side in (0, 1)}
            if halves <= wholes:
                wholes = wholes - halves | {split.base}
        return self.largest_first(wholes)

    def caption(self, bases: Iterable[int]) -> Caption | None:
        """Look up what a namer has said.

        Args:
            bases: A topic's.

        Returns:
            Its name and sentence; or None if no namer has seen a topic of just these.
        """
        return self.captions.get(frozenset(bases))

    def our_name(self, number: int) -> str:
        """The name that a topic has unless the user has given it one.

        Args:
            number: The topic's.

        Returns:
            A namer's, or else the one that was found in its texts.
        """
        bases, description = self.by_number[number]
        return (self.caption(bases) or description).name

    def user_name(self, number: int) -> str | None:
        """The name that the user gave a topic, or else its largest named part.

        Args:
            number: The topic's.

        Returns:
            The name; or None if there is none.
        """
        named_parts = [part for part in self.user_names if part.issubset(self.by_number[number].bases)]
        return (
            self.user_names[max(named_parts, key=lambda part: (self.size(part), -min(part)))] if named_parts else None
        )
