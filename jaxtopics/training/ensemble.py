"""The trained networks. They never change again: edits are to the topics above them."""

from dataclasses import dataclass

from jaxtopics import ntm
from jaxtopics.settings import Settings


def network_config(settings: Settings, num_topics: int) -> ntm.Config:
    """The networks' shape.

    Args:
        settings: The fit's.
        num_topics: As given or chosen.

    Returns:
        What `ntm`'s functions take.
    """
    return ntm.Config(num_topics, settings.model, settings.hidden_sizes, settings.dropout, settings.loss_top_n)


@dataclass(frozen=True)
class Ensemble:
    """A network for each seed that did not diverge."""

    config: ntm.Config
    seeds: list[int]
    networks: list[ntm.Fitted]

    def among(self, members: list[int]) -> "Ensemble":
        """Take some of the networks.

        Args:
            members: Their places in `networks`.

        Returns:
            An ensemble of those, in that order.
        """
        return Ensemble(self.config, [self.seeds[i] for i in members], [self.networks[i] for i in members])
