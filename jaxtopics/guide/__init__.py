"""What the default preset adds to the paper's model: guidance from where documents lie, and better words."""

from jaxtopics.topics.words import penalty, refine_words, salience, unsupported
from jaxtopics.training.clusters import Clustering
from jaxtopics.training.neighbours import Neighbourhood, neighbour_targets
from jaxtopics.training.number import choose_number

__all__ = [
    "Clustering",
    "Neighbourhood",
    "choose_number",
    "neighbour_targets",
    "penalty",
    "refine_words",
    "salience",
    "unsupported",
]
