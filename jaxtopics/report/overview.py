"""The counts that every page and sheet shows. They are worked out once, so that all agree."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from jaxtopics.comparing.comparison import Comparison
from jaxtopics.comparing.findings import percent
from jaxtopics.report.comparisons import by_columns, since_update
from jaxtopics.report.source import Source
from jaxtopics.result import Result
from jaxtopics.topics.assignment import Assignment
from jaxtopics.topics.topics import CODEBOOK
from jaxtopics.topics.verdicts import DOUBTFUL

FEW_ROWS = 300  # under which a share of a tenth is uncertain by a third of itself
MANY_UNCLEAR = 0.1  # twice what texts like the fitted ones give
MANY_COPIES = 0.1  # of the rows, that repeat an earlier one
LONG_ENOUGH = 30  # characters, from which two equal texts are no accident
NAMED = 3  # topics in one sentence


class Overview(NamedTuple):
    """A set of results, in numbers."""

    title: str
    topics: list[dict[str, Any]]  # the rows of topics.csv
    groups: list[dict[str, Any]]  # none if they would only repeat the topics
    rows: int  # of the input
    counted: int  # the assigned and the unclear, which shares are of
    unclear: int
    copies: int  # rows that repeat an earlier one
    changes: Comparison | None  # since the texts before an update
    comparisons: list[Comparison]  # by the input's columns
    metrics: dict[str, Any]
    is_edited: bool  # whether topics have been merged, split or dropped

    @classmethod
    def of(cls, result: Result, source: Source | None = None, assignment: Assignment | None = None) -> Self:
        """Count.

        Args:
            result: The model.
            source: The input. Without it, the counts are those that the model keeps of its own texts.
            assignment: Of its rows.

        Returns:
            The overview.
        """
        topics, tally = result.topics, assignment.tally if assignment else result.topics.tally
        long_texts = Counter(text for text in source.texts if len(text) >= LONG_ENOUGH) if source else Counter()
        return cls(
            title=source.title if source else "the texts",
            topics=result.topic_records(tally),
            groups=result.groups_to_show(tally),
            rows=len(source.texts) if source else result.record["rows"],
            counted=tally.total,
            unclear=tally.total - tally.count(topics.bases_of(topics.by_number)),
            copies=long_texts.total() - len(long_texts),
            changes=since_update(topics, tally),
            comparisons=by_columns(topics, source, assignment) if source and assignment else [],
            metrics=result.metrics(),
            is_edited=topics.is_regrouped,
        )

    @property
    def has_passages(self) -> bool:
        """Whether a row may have several topics."""
        return self.metrics["settings"]["unit"] == "sentence"

    @property
    def topic_rows(self) -> list[Sequence[Any]]:
        """The header of topics.csv, and then its rows."""
        return [list(self.topics[0]), *(list(topic.values()) for topic in self.topics)]

    @property
    def all_comparisons(self) -> list[Comparison]:
        """The changes since an update, if there was one, and then the columns'."""
        return [*filter(None, [self.changes]), *self.comparisons]

    @property
    def largest_topics(self) -> list[dict[str, Any]]:
        """The topics by falling share."""
        return sorted(self.topics, key=lambda topic: -topic["documents"])

    @property
    def largest_groups(self) -> list[dict[str, Any]]:
        """The groups by falling share."""
        return sorted(self.groups, key=lambda group: -group["documents"])

    def what_was_read(self) -> str:
        """A few sentences on the input."""
        number, empty = len(self.topics), self.rows - self.counted
        groups = f", in {len(self.groups)} group{'s' * (len(self.groups) > 1)}" * bool(self.groups)
        sentences = [f"{self.rows:,} rows were read, and sorted into {number} topic{'s' * (number > 1)}{groups}."]
        if empty:
            were = "were" if empty > 1 else "was"
            sentences += [f"{empty:,} {were} blank or said nothing, so shares are of the other {self.counted:,}."]
        if self.has_passages:
            sentences += ["A row counts for each topic that it raises, so the shares add up to more than 100%."]
        return " ".join(sentences)

    def what_is_unclear(self) -> str:
        """A few sentences on the rows with no topic."""
        if not self.unclear:
            return "Every row that says something has a topic."
        cause = "fit no topic, or had one that was dropped" if self.is_edited else "fit no topic"
        rows = f"{self.unclear:,} row{'s' * (self.unclear > 1)} ({percent(self.unclear / self.counted)})"
        return f"{rows} {cause}. They are left unclear, and not forced into the nearest."

    def cautions(self) -> list[str]:
        """What to distrust, and why: the gravest first."""
        cautions = []
        if doubtful := [topic for topic in self.largest_topics if topic["verdict"] == DOUBTFUL and topic["documents"]]:
            named: dict[str, list[str]] = {}
            for topic in doubtful[:NAMED]:
                named.setdefault(topic["reason"], []).append(f"“{topic['name']}”")
            reasons = " ".join(
                f"{'Each of ' * (len(names) > 1)}{', '.join(names)}: {reason}" for reason, names in named.items()
            )
            are = "is" if len(doubtful) == 1 else "are"
            cautions += [
                f"{len(doubtful)} of the {len(self.topics)} topics {are} doubtful, so read the texts before you quote "
                f"such a share. {'The largest are these. ' * (len(doubtful) > NAMED)}{reasons}"
            ]
        if empty := [topic["name"] for topic in self.topics if not topic["documents"] and topic["origin"] == CODEBOOK]:
            listed = ", ".join(f"“{name}”" for name in empty[:NAMED]) + f" and {len(empty) - NAMED} more" * (
                len(empty) > NAMED
            )
            cautions += [
                f"No text was found for {listed}. People may raise such a theme in words unlike the codebook's."
            ]
        if self.unclear > MANY_UNCLEAR * self.counted:
            cautions += [
                f"{percent(self.unclear / self.counted)} of the rows have no topic, so a theme may be missing."
            ]
        if self.counted < FEW_ROWS:
            cautions += [f"With only {self.counted:,} rows, every share is rough. Go by the intervals in the charts."]
        if self.copies > MANY_COPIES * self.counted:
            cautions += [f"{self.copies:,} rows repeat another word for word. Each counts, and may swell its topic."]
        if cut := self.metrics.get("texts_cut"):
            cautions += [f"{cut:,} long text{'s were' if cut > 1 else ' was'} placed by the opening alone."]
        if any(comparison.holds.any() for comparison in self.all_comparisons):
            cautions += ["A difference between groups or periods does not show its cause."]
        return [*cautions, "A program sorted the texts, and misplaces some. A name can be narrower than its topic."]
