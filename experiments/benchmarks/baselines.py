"""Topic models to compare, behind one signature. All get the same documents, vocabulary and embeddings."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from jaxtopics import TopicModel


class Corpus(NamedTuple):
    texts: list[str]
    words: list[str]
    counts: sparse.csr_array
    embeddings: np.ndarray


class Run(NamedTuple):
    rankings: list[list[str]]  # each topic's best words, more than will be shown
    topics: np.ndarray  # each document's main one


DEPTH = 40


def _ranked(scores: np.ndarray, words: list[str]) -> list[list[str]]:
    return [[words[i] for i in np.argsort(-row, kind="stable")[:DEPTH]] for row in scores]


def ours(corpus: Corpus, topics: int, seed: int, **settings: Any) -> Run:
    model = TopicModel(topics, pretokenized=True, seed=seed, **settings)
    weights = model.fit_transform(corpus.texts, embeddings=corpus.embeddings)
    return Run(model.top_words(DEPTH), weights.argmax(axis=1))


def k_means(corpus: Corpus, topics: int, seed: int) -> Run:
    """Words by class TF-IDF, as BERTopic defines it."""
    from sklearn.cluster import KMeans

    labels = KMeans(topics, n_init=3, random_state=seed).fit_predict(corpus.embeddings)
    uses = np.stack([corpus.counts[labels == topic].sum(axis=0) for topic in range(topics)])
    scores = uses / uses.sum(axis=1, keepdims=True).clip(1) * np.log1p(uses.sum() / topics / uses.sum(axis=0))
    return Run(_ranked(scores, corpus.words), labels)


def nmf(corpus: Corpus, topics: int, seed: int) -> Run:
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfTransformer

    model = NMF(topics, init="random", random_state=seed, tol=1e-3)  # the SVD start would ignore the seed
    weights = model.fit_transform(TfidfTransformer().fit_transform(corpus.counts))
    return Run(
        _ranked(model.components_, corpus.words), (weights * np.linalg.norm(model.components_, axis=1)).argmax(axis=1)
    )


def gibbs_lda(corpus: Corpus, topics: int, seed: int) -> Run:
    import tomotopy

    model = tomotopy.LDAModel(k=topics, seed=seed)
    for text in corpus.texts:
        model.add_doc(text.split())
    model.train(500, workers=1)
    rankings = [[word for word, _ in model.get_topic_words(topic, DEPTH)] for topic in range(topics)]
    return Run(rankings, np.array([np.argmax(document.get_topic_dist()) for document in model.docs]))


def bertopic(corpus: Corpus, topics: int, seed: int) -> Run:
    """Its defaults, merged down to at most `topics`. Outliers go to the nearest topic, as all others assign all."""
    from bertopic import BERTopic
    from sklearn.feature_extraction.text import CountVectorizer
    from umap import UMAP

    model = BERTopic(
        language="multilingual",  # "english" would strip signs from the words
        nr_topics=topics + 1,
        umap_model=UMAP(n_components=5, min_dist=0.0, metric="cosine", random_state=seed),
        vectorizer_model=CountVectorizer(analyzer=str.split, vocabulary=corpus.words),
    )
    labels, _ = model.fit_transform(corpus.texts, corpus.embeddings)
    scores = model.c_tf_idf_.toarray()[int(-1 in labels) :]
    if -1 in labels:
        labels = model.reduce_outliers(corpus.texts, labels, strategy="embeddings", embeddings=corpus.embeddings)
    return Run(_ranked(scores, corpus.words), np.array(labels))


METHODS: dict[str, Callable[[Corpus, int, int], Run]] = {
    "default": ours,
    "paper": partial(ours, preset="paper"),
    "kmeans": k_means,
    "nmf": nmf,
    "lda": gibbs_lda,
    "bertopic": bertopic,
}
