"""A fitted topic model: all that is saved of it, and no document."""

import hashlib
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.groups import FEW, list_groups, topic_groups
from jaxtopics.topics.tally import Tally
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
        """The same for a fit or an update and any edit of it, and for nothing else."""
        topics = self.topics
        arrays = [topics.consensus.columns, *(network.statistics for network in self.ensemble.networks)]
        arrays += [*topics.themes.classes, *topics.themes.by_name] if topics.themes else []
        arrays += [topics.additions.centres] if topics.additions else []
        arrays += [[topic.documents for topic in topics.fitted], topics.earlier.rows] if topics.earlier else []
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
        arguments = self.arguments | alone | {"codebook": None}
        return Result(featurizer, self.ensemble.among([index]), topics, [topics], self.record, arguments)

    def topic_records(self, tally: Tally | None = None) -> list[dict[str, Any]]:
        """The rows of topics.csv.

        Args:
            tally: Of the rows that the counts and shares are to be of. By default, those that were fitted.

        Returns:
            A record for each topic, in order of number.
        """
        topics, tally = self.topics, tally or self.topics.tally
        sizes, total = [tally.count(topic.bases) for topic in topics.by_number.values()], tally.total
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
                "origin": topics.origin(number),
                **verdict._asdict(),
                "description": topics.sentence(number),
            }
            for (number, (_, topic)), name, size, group, verdict in rows
        ]

    def group_records(self, tally: Tally | None = None) -> list[dict[str, Any]]:
        """Count the rows by group.

        Args:
            tally: As for `topic_records`.

        Returns:
            A record for each group, in order of number. Its `topics` are their numbers, the largest first.
        """
        tally, records = tally or self.topics.tally, []
        for number, name, members in list_groups(self.topics):
            size = tally.count(self.topics.bases_of(members))
            records.append(
                {"group": number, "name": name, "share": size / tally.total, "documents": size, "topics": members}
            )
        return records

    def groups_to_show(self, tally: Tally | None = None) -> list[dict[str, Any]]:
        """`group_records`, for a reader.

        Args:
            tally: As for `topic_records`.

        Returns:
            The same; or none if the topics are few or would only be repeated, unless the user has named a group.
        """
        groups = self.group_records(tally)
        return groups if max(len(groups), FEW) < len(self.topics.by_number) or self.topics.group_names else []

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
