"""Table 1: LDA, and three neural models with no loss, W_C and W_D.

python -m experiments.table1 --flagfile=experiments/flags/table1.flags
"""

from itertools import product

from absl import flags

from experiments import launch
from experiments.paper import grid, published


def main() -> None:
    rows, results = [], []
    lines = list(product(grid.DATASETS.value, grid.MODELS.value, grid.LOSSES.value))
    grid.finish(grid.settings(*line, size) for line in lines for size in grid.sizes())
    for dataset, model, loss in lines:
        if model == "lda" and loss != grid.LOSSES.value[0]:
            continue
        loss = "none" if model == "lda" else loss
        scores = grid.row_scores(dataset, model, loss)
        results.append({"dataset": dataset, "model": model, "loss": loss, **scores})
        paper = published.TABLE1.get((dataset, model, loss))
        rows.append([dataset, grid.TITLES[model] + grid.SUFFIXES[loss], *grid.beside(scores, paper)])
    launch.publish("table1", ["Dataset", "Model", *grid.HEADER], rows, results)


if __name__ == "__main__":
    flags.set_default(grid.DATASETS, "20ng,wiki20k,googlenews")
    flags.set_default(grid.MODELS, "lda,prodlda,combined,zeroshot")
    launch.run(main)
