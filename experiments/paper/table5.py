"""Table 5: one seed's topics before and after the loss. Words that not every version has are bold.

python -m experiments.table5 --flagfile=experiments/flags/table5.flags
"""

from itertools import product

from absl import flags
from scipy.optimize import linear_sum_assignment

from experiments import launch
from experiments.paper import grid


def _in_order_of(reference: list[list[str]], topics: list[list[str]]) -> list[list[str]]:
    shared = [[len(set(ours) & set(theirs)) for theirs in topics] for ours in reference]
    return [topics[index] for index in linear_sum_assignment(shared, maximize=True)[1]]


def main() -> None:
    rows, results = [], []
    cells = product(grid.DATASETS.value, grid.MODELS.value, grid.LOSSES.value, grid.sizes())
    grid.finish(grid.settings(*cell) for cell in cells)
    for dataset, model, size in product(grid.DATASETS.value, grid.MODELS.value, grid.sizes()):
        runs = [grid.topics(grid.settings(dataset, model, loss, size))[0] for loss in grid.LOSSES.value]
        for number, versions in enumerate(zip(*(_in_order_of(runs[0], run) for run in runs), strict=True)):
            common = set.intersection(*map(set, versions))
            for loss, words in zip(grid.LOSSES.value, versions, strict=True):
                shown = ", ".join(word if word in common else f"**{word}**" for word in words)
                rows.append([dataset, number, grid.TITLES[model] + grid.SUFFIXES[loss], shown])
                results.append({"dataset": dataset, "model": model, "loss": loss, "topic": number, "words": words})
    launch.publish("table5", ["Dataset", "Topic", "Model", "Words"], rows, results)


if __name__ == "__main__":
    flags.set_default(grid.TOPICS, "25")
    launch.run(main)
