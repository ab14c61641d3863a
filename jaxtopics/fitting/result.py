"""What fitting produces."""

from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float, Int

from jaxtopics import ntm
from jaxtopics.corpus.vocabulary import Vocabulary
from jaxtopics.fitting.embeddings import Encoder, Scaling
from jaxtopics.settings import Settings


@dataclass(frozen=True)
class Topics:
    """One seed's topics, or the consensus of several, in order of falling share."""

    members: list[int]  # indices into the result's networks
    columns: Int[np.ndarray, "members topics"]  # each member's own number for each topic
    word_scores: Float[np.ndarray, "topics words"]
    shares: Float[np.ndarray, " topics"]
    npmi: Float[np.ndarray, " topics"]
    stability: Float[np.ndarray, " topics"]
    names: list[str]
    scores: dict[str, float]


def merge(
    weights: Float[np.ndarray, "members documents topics"], columns: Int[np.ndarray, "members topics"]
) -> Float[np.ndarray, "documents topics"]:
    """The mean of the members' rows, with their topics in the shared order."""
    return np.mean([own[:, order] for own, order in zip(weights, columns, strict=True)], axis=0)


def network_config(settings: Settings, num_topics: int) -> ntm.Config:
    return ntm.Config(num_topics, settings.model, settings.hidden_sizes, settings.dropout, settings.loss_top_n)


@dataclass(frozen=True)
class Result:
    settings: Settings
    vocabulary: Vocabulary
    encoder: Encoder | None
    scaling: Scaling | None  # None for ProdLDA
    seeds: list[int]  # those that did not diverge
    networks: list[ntm.Fitted]
    seed_topics: list[Topics]
    topics: Topics
    record: dict  # of the run: versions, sizes, seconds, the curve that chose K

    @property
    def config(self) -> ntm.Config:
        return network_config(self.settings, len(self.topics.names))

    def seed_alone(self, index: int) -> "Result":
        topics = replace(self.seed_topics[index], members=[0])
        return replace(
            self,
            settings=replace(self.settings, seed=self.seeds[index], num_seeds=1),
            seeds=[self.seeds[index]],
            networks=[self.networks[index]],
            seed_topics=[topics],
            topics=topics,
        )
