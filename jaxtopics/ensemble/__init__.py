"""Many topics into few: matching across seeds, stability, and the MDKP selection."""

from jaxtopics.ensemble.matching import Matching, align, merge, topic_stability, word_stability
from jaxtopics.ensemble.mdkp import Selection, composite_topics, select_topics

__all__ = [
    "Matching",
    "Selection",
    "align",
    "merge",
    "composite_topics",
    "select_topics",
    "topic_stability",
    "word_stability",
]
