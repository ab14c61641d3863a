"""NPMI and C_V from token lists, beside gensim."""

import os
from collections.abc import Iterator
from functools import partial

from experiments import datasets
from experiments.benchmarks.timing import apart, seconds

Lists = list[list[str]]


def _topics(texts: list[str]) -> list[Lists]:
    from jaxtopics import TopicModel

    model = TopicModel(
        50,
        preset="paper",
        model="prodlda",
        pretokenized=True,
        num_seeds=10,
        epochs=8,
        batch_size=200,
        learning_rate=0.01,
    )
    return [seed.top_words() for seed in model.fit(texts).seeds_]


def ours(seeds: list[Lists], documents: Lists, measure: str) -> tuple[float, float]:
    from jaxtopics import evaluate

    score = partial(evaluate, reference=documents, counting="gensim", measures=[measure])
    one, all_ten = (min(seconds(partial(score, topics)) for _ in range(3)) for topics in (seeds[0], seeds))
    return one, all_ten


def theirs(topics: Lists, documents: Lists, measure: str) -> float:
    """The faster of one process and one for each core. Building the dictionary is not counted."""
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    model = partial(CoherenceModel, topics=topics, texts=documents, dictionary=Dictionary(documents), coherence=measure)
    return min(seconds(model(processes=processes).get_coherence) for processes in {1, os.cpu_count()})


def measure(limit: int | None) -> Iterator[dict]:
    texts = datasets.corpus_lines("20ng")
    seeds, documents = apart(_topics, texts), [text.split() for text in texts]
    for name, gensim_name in ("npmi", "c_npmi"), ("cv", "c_v"):
        (one, all_ten), peer = (apart(ours, seeds, documents, name), apart(theirs, seeds[0], documents, gensim_name))
        yield {"Measure": name, "Our s": one, "gensim's": peer, "Ratio": peer / one, "Our s for 10 seeds": all_ten}
