"""Table 4: W_D beside MDKP, and the two together.

python -m experiments.table4 --flagfile=experiments/flags/table4.flags
"""

import time
from functools import partial
from itertools import product

import numpy as np
from absl import flags

from experiments import launch
from experiments.paper import grid, published
from jaxtopics import evaluate
from jaxtopics.ensemble import composite_topics, select_topics

TIME_LIMIT = flags.DEFINE_float("time_limit", 60, "Seconds for each integer program.")
UNIQUENESS = flags.DEFINE_float("uniqueness", 0.935, "The least TU that MDKP may return.")


def _refine(cell: dict) -> list[dict]:
    """For each seed: MDKP's topics, its optimality gap and its time."""
    model, embeddings = grid.fit(**{name: value for name, value in cell.items() if name != "mdkp"})
    texts, refined = grid.texts(cell["dataset"]), []
    for seed in model.seeds_:
        start, beta = time.perf_counter(), seed.components_
        sets = composite_topics(beta, seed.transform(texts, embeddings=embeddings))
        words = [[seed.vocabulary_[i] for i in np.argsort(-beta[list(members)].sum(axis=0))[:10]] for members in sets]
        npmi = evaluate(words, texts, pretokenized=True, counting="gensim", measures=["npmi"])["per_topic"]["npmi"]
        chosen, gap = select_topics(words, npmi, len(beta), UNIQUENESS.value, TIME_LIMIT.value)
        refined.append(
            {
                "topics": [words[i] for i in chosen],
                "candidates": len(sets),
                "gap": gap,
                "seconds": time.perf_counter() - start,
            }
        )
    return refined


def main() -> None:
    rows, results = [], []
    lines = list(product(grid.DATASETS.value, grid.MODELS.value, grid.sizes(), grid.LOSSES.value))
    cells = [grid.settings(dataset, model, loss, size) for dataset, model, size, loss in lines]
    solver = {"mdkp": [UNIQUENESS.value, TIME_LIMIT.value]}
    grid.finish(cells)
    grid.finish([cell | solver for cell in cells], _refine)
    for (dataset, model, size, loss), cell in zip(lines, cells, strict=True):
        refined = launch.cell(cell | solver, partial(_refine, cell))
        for mdkp, topics in (False, grid.topics(cell)), (True, [seed["topics"] for seed in refined]):
            scores = grid.score(dataset, [topics])
            paper = published.TABLE4.get((size, loss, mdkp)) if (dataset, model) == ("20ng", "zeroshot") else None
            gap, seconds = (max(seed[name] for seed in refined) for name in ("gap", "seconds"))
            title = grid.TITLES[model] + grid.SUFFIXES[loss] + " + MDKP" * mdkp
            rows.append(
                [
                    dataset,
                    size,
                    title,
                    *grid.beside(scores, paper),
                    *([f"{gap:.2%}", f"{seconds:.0f}"] if mdkp else ["", ""]),
                ]
            )
            results.append(cell | scores | {"mdkp": refined if mdkp else None})
    launch.publish("table4", ["Dataset", "K", "Model", *grid.HEADER, "Largest gap", "Most seconds"], rows, results)


if __name__ == "__main__":
    flags.set_default(grid.LOSSES, "none,diverse")
    launch.run(main)
