"""The part of `experiments.quality` that gives no method the number of topics, or any other setting."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from absl import flags
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix
from sklearn.preprocessing import normalize

from experiments import launch
from experiments.benchmarks.labelled import Labelled, labelled
from jaxtopics import TopicModel

IN_THE_MEAN = ["clinc", "bills", "stackoverflow", "20ng"]
CORPORA = flags.DEFINE_list("corpora", [*IN_THE_MEAN, "arguments"], "The corpora that are fitted with no flags.")
PEERS = flags.DEFINE_list("peers", ["bertopic", "evoc"], "The methods that are fitted beside ours with no flags.")


def accuracy(labels: np.ndarray, topics: pd.Series | np.ndarray) -> float:
    """After matching topics to labels one to one. A row with no nearest topic, a non-answer, counts as wrong."""
    placed = np.asarray(pd.notna(topics))
    table = contingency_matrix(labels[placed], np.asarray(topics[placed], int))
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / len(labels))


def _fit(corpus: Labelled, seed: int) -> TopicModel:
    return TopicModel(seed=seed, epochs=launch.epochs()).fit(corpus.texts, embeddings=corpus.embeddings)


def _ours(corpus: Labelled, seed: int) -> dict:
    model = _fit(corpus, seed)
    rows, verdicts = model.assign(), model.topics_frame().set_index("topic")["verdict"]
    purities = pd.Series(corpus.labels).groupby(rows["topic"]).agg(lambda own: own.value_counts().iloc[0] / len(own))
    return {
        "topics": len(verdicts),
        "accuracy": accuracy(corpus.labels, rows["nearest_topic"]),
        "groups": accuracy(corpus.labels, rows["topic_group"]),
        "set aside": float(np.mean(rows["topic_status"] != "assigned")),
        "purities": {verdict: own.tolist() for verdict, own in purities.astype(float).groupby(verdicts)},
        "nearest": rows["nearest_topic"].fillna(-1).tolist(),
    }


def _bertopic(corpus: Labelled, seed: int) -> np.ndarray:
    from bertopic import BERTopic
    from umap import UMAP

    umap = UMAP(n_components=5, min_dist=0.0, metric="cosine", low_memory=False, random_state=seed)  # its own, seeded
    return np.array(BERTopic(umap_model=umap).fit_transform(list(corpus.texts), corpus.embeddings)[0])


def _evoc(corpus: Labelled, seed: int) -> np.ndarray:
    from evoc import EVoC

    return EVoC(random_state=seed).fit_predict(corpus.embeddings)


def _peer(cluster: Callable[[Labelled, int], np.ndarray], corpus: Labelled, seed: int) -> dict:
    """Outliers go to the topic with the nearest mean embedding, as every row is scored at its nearest topic."""
    labels = cluster(corpus, seed)
    topics = np.unique(labels[labels >= 0])
    centres = normalize([corpus.embeddings[labels == topic].mean(axis=0) for topic in topics])
    nearest = np.where(labels >= 0, labels, topics[(corpus.embeddings @ centres.T).argmax(axis=1)])
    return {"topics": len(topics), "accuracy": accuracy(corpus.labels, nearest), "set aside": np.mean(labels < 0)}


METHODS: dict[str, Callable[[Labelled, int], dict]] = {
    "jaxtopics": _ours,
    "bertopic": partial(_peer, _bertopic),
    "evoc": partial(_peer, _evoc),
}


def _runs(corpus: str, method: str, seeds: range) -> list[dict]:
    def run(seed: int) -> dict:
        return METHODS[method](labelled(corpus), seed)

    return [launch.cell({"no_flags": corpus, "method": method, "seed": seed}, partial(run, seed)) for seed in seeds]


def _out_of_scope(seed: int) -> list[float]:
    """Fit 70% of clinc's queries. The shares that are flagged of the other 30%, and of those out of scope."""
    corpus = labelled("clinc")
    order = np.random.default_rng(0).permutation(len(corpus.texts))
    fitted, held_out = map(corpus.among, np.split(order, [int(0.7 * len(order))]))
    model = _fit(fitted, seed)
    tables = (model.assign(new.texts, embeddings=new.embeddings) for new in (held_out, labelled("clinc_out_of_scope")))
    return [float(np.mean(table["topic_status"] != "assigned")) for table in tables]


def _reversed(corpus: str, seed: int) -> list[int]:
    return _ours(labelled(corpus).among(slice(None, None, -1)), seed)["nearest"][::-1]


def _publish_accuracy(seeds: range) -> None:
    rows, results = [], []
    for method in ["jaxtopics", *PEERS.value]:
        scores = {}
        for corpus in CORPORA.value:
            runs = _runs(corpus, method, seeds)
            scores[corpus] = np.array([[run["accuracy"], max(run["accuracy"], run.get("groups", 0))] for run in runs]).T
            sizes = ", ".join(str(run["topics"]) for run in runs)
            set_aside = f"{np.mean([run['set aside'] for run in runs]):.1%}"
            rows.append([method, corpus, sizes, *map(launch.mean_and_error, scores[corpus]), set_aside])
            results.append({"method": method, "corpus": corpus, "accuracy, better": scores[corpus].tolist()})
        if scores.keys() >= set(IN_THE_MEAN):
            means = np.mean([scores[corpus] for corpus in IN_THE_MEAN], axis=0)
            rows.append([method, "mean of the first four", "", *map(launch.mean_and_error, means), ""])
    header = ["Method", "Corpus", "Topics", "ACC", "The better of topics and groups", "Set aside"]
    launch.publish("no_flags", header, rows, results)


def _publish_trust(seeds: range) -> None:
    rows = []
    for corpus in CORPORA.value:
        runs, cells = _runs(corpus, "jaxtopics", seeds), []
        for verdict in "sound", "doubtful":
            purities = [purity for run in runs for purity in run["purities"].get(verdict, [])]
            cells.append(f"{np.mean(purities):.3f} ({len(purities)})" if purities else "none")
        again = launch.cell({"reversed": corpus, "seed": seeds[0]}, partial(_reversed, corpus, seeds[0]))
        rows.append([corpus, *cells, f"{np.mean(np.equal(again, runs[0]['nearest'])):.1%}"])
    if "clinc" in CORPORA.value:
        flagged = np.mean([launch.cell({"out_of_scope": seed}, partial(_out_of_scope, seed)) for seed in seeds], axis=0)
        launch.note("Flagged on clinc: {:.1%} of held-out queries, and {:.1%} of those out of scope.".format(*flagged))
    header = ["Corpus", "Purity of sound topics (how many)", "Of doubtful ones", "Rows that keep their topic, reversed"]
    launch.publish("trust", header, rows, rows)


def publish(seeds: range) -> None:
    """Fit each corpus once for each seed, and print a table of accuracy and one of how far to trust the topics."""
    _publish_accuracy(seeds)
    _publish_trust(seeds)
