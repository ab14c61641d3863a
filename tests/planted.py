"""Corpora whose topics are known."""

from typing import NamedTuple

import numpy as np


class Planted(NamedTuple):
    texts: list
    embeddings: np.ndarray
    labels: np.ndarray


def plant(topics=4, documents=240, seed=0, width=16):
    """Topic 3's words are t3w0 to t3w11. A quarter of every text is noise that all topics share."""
    random = np.random.default_rng(seed)
    labels = np.sort(random.integers(topics, size=documents))
    texts = [
        " ".join(
            random.permutation(
                [f"t{label}w{i}" for i in random.integers(12, size=9)]
                + [f"noise{i}" for i in random.integers(30, size=3)]
            )
        )
        for label in labels
    ]
    embeddings = random.normal(size=(topics, width))[labels] + 0.3 * random.normal(size=(documents, width))
    return Planted(texts, embeddings.astype(np.float32), labels)


def with_strays(planted, number):
    """Add texts, labelled -1, that are like no topic and not like each other."""
    embeddings = np.random.default_rng(1).normal(size=(number, planted.embeddings.shape[1])).astype(np.float32)
    texts = [f"noise{row} noise{row + 1}" for row in range(number)]
    return Planted(
        planted.texts + texts, np.vstack([planted.embeddings, embeddings]), np.r_[planted.labels, [-1] * number]
    )


THEMES = {
    "football": ["football match", "goalkeeper", "striker", "penalty kick", "referee", "league title", "stadium"],
    "bank": ["credit card", "mortgage", "interest rate", "bank account", "loan", "savings", "overdraft"],
    "kitchen": ["tomato soup", "garlic", "oven", "olive oil", "recipe", "pasta", "onion"],
}


def sentences(each=30, seed=0):
    """English sentences on three themes, and each one's theme."""
    random = np.random.default_rng(seed)
    themes = [theme for theme in THEMES for _ in range(each)]
    form = "The {} was better than the {}, and we talked about the {}."
    return [form.format(*random.choice(THEMES[theme], 3, replace=False)) for theme in themes], themes
