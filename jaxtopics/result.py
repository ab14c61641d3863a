"""A fitted topic model: all that is saved of it, and no document."""

import hashlib
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.assignment import NONE, Assignment
from jaxtopics.topics.groups import list_groups, topic_groups
from jaxtopics.topics.topics import Topics
from jaxtopics.topics.verdicts import judge
from jaxtopics.training.ensemble import Ensemble


@dataclass(frozen=True)
class Result:
    """How texts are read, the networks that read them, and the topics above those."""

    featurizer: Featurizer
    ensemble: Ensemble
    topics: Topics
    seed_topics: list[Topics]  # each seed's own, which no edit of the model changes
    record: dict  # of the run: versions, sizes, seconds, the curve that chose K
    arguments: dict  # the estimator's own, as opposed to the settings that they resolved to
    earlier_revisions: frozenset[str] = frozenset()  # that its edits since loading have led through. It is not saved

    @property
    def fit_id(self) -> str:
        """The same for a fit and any edit of it, and for nothing else."""
        arrays = [self.topics.consensus.columns, *(network.statistics for network in self.ensemble.networks)]
        return hashlib.sha256(b"".join(np.asarray(array, float).tobytes() for array in arrays)).hexdigest()

    @property
    def revision(self) -> str:
        """The same for two models only if they are one fit with the same edits and names."""
        topics = self.topics
        members = {number: topic.bases for number, topic in topics.by_number.items()}
        names = topics.names, sorted(topics.group_names.items()), sorted(topics.captions.values())
        state = self.fit_id, members, names, [split.key for split in topics.splits]
        return hashlib.sha256(repr(state).encode()).hexdigest()

    def seed_alone(self, index: int) -> "Result":
        """Take one seed as a model.

        Args:
            index: Its place in the ensemble.

        Returns:
            A model of that network, with its topics in its own order.
        """
        topics = self.seed_topics[index]
        topics = replace(topics, consensus=topics.consensus._replace(members=[0]))
        alone: dict[str, Any] = {"seed": self.ensemble.seeds[index], "num_seeds": 1}
        featurizer = replace(self.featurizer, settings=replace(self.featurizer.settings, **alone))
        return Result(featurizer, self.ensemble.among([index]), topics, [topics], self.record, self.arguments | alone)

    def topic_records(self, assignment: Assignment | None = None) -> list[dict[str, Any]]:
        """The rows of topics.csv.

        Args:
            assignment: Of the texts that the counts and shares are to be of. By default, those that were fitted.

        Returns:
            A record for each topic, in order of number.
        """
        topics = self.topics
        sizes, total = [topic.documents for topic in topics.descriptions], topics.documents
        if assignment:
            sizes = np.bincount(assignment.main[assignment.main != NONE], minlength=len(sizes)).tolist()
            total = int(np.count_nonzero(assignment.nearest != NONE))
        rows = zip(topics.by_number.items(), topics.names, sizes, topic_groups(topics), judge(topics), strict=True)
        return [
            {
                "topic": number,
                "name": name,
                "share": size / total,
                "npmi": topic.npmi,
                "stability": topic.stability,
                "words": " ".join(topic.words),
                "documents": size,
                "group": group.number if group else None,
                "group_name": group.name if group else None,
                "origin": "found",
                **verdict._asdict(),
                "description": caption.sentence if (caption := topics.caption(bases)) else "",
            }
            for (number, (bases, topic)), name, size, group, verdict in rows
        ]

    def group_records(self, topic_records: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Add the topics up by group.

        Args:
            topic_records: From `topic_records`.

        Returns:
            A record for each group, in order of number. Its `topics` are their numbers, the largest first.
        """
        by_number = {record["topic"]: record for record in topic_records}
        return [
            {
                "group": group.number,
                "name": group.name,
                "share": sum(by_number[number]["share"] for number in group.topics),
                "documents": sum(by_number[number]["documents"] for number in group.topics),
                "topics": group.topics,
            }
            for group in list_groups(self.topics)
        ]

    def groups_to_show(self, topic_records: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """`group_records`, for a reader.

        Args:
            topic_records: From `topic_records`.

        Returns:
            The same; or none if they would only repeat the topics.
        """
        groups = self.group_records(topic_records)
        return groups if len(groups) < len(topic_records) or self.topics.group_names else []

    def metrics(self) -> dict[str, Any]:
        """The contents of metrics.json."""
        featurizer, ensemble = self.featurizer, self.ensemble
        seeds = zip(ensemble.seeds, self.seed_topics, ensemble.networks, strict=True)
        return {
            "settings": asdict(featurizer.settings),
            "num_topics": len(self.topics.by_number),
            "fitted_topics": len(self.topics.fitted),
            "num_groups": len(list_groups(self.topics)),
            "unclear_threshold": self.topics.reach and self.topics.reach.threshold,
            "splits": len(self.topics.splits),
            "vocabulary_size": len(featurizer.vocabulary.words),
            "languages": featurizer.vocabulary.languages,
            "encoder": featurizer.encoder and featurizer.encoder.name,
            "scores": self.topics.scores,
            "seeds": [
                {"seed": seed, **topics.scores, "loss": float(network.losses[-1])} for seed, topics, network in seeds
            ],
            **self.record,
        }
