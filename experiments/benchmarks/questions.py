"""Score a codebook, passages, an update and a comparison, each beside its baseline.

python -m experiments.questions --parts=codebook,passages,update,compare --data_dir=DATA
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from absl import flags
from sklearn.metrics import f1_score

from experiments import datasets, launch
from experiments.benchmarks.labelled import Labelled, labelled
from jaxtopics import Embedder, TopicModel
from jaxtopics.features.documents import unit_rows
from jaxtopics.settings import ENGLISH_ENCODER

PARTS = flags.DEFINE_list("parts", ["codebook", "passages", "update", "compare"], "Which to run.")
CODED = flags.DEFINE_list("coded", ["clinc", "bills", "20ng"], "The corpora that get a codebook.")
QUERIES = flags.DEFINE_string("queries", "clinc", "The corpus for passages and updates: clinc_development to tune on.")
RUNS = flags.DEFINE_integer("runs", 3, "Seeds for each figure.")
EXAMPLES = 5  # for each theme
UNRAISED = ["Volcanic eruptions", "Beekeeping", "Ballet lessons", "Whale watching"]
NEW_SHARE = 0.2  # of the intents, that the first half lacks
PAIRS, SHUFFLES = 2000, 200

Row = tuple  # the measure, its baseline, our figure and the baseline's


def _fit(corpus: Labelled, seed: int, **settings: object) -> TopicModel:
    model = TopicModel(seed=10 * seed, encoder=ENGLISH_ENCODER, topic_names="words", epochs=launch.epochs())
    return model.set_params(**settings).fit(corpus.texts, embeddings=corpus.embeddings)


def _label_names(corpus: str, labels: np.ndarray) -> list[str]:
    spelt = dict(datasets.table("20ng/label_names").to_numpy()) if corpus == "20ng" else {}
    return [spelt.get(label, label.replace("_", " ")) for label in labels]


def _codebook(name: str, seed: int) -> Iterator[Row]:
    corpus, random = labelled(name), np.random.default_rng(seed)
    labels, truth = np.unique(corpus.labels, return_inverse=True)
    names, vectors = _label_names(name, labels), unit_rows(corpus.embeddings)

    def score(found: np.ndarray | pd.Series, rows: np.ndarray | slice = slice(None), among: object = None) -> float:
        return f1_score(truth[rows], np.asarray(found, int)[rows], labels=among, average="macro")

    def nearest(codebook: list) -> pd.Series:
        return _fit(corpus, seed, codebook=codebook, only_codebook=True).assign()["nearest_topic"].fillna(0)

    by_name = (vectors @ Embedder().embed(names).T).argmax(axis=1)
    yield f"{name}: macro-F1, names only", "nearest name", score(nearest(names)), score(by_name)

    chosen = [random.permutation(np.flatnonzero(truth == label))[:EXAMPLES] for label in range(len(names))]
    others = np.setdiff1d(np.arange(len(truth)), np.concatenate(chosen))
    codebook = [
        {"name": theme, "examples": list(corpus.texts[rows])} for theme, rows in zip(names, chosen, strict=True)
    ]
    by_examples = (vectors @ unit_rows(np.array([vectors[rows].mean(axis=0) for rows in chosen])).T).argmax(axis=1)
    ours, theirs = (score(found, others, np.unique(truth[others])) for found in (nearest(codebook), by_examples))
    yield f"{name}: macro-F1, five examples", "nearest mean of them", ours, theirs

    some = np.sort(random.permutation(len(names))[: max(1, len(names) // 3)])
    model = _fit(corpus, seed, codebook=[names[label] for label in some] + UNRAISED, only_codebook=True)
    label_of = np.append(some, [-1] * (len(UNRAISED) + 1))
    cosines = vectors @ Embedder().embed(model.names_).T
    topics, by_bar = (
        model.assign()["topic"].fillna(-1).to_numpy(int),
        np.where(cosines.max(axis=1) >= 0.4, cosines.argmax(axis=1), -1),
    )
    baseline = "nearest name, from a cosine of 0.4"
    yield (
        f"{name}: macro-F1, a third of the names",
        baseline,
        *(score(label_of[x], among=some) for x in (topics, by_bar)),
    )
    yield f"{name}: rows given to four foreign themes", baseline, *(np.sum(x >= len(some)) for x in (topics, by_bar))


def _passages(seed: int) -> Iterator[Row]:
    """A model is fitted on joined queries. A pair counts if each query has a topic alone, and the two differ."""
    corpus, random = labelled(QUERIES.value), np.random.default_rng(seed)
    pairs = random.permutation(len(corpus.texts))[: 2 * min(PAIRS, len(corpus.texts) // 2)].reshape(-1, 2)
    joined = [random.choice([". ", ", and "]).join(corpus.texts[pair]) for pair in pairs]
    shares = []
    for unit in "sentence", "row":
        model = TopicModel(unit=unit, seed=10 * seed, topic_names="words", epochs=launch.epochs()).fit(joined)
        alone = model.assign(corpus.texts[pairs.ravel()])["topic"].fillna(-1).to_numpy(int).reshape(-1, 2)
        together = [set(map(int, cell.split())) for cell in model.assign()["all_topics"].fillna("")]
        has_both = np.array([set(own) <= found for own, found in zip(alone, together, strict=True)])
        shares.append(has_both[(alone.min(axis=1) >= 0) & (alone[:, 0] != alone[:, 1])].mean())
    yield "Joined queries that get both their topics", "whole rows", *shares


def _found(topics: pd.Series, labels: np.ndarray, new_labels: np.ndarray) -> int:
    """How many of the new labels some topic matches with an F1 over a half."""
    table = pd.crosstab(labels, topics.fillna(-1).to_numpy(int))
    scores = 2 * table / np.add.outer(table.sum(axis=1).to_numpy(), table.sum(axis=0).to_numpy())
    return int((scores.drop(columns=-1, errors="ignore").reindex(new_labels).max(axis=1) > 0.5).sum())


def _update(seed: int) -> Iterator[Row]:
    corpus, random = labelled(QUERIES.value), np.random.default_rng(seed)
    first, second = map(corpus.among, np.array_split(random.permutation(len(corpus.texts))[:7500], 2))
    labels = random.permutation(np.unique(corpus.labels))
    new_labels = labels[: round(NEW_SHARE * len(labels))]

    model = _fit(first.among(~np.isin(first.labels, new_labels)), seed)
    before = _found(model.assign(second.texts, embeddings=second.embeddings)["topic"], second.labels, new_labels)
    known = len(model.names_)
    topics = model.update(second.texts, embeddings=second.embeddings).assign()["topic"]
    found = _found(topics.where(topics >= known), second.labels, new_labels)
    yield f"New intents found, of {len(new_labels)}", "the old topics alone", found, before
    yield "Topics added for them", "one for each", len(model.names_) - known, len(new_labels)

    model = _fit(first, seed)
    origins = model.update(second.texts, embeddings=second.embeddings).topics_frame()["origin"]
    yield "Topics added when nothing is new", "none", (origins == "new").sum(), 0


def _compare(seed: int) -> Iterator[Row]:
    """The year of each bill, shuffled; alone, and with a shuffled label held fixed."""
    from scipy import stats

    corpus, random = labelled("bills"), np.random.default_rng(seed)
    model, runs = _fit(corpus, seed), 5 if launch.QUICK.value else SHUFFLES
    dates, topics = datasets.table("bills/summaries")["date"][: len(corpus.texts)], model.assign()["topic"].fillna(-1)
    ours, adjusted, theirs = [], [], []
    for _ in range(runs):
        shuffled = pd.Series(random.permutation(dates), name="date")
        ours.append((model.compare(by=shuffled)["q_value"] < 0.05).any())
        adjusted.append(
            (model.compare(by=shuffled, adjust=pd.DataFrame({"label": corpus.labels}))["q_value"] < 0.05).any()
        )
        years = shuffled.str[:4]
        theirs.append(
            any(
                stats.chi2_contingency(pd.crosstab(topics == topic, years)).pvalue < 0.05
                for topic in set(topics) - {-1}
            )
        )
    baseline = "a chi-squared test of each topic"
    yield "Shuffled dates with any finding", baseline, np.mean(ours), np.mean(theirs)
    yield "The same, adjusted for the label", baseline, np.mean(adjusted), np.mean(theirs)


def main() -> None:
    """Run each part with each seed, and print the table."""
    jobs: dict[str, list[tuple[str, Callable[[int], Iterator[Row]]]]] = {
        "codebook": [(corpus, partial(_codebook, corpus)) for corpus in CODED.value],
        "passages": [(QUERIES.value, _passages)],
        "update": [(QUERIES.value, _update)],
        "compare": [("bills", _compare)],
    }

    def run(job: Callable[[int], Iterator[Row]], seed: int) -> list:
        return [[measure, baseline, float(ours), float(theirs)] for measure, baseline, ours, theirs in job(seed)]

    results: dict[tuple[str, str], list[list[float]]] = {}
    for part in PARTS.value:
        for corpus, job in jobs[part]:
            for seed in range(RUNS.value):
                for measure, baseline, *figures in launch.cell({part: corpus, "seed": seed}, partial(run, job, seed)):
                    results.setdefault((measure, baseline), []).append(figures)
    rows = [
        [
            measure,
            *(launch.mean_and_error(side, 1 if max(side) > 1 else 3) for side in zip(*runs, strict=True)),
            baseline,
        ]
        for (measure, baseline), runs in results.items()
    ]
    launch.publish("questions", ["Measure", "jaxtopics", "Baseline", "Which is"], rows, [*map(list, results.items())])


if __name__ == "__main__":
    launch.run(main)
