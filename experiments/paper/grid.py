"""The cells of Li et al.'s tables: one dataset, model, loss and K each, with its seeds trained together."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from absl import flags

from experiments import datasets, launch
from experiments.paper import jobs
from jaxtopics import Embedder, TopicModel, evaluate

DATASETS = flags.DEFINE_list("datasets", "20ng", "Any of 20ng, wiki20k and googlenews.")
MODELS = flags.DEFINE_list("models", "zeroshot", "Any of lda, prodlda, combined and zeroshot.")
LOSSES = flags.DEFINE_list("losses", "none,coherence,diverse", "Any of none, coherence and diverse.")
TOPICS = flags.DEFINE_list("num_topics", "50", "The values of K. A table's figures are means over them.")
SEEDS = flags.DEFINE_integer("num_seeds", 2, "Seeds in each cell.", lower_bound=1)
SEED = flags.DEFINE_integer("seed", 0, "The first seed.")
EPOCHS = flags.DEFINE_integer("epochs", 100, "Passes over the corpus.")
BATCH = flags.DEFINE_integer("batch_size", 64, "The authors' program used 64; the paper says 100.")
LAMBDA_A = flags.DEFINE_float("lambda_a", 40_000, "Multiplies Eq. 5 as printed.")
LAMBDA_D = flags.DEFINE_float("lambda_d", 0.7, "The balance of W_D.")
ENCODER = flags.DEFINE_string("encoder", "sentence-transformers/all-mpnet-base-v2", "The sentence encoder.")
VECTORS = flags.DEFINE_string("vectors", None, "Word vectors for WE. By default, vectors/glove-50d.bin in --data_dir.")

MEASURES = {"npmi": "NPMI", "we": "WE", "irbo": "I-RBO", "tu": "TU"}
TITLES = {"lda": "LDA", "prodlda": "ProdLDA", "combined": "CombinedTM", "zeroshot": "ZeroShotTM"}
SUFFIXES = {"none": "", "coherence": " + W_C", "diverse": " + W_D"}
QUICK_DOCUMENTS = 120


def sizes() -> list[int]:
    return [5] if launch.QUICK.value else [int(size) for size in TOPICS.value]


@cache
def texts(dataset: str) -> list[str]:
    return datasets.corpus_lines(dataset)[: QUICK_DOCUMENTS if launch.QUICK.value else None]


@cache
def embedded_file(dataset: str) -> str:
    """The raw text, as in the paper; or the prepared text, with a note that says why."""
    if not datasets.has_raw_texts(dataset):
        return "prepared.txt"
    reason = "--quick"
    if not launch.QUICK.value:
        try:
            datasets.raw_texts(dataset)
            return "texts.txt"
        except datasets.UnreachableError:
            reason = "it could not be downloaded"
    launch.note(
        f"The embeddings of {dataset} are of its prepared text, and not of the raw text as in the paper: {reason}."
    )
    return "prepared.txt"


@cache
def _embeddings(dataset: str, encoder: str, file: str) -> np.ndarray:
    lines = datasets.corpus_lines(dataset, file)
    return Embedder(encoder, max_tokens=128).embed(lines[: QUICK_DOCUMENTS if launch.QUICK.value else None])


def settings(dataset: str, model: str, loss: str, num_topics: int, lambda_d: float | None = None) -> dict[str, Any]:
    """All that a cell depends on. W_C is W_D at 0.5, so the tables share such cells."""
    cell = {"dataset": dataset, "model": model, "num_topics": num_topics, "num_seeds": SEEDS.value, "seed": SEED.value}
    if model == "lda":
        return cell
    cell |= {"loss": loss, "epochs": 4 if launch.QUICK.value else EPOCHS.value, "batch_size": BATCH.value}
    if loss in ("coherence", "diverse"):
        balance = 0.5 if loss == "coherence" else LAMBDA_D.value if lambda_d is None else lambda_d
        cell |= {"loss": "diverse", "lambda_a": LAMBDA_A.value, "lambda_d": balance}
    if model != "prodlda":
        cell["encoder"] = "all-MiniLM-L6-v2" if launch.QUICK.value else ENCODER.value
        cell["embedded"] = embedded_file(dataset)
    return cell


def fit(dataset: str, **options: Any) -> tuple[TopicModel, np.ndarray | None]:
    embeddings = _embeddings(dataset, options.pop("encoder"), options.pop("embedded")) if "encoder" in options else None
    model = TopicModel(preset="paper", pretokenized=True, **options)
    return model.fit(texts(dataset), embeddings=embeddings), embeddings


def _lda(dataset: str, num_topics: int, seed: int) -> list[list[str]]:
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

    documents = [text.split() for text in texts(dataset)]
    dictionary = Dictionary(documents)
    model = LdaModel(
        [dictionary.doc2bow(document) for document in documents], num_topics, dictionary, random_state=seed
    )
    return [[word for word, _ in model.show_topic(topic)] for topic in range(num_topics)]


def top_words(cell: dict[str, Any]) -> list[list[list[str]]]:
    """Train a cell, and give each seed's topics."""
    if cell["model"] == "lda":
        return [_lda(cell["dataset"], cell["num_topics"], cell["seed"] + seed) for seed in range(cell["num_seeds"])]
    return [seed.top_words() for seed in fit(**cell)[0].seeds_]


def topics(cell: dict[str, Any]) -> list[list[list[str]]]:
    """`top_words`, from `--out` if the cell is finished."""
    return launch.cell(cell, partial(top_words, cell))


def finish(cells: Iterable[dict[str, Any]], compute: Callable[[dict], Any] = top_words) -> None:
    """Run the cells that `--out` lacks, `--jobs` at once.

    Args:
        cells: Each one's `settings`.
        compute: From those to its result.
    """
    waiting = [cell for cell in cells if not launch.is_finished(cell)]
    for cell in waiting:  # fetched and embedded here, once, so that every job finds them in the cache
        texts(cell["dataset"])
        if "encoder" in cell:
            _embeddings(cell["dataset"], cell["encoder"], cell["embedded"])
    jobs.run_cells(waiting, compute)


def score(dataset: str, by_size: Sequence[list]) -> dict[str, list[float]]:
    """Each measure for each seed, as a mean over the values of K. `by_size` has the seeds' topics for each."""
    vectors = VECTORS.value or datasets.local("vectors/glove-50d.bin")
    scored = [
        evaluate(seeds, texts(dataset), pretokenized=True, counting="gensim", measures=["npmi"], vectors=vectors)
        for seeds in by_size
    ]
    return {
        name: [float(np.mean([seed[name] for seed in seeds])) for seeds in zip(*scored, strict=False)]
        for name in MEASURES
        if name in scored[0][0]
    }


def row_scores(dataset: str, model: str, loss: str, lambda_d: float | None = None) -> dict[str, list[float]]:
    return score(dataset, [topics(settings(dataset, model, loss, size, lambda_d)) for size in sizes()])


HEADER = ["NPMI", "paper", "WE", "I-RBO", "paper", "TU", "paper"]


def beside(ours: dict[str, list[float]], paper: Sequence[float] | None) -> list[str]:
    """The cells under HEADER. The paper's WE used other vectors, so it does not stand beside ours."""
    npmi, irbo, tu = (f"{figure:.3f}" for figure in paper) if paper else ("", "", "")
    shown = {name: launch.mean_and_error(ours[name]) if name in ours else "" for name in MEASURES}
    return [shown["npmi"], npmi, shown["we"], shown["irbo"], irbo, shown["tu"], tu]
