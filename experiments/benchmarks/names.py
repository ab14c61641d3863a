"""How near the topics' names come to people's labels, beside the topics' three top words.

python -m experiments.names --data_dir=DATA
"""

from functools import partial

import numpy as np
import pandas as pd
from absl import flags

from experiments import datasets, launch
from experiments.benchmarks.labelled import labelled
from jaxtopics import Embedder, TopicModel

CORPORA = flags.DEFINE_list("named", ["clinc", "bills", "20ng"], "The corpora. clinc_development is for tuning.")
RUNS = flags.DEFINE_integer("runs", 3, "Fits of each. No two share a seed.", lower_bound=2)
ENCODER = flags.DEFINE_bool("own_encoder", True, "Off, the fit is given embeddings, and so names by counts alone.")
SCORER = flags.DEFINE_string("scorer", "sentence-transformers/all-mpnet-base-v2", "The encoder that compares names.")


def _label_names(corpus: str, labels: pd.Series) -> pd.Series:
    if corpus == "20ng":
        return labels.map(datasets.table("20ng/label_names").set_index("label")["name"])
    return labels.str.replace("_", " ")


def _named(corpus: str, seed: int) -> dict:
    """Fit as many topics as there are labels. Each one's name, top words and commonest label."""
    texts, labels, embeddings = labelled(corpus)
    model = TopicModel(len(set(labels)), seed=seed, epochs=launch.epochs())
    model.fit(texts, embeddings=None if ENCODER.value else embeddings)
    commonest = pd.Series(labels).groupby(model.assign()["topic"]).agg(lambda own: own.mode()[0])
    return {
        "names": [model.names_[topic] for topic in commonest.index],
        "words": [" ".join(model.top_words(3)[topic]).replace("_", " ") for topic in commonest.index],
        "labels": _label_names(corpus, commonest).tolist(),
        "seconds": model.metrics_["seconds"]["names"],
    }


def _mean_cosine(scorer: Embedder, names: list[str], labels: list[str]) -> float:
    ours, theirs = (scorer.embed([name.lower() for name in side]) for side in (names, labels))
    lengths = np.linalg.norm(ours, axis=1) * np.linalg.norm(theirs, axis=1)
    return float(np.mean((ours * theirs).sum(axis=1) / lengths))


def main() -> None:
    scorer, rows, results = Embedder(SCORER.value), [], {}
    for corpus in CORPORA.value:
        seeds = range(0, 100 * RUNS.value, 100)
        settings = {"names": corpus, "own_encoder": ENCODER.value}
        runs = [launch.cell(settings | {"seed": seed}, partial(_named, corpus, seed)) for seed in seeds]
        cosines = ([_mean_cosine(scorer, run[kind], run["labels"]) for run in runs] for kind in ("names", "words"))
        length = np.mean([len(name.split()) for run in runs for name in run["names"]])
        seconds = np.median([run["seconds"] for run in runs])
        rows.append([corpus, *map(launch.mean_and_error, cosines), f"{length:.1f}", f"{seconds:.1f}"])
        results[corpus] = runs
    launch.publish("names", ["Corpus", "Names", "Three top words", "Words in a name", "Seconds to name"], rows, results)


if __name__ == "__main__":
    launch.run(main)
