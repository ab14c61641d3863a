"""How good the topics are, beside peers: with no flags, and at a given number of topics.

python -m experiments.quality --data_dir=DATA
"""

import time
from functools import cache, partial
from itertools import combinations, product

import numpy as np
from absl import flags
from nltk.stem import SnowballStemmer
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from experiments import datasets, launch
from experiments.benchmarks import baselines, no_flags
from jaxtopics import evaluate, metrics
from jaxtopics.ensemble import word_stability
from jaxtopics.errors import require

TOPICS = {"20ng": 50, "stackoverflow": 20, "googlenews": 150}
PARTS = flags.DEFINE_list("parts", ["no_flags", "given"], "Which of the two comparisons to make.")
DATASETS = flags.DEFINE_list("datasets", list(TOPICS), "The corpora that are fitted at a given number.")
METHODS = flags.DEFINE_list("methods", list(baselines.METHODS), "The models that are fitted at a given number.")
RUNS = flags.DEFINE_integer("runs", 3, "Runs of each, on one split. No two share a seed.", lower_bound=2)
SPLIT = flags.DEFINE_integer("split", 1, "Seeds the split. The defaults were chosen on split 0.")
HEADER = ["NPMI", "NPMI, other 30%", "TU", "NMI", "Purity", "Stability", "Seconds", "CPU seconds"]

_stem = cache(SnowballStemmer("english").stem)


def shown(ranking: list[str]) -> list[str]:
    """Every method's ten words pass the same filter as ours: one form of each word."""
    firsts: dict[str, str] = {}
    for word in ranking:
        firsts.setdefault(_stem(word), word)
    return list(firsts.values())[:10]


@cache
def _split(dataset: str) -> tuple[baselines.Corpus, list[str], list[str]]:
    """The part to fit, its labels, and the other part's texts."""
    texts, labels = datasets.corpus_lines(dataset), datasets.corpus_lines(dataset, "labels.txt")
    order = np.random.default_rng(SPLIT.value).permutation(len(texts))[: 400 if launch.QUICK.value else None]
    fitted, other = np.split(order, [int(0.7 * len(order))])
    vectorizer = CountVectorizer(analyzer=str.split)
    counts = sparse.csr_array(vectorizer.fit_transform(texts[i] for i in fitted))
    corpus = baselines.Corpus(
        [texts[i] for i in fitted], list(vectorizer.get_feature_names_out()), counts, datasets.minilm(dataset)[fitted]
    )
    return corpus, [labels[i] for i in fitted], [texts[i] for i in other]


def _run(dataset: str, method: str, seed: int) -> dict:
    corpus, labels, other = _split(dataset)
    start = np.array([time.perf_counter(), time.process_time()])
    run = baselines.METHODS[method](corpus, 5 if launch.QUICK.value else TOPICS[dataset], seed)
    seconds, words = [time.perf_counter(), time.process_time()] - start, [shown(ranking) for ranking in run.rankings]
    fitted, held_out = (evaluate(words, texts, pretokenized=True, measures=["npmi"]) for texts in (corpus.texts, other))
    agreement = metrics.nmi(labels, run.topics), metrics.purity(labels, run.topics)
    return {
        "words": words,
        "scores": [fitted["npmi"], held_out["npmi"], fitted["tu"], *agreement],
        "seconds": seconds.tolist(),
    }


def _publish_given(seeds: range) -> None:
    """Our default beside the paper's setting and simple baselines: fitted on 70%, scored on six measures."""
    rows, results = [], []
    for dataset, method in product(DATASETS.value, METHODS.value):
        settings = {"quality": dataset, "method": method, "split": SPLIT.value}
        runs = [launch.cell(settings | {"seed": seed}, partial(_run, dataset, method, seed)) for seed in seeds]
        stability = [word_stability(first["words"], second["words"]) for first, second in combinations(runs, 2)]
        measures = [*zip(*(run["scores"] for run in runs), strict=True), stability]
        rows.append(
            [
                dataset,
                method,
                *map(launch.mean_and_error, measures),
                *(f"{x:.0f}" for x in np.mean([run["seconds"] for run in runs], axis=0)),
            ]
        )
        results.append(settings | {"runs": runs, "stability": stability})
    launch.publish("quality", ["Dataset", "Method", *HEADER], rows, results)


def main() -> None:
    parts = {"no_flags": no_flags.publish, "given": _publish_given}
    require(parts.keys() >= set(PARTS.value), f"--parts takes {' and '.join(parts)}.")
    for part in PARTS.value:
        parts[part](range(0, 100 * RUNS.value, 100))


if __name__ == "__main__":
    launch.run(main)
