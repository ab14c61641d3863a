"""Every score for one model's topics, or for many models' at once."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from jaxtopics.corpus.texts import cell_text, iter_texts
from jaxtopics.corpus.tokens import Tokens, tokenize
from jaxtopics.corpus.words import JOINER, PLAIN_RULES, WHOLE_RULES, normalize, split_text
from jaxtopics.errors import require
from jaxtopics.metrics.coherence import MEASURES, coherence
from jaxtopics.metrics.diversity import inverted_rbo, topic_uniqueness
from jaxtopics.metrics.vectors import embedding_coherence, load_vectors


def _spelled_as_tokens(word: str, rules: int) -> str:
    """A topic's word as our tokeniser would give it: "Credit card" becomes a phrase. It loses no letter or digit."""
    parts = split_text(word, rules)
    is_whole = re.sub(r"[\W_]", "", "".join(parts)) == re.sub(r"[\W_]", "", normalize(word))
    return JOINER.join(parts) if parts and is_whole else normalize(word)


def evaluate(
    topics: Collection[Any],
    reference: Iterable[Any] | Tokens,
    *,
    pretokenized: bool = False,
    counting: str = "exact",
    whole_terms: bool | None = None,
    top_n: int = 10,
    measures: Sequence[str] = tuple(MEASURES),
    vectors: str | Path | None = None,
) -> Any:
    """Score word lists against a reference text.

    Args:
        topics: A list of words for each topic; or one such list for each of many models, which share the counting.
            A pandas Series will do, and None or NaN is a topic with no words.
        reference: Texts, or lists of tokens.
        pretokenized: Split texts on white space and change nothing else.
        counting: `exact`, or `gensim` for the counts behind published tables.
        whole_terms: Read texts as the default preset does, or if False as the paper's does. By default it is True
            unless `counting` is the paper's too.
        top_n: How many of each topic's words to score.
        measures: Any of `npmi`, `cv` and `umass`.
        vectors: A word2vec or GloVe file, for `we`.

    Returns:
        A dict of the measures, `irbo`, `tu`, the number of `missing_words` and each measure `per_topic`;
        or a list of such dicts, for many models.
    """
    shape = "Pass a list of words for each topic, or one such list for each model."
    require(isinstance(topics, Sequence | np.ndarray) or getattr(topics, "ndim", None) == 1, shape)
    topics = [[] if not isinstance(topic, Iterable) and not cell_text(topic) else topic for topic in topics]
    require(all(isinstance(topic, Collection) and not isinstance(topic, str) for topic in topics), shape)
    require(any(map(len, topics)), shape)
    require(set(measures) <= MEASURES.keys(), f"The measures are {', '.join(MEASURES)}.")
    require(top_n >= 2, f"top_n must be 2 or more, not {top_n}.")
    many = not isinstance(next(chain(*topics)), str)
    models = [[list(dict.fromkeys(topic))[:top_n] for topic in model] for model in (topics if many else [topics])]
    require(all(map(any, models)) and all(isinstance(word, str) for word in chain(*chain(*models))), shape)

    counted = list(chain(*models))
    if not isinstance(reference, Tokens):
        if isinstance(reference, Iterable) and not isinstance(reference, str) and not hasattr(reference, "ndim"):
            reference = list(reference)
        split_already = any(isinstance(document, list | tuple) for document in reference)
        is_whole = counting != "gensim" if whole_terms is None else whole_terms
        rules = WHOLE_RULES if is_whole and not split_already else PLAIN_RULES
        if not (pretokenized or split_already):
            counted = [[_spelled_as_tokens(word, rules) for word in topic] for topic in counted]
        reference = tokenize(
            reference if split_already else iter_texts(reference), pretokenized, rules, chain(*counted)
        )
    scores, missing = coherence(counted, reference, measures, counting)
    word_vectors = None if vectors is None else load_vectors(vectors, set(chain(*chain(*models))))

    results, first = [], 0
    for model in models:
        its_topics = slice(first, first + len(model))  # among all the models' topics
        first = its_topics.stop
        per_topic = {name: values[its_topics] for name, values in scores.items()}
        result: dict[str, Any] = {name: float(values.mean()) for name, values in per_topic.items()}
        if word_vectors is not None:
            result["we"] = embedding_coherence(model, word_vectors)
        result |= {"irbo": inverted_rbo(model), "tu": topic_uniqueness(model)}
        result["missing_words"] = len(missing.intersection(chain(*counted[its_topics])))
        result["per_topic"] = {name: values.tolist() for name, values in per_topic.items()}
        results.append(result)
    return results if many else results[0]
