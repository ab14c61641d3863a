"""Scores for any model's topics: coherence, diversity, and agreement with labels. Nothing here needs JAX."""

from jaxtopics.metrics.agreement import main_topics, nmi, purity
from jaxtopics.metrics.coherence import coherence
from jaxtopics.metrics.cooccurrence import Cooccurrence, count_cooccurrence
from jaxtopics.metrics.diversity import inverted_rbo, topic_uniqueness
from jaxtopics.metrics.scores import evaluate
from jaxtopics.metrics.vectors import embedding_coherence, load_vectors

__all__ = [
    "Cooccurrence", "coherence", "count_cooccurrence", "embedding_coherence", "evaluate", "inverted_rbo",
    "load_vectors", "main_topics", "nmi", "purity", "topic_uniqueness",
]  # fmt: skip
