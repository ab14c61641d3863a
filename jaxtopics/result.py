"""A fitted topic model: all that is saved of it, and no document."""

import hashlib
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from jaxtopics.features.featurizer import Featurizer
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

    @property
    def fit_id(self) -> str:
        """The same for a fit and any edit of it, and for nothing else."""
        arrays = [self.topics.consensus.columns, *(network.statistics for network in self.ensemble.networks)]
        return hashlib.sha256(b"".join(np.asarray(array, float).tobytes() for array in arrays)).hexdigest()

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

    def topic_records(self, sizes: list[int] | None = None, total: int | None = None) -> list[dict[str, Any]]:
        """The rows of topics.csv.

        Args:
            sizes: Each topic's number of documents. By default, of those that were fitted.
            total: What the shares are of: those, and the unclear ones.

        Returns:
            A record for each topic, in order of number.
        """
        topics = self.topics
        sizes = sizes or [topic.documents for topic in topics.descriptions]
        rows = zip(topics.by_number, topics.names, topics.descriptions, sizes, strict=True)
        return [
            {
                "topic": number,
                "name": name,
                "share": size / (total or topics.documents),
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
            "vocabulary_size": len(featurizer.vocabulary.words),
            "languages": featurizer.vocabulary.languages,
            "encoder": featurizer.encoder and featurizer.encoder.name,
            "scores": self.topics.scores,
            "seeds": [
                {"seed": seed, **topics.scores, "loss": float(network.losses[-1])} for seed, topics, network in seeds
            ],
            **self.record,
        }
