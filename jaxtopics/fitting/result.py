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
    columns: Int[np.ndarray, "members topics"]  # each member's own number for each topic; -1 where it has no like one
    word_scores: Float[np.ndarray, "topics words"]
    shares: Float[np.ndarray, " topics"]
    npmi: Float[np.ndarray, " topics"]
    stability: Float[np.ndarray, " topics"]
    names: list[str]
    scores: dict[str, float]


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
