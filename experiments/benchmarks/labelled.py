"""The corpora that people have labelled, with their MiniLM embeddings."""

from functools import cache
from typing import NamedTuple

import numpy as np

from experiments import datasets, launch
from jaxtopics import Embedder

TABLES = {
    "clinc": "clinc/queries",
    "clinc_development": "clinc/development",
    "clinc_out_of_scope": "clinc/out_of_scope",
    "bills": "bills/summaries",
    "arguments": "arguments/arguments",
}
QUICK_ROWS = 300


class Labelled(NamedTuple):
    texts: np.ndarray
    labels: np.ndarray
    embeddings: np.ndarray

    def among(self, rows: np.ndarray | slice) -> "Labelled":
        return Labelled(*(array[rows] for array in self))


def _table(name: str) -> Labelled:
    table = datasets.table(name)[: QUICK_ROWS if launch.QUICK.value else None]
    return Labelled(table["text"].to_numpy(object), table["label"].to_numpy(str), Embedder().embed(table["text"]))


@cache
def labelled(corpus: str) -> Labelled:
    if corpus in TABLES:
        return _table(TABLES[corpus])
    texts, labels = np.array(datasets.raw_texts(corpus), object), np.array(datasets.corpus_lines(corpus, "labels.txt"))
    return Labelled(texts, labels, datasets.minilm(corpus)).among(slice(QUICK_ROWS if launch.QUICK.value else None))
