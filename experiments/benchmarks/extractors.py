"""Our phrase extractor, its ablations and its peers. Each entry loads its model and returns a function."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

Extractor = Callable[[list[str]], list[list[str]]]
TOP = 5


def _ours() -> Extractor:
    from jaxtopics import Labeler

    labeler = Labeler.load()
    return lambda texts: [[phrase.text for phrase in phrases] for phrases in labeler.label(texts, TOP)]


def first_phrases(path: Any) -> list[str]:
    from jaxtopics.titlepath import noun_chunks

    spelled = (path.words.spelled(span.start, span.stop) for span in noun_chunks(path.words, path.tags))
    return list({phrase.lower(): phrase for phrase in spelled}.values())[:TOP]


def position_frequency(path: Any) -> list[str]:
    """Each use of a noun phrase scores 1 / (10 + its place among the phrases)."""
    from jaxtopics.titlepath import noun_chunks

    scores: dict[str, float] = {}
    for place, span in enumerate(noun_chunks(path.words, path.tags)):
        phrase = path.words.spelled(span.start, span.stop).lower()
        scores[phrase] = scores.get(phrase, 0) + 1 / (place + 10)
    return sorted(scores, key=lambda phrase: -scores[phrase])[:TOP]


def constant_path(path: Any) -> list[str]:
    """Our ranking, with every word equally near the path."""
    flat = [
        trace._replace(cover=np.full_like(trace.cover, 0.01), spans=np.ones_like(trace.spans)) for trace in path.traces
    ]
    return ranked(replace(path, traces=flat))


def ranked(path: Any, **options: Any) -> list[str]:
    from jaxtopics.titlepath import rank_phrases

    return [phrase.text for phrase in rank_phrases(path, TOP, **options)]


# Methods that start from a title path, which one pass of the model can serve.
FROM_PATH: dict[str, Callable[[Any], list[str]]] = {
    "jaxtopics": ranked,
    "jaxtopics, constant path": constant_path,
    "jaxtopics, paper's ranking": partial(ranked, ranking="paper"),
    "First noun phrases": first_phrases,
    "Position x frequency": position_frequency,
}


def _yake() -> Extractor:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(top=TOP)
    return lambda texts: [[phrase for phrase, _ in extractor.extract_keywords(text)] for text in texts]


def _keybert() -> Extractor:
    """All the texts go in one call, so that each candidate is embedded once."""
    from keybert import KeyBERT

    model = KeyBERT("sentence-transformers/all-MiniLM-L6-v2")
    return lambda texts: [
        [phrase for phrase, _ in found]
        for found in model.extract_keywords(texts, keyphrase_ngram_range=(1, 2), top_n=TOP)
    ]


EXTRACTORS: dict[str, Callable[[], Extractor]] = {"jaxtopics": _ours, "YAKE": _yake, "KeyBERT": _keybert}
