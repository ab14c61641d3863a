"""F1@5 of our phrases beside simple rules, YAKE and KeyBERT, with bootstrap intervals.

python -m experiments.keyphrases --data_dir=DATA
"""

from functools import cache, partial

import numpy as np
from absl import flags
from nltk.stem import PorterStemmer

from experiments import datasets, launch
from experiments.benchmarks import extractors
from experiments.benchmarks.timing import evenly
from jaxtopics import Labeler

SETS = flags.DEFINE_list("sets", "duc2001,guardian,inspec", "The keyphrase sets.")
SPLIT = flags.DEFINE_enum("split", "test", ["test", "dev"], "Choose settings on dev. DUC-2001 has only test.")
PEERS = flags.DEFINE_list("peers", "YAKE,KeyBERT", "The peers to run.")
PEER_LIMIT = flags.DEFINE_integer("keybert_limit", None, "Run KeyBERT, which is slow, on only so many documents.")
LABELER = flags.DEFINE_string("labeler", None, "A folder from train_labeler.")

_stem = cache(PorterStemmer().stem)


def f1(found: list[str], gold: list[str]) -> float:
    """Phrases are lower-cased and stemmed, and count once. Precision is over those returned; all gold ones count."""
    ours, theirs = ({" ".join(map(_stem, phrase.lower().split())) for phrase in phrases} for phrases in (found, gold))
    return 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))


def _with_interval(scores: list[float]) -> str:
    resampled = np.random.default_rng(0).choice(scores, (2000, len(scores))).mean(axis=1)
    low, high = 100 * np.percentile(resampled, [2.5, 97.5])
    return f"{100 * np.mean(scores):.1f} ({low:.1f}–{high:.1f})"


def _peer_scores(peer: str, rows: list[dict]) -> list[float]:
    found = extractors.EXTRACTORS[peer]()([row["text"] for row in rows])
    return [f1(phrases, row["keyphrases"]) for phrases, row in zip(found, rows, strict=True)]


def main() -> None:
    labeler = Labeler.load(LABELER.value)
    scores: dict[str, dict[str, list[float]]] = {method: {} for method in [*extractors.FROM_PATH, *PEERS.value]}
    for name in SETS.value:
        rows = evenly(datasets.keyphrases(name, SPLIT.value), 8 if launch.QUICK.value else None)
        for path, row in zip(labeler.paths(row["text"] for row in rows), rows, strict=True):
            for method, extract in extractors.FROM_PATH.items():
                scores[method].setdefault(name, []).append(f1(extract(path), row["keyphrases"]))
        for peer in PEERS.value:
            sample = evenly(rows, PEER_LIMIT.value if peer == "KeyBERT" else None)
            settings = {"peer": peer, "set": name, "split": SPLIT.value, "documents": len(sample)}
            scores[peer][name] = launch.cell(settings, partial(_peer_scores, peer, sample))
    table = [
        [method, *map(_with_interval, by_set.values()), f"{100 * np.mean([np.mean(x) for x in by_set.values()]):.1f}"]
        for method, by_set in scores.items()
    ]
    launch.publish("keyphrases", ["Method", *SETS.value, "Mean"], table, scores)


if __name__ == "__main__":
    launch.run(main)
