"""A fitted topic model: all that is saved of it, and no document."""

import hashlib
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.assignment import NONE, Assignment
from jaxtopics.topics.topics import Topics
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
        state = self.fit_id, members, topics.names, [split.key for split in topics.splits]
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
        rows = zip(topics.by_number, topics.names, topics.descriptions, sizes, strict=True)
        return [
            {
                "topic": number,
                "name": name,
                "share": size / total,
                "npmi": topic.npmi,
                "stability": topic.stability,
                "words": " ".join(topic.words),
                "documents": size,
            }
            for number, name, topic, size in rows
        ]

    def metrics(self) -> dict[str, Any]:
        """The contents of metrics.json."""
        featurizer, ensemble = self.featurizer, self.ensemble
        seeds = zip(ensemble.seeds, self.seed_topics, ensemble.networks, strict=True)
        return {
            "settings": asdict(featurizer.settings),
            "num_topics": len(self.topics.by_number),
            "fitted_topics": len(self.topics.fitted),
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
