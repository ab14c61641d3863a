"""What the default preset adds to the paper's model: guidance from where documents lie, and better words."""

from jaxtopics.guide.clusters import Clustering
from jaxtopics.guide.neighbours import Neighbourhood, neighbour_targets
from jaxtopics.guide.number import choose_number
from jaxtopics.guide.words import penalty, refine_words, salience, unsupported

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
