"""Table 3: how lambda_d trades coherence for diversity, with a plot.

python -m experiments.table3 --flagfile=experiments/flags/table3.flags
"""

from itertools import product

import numpy as np
from absl import flags
from matplotlib.figure import Figure

from experiments import launch
from experiments.paper import grid, published

SWEEP = flags.DEFINE_list("lambda_ds", "0.5,0.6,0.7,0.8,0.9,1.0", "The values of lambda_d.")


def main() -> None:
    rows, results, sweep = [], [], [float(value) for value in SWEEP.value]
    figure = Figure((9, 3.4), layout="constrained")
    panels = dict(zip(("npmi", "tu"), figure.subplots(1, 2), strict=True))
    losses = {None: "none"} | dict.fromkeys(sweep, "diverse")
    cells = product(grid.DATASETS.value, grid.MODELS.value, grid.sizes(), losses)
    grid.finish(grid.settings(dataset, model, losses[value], size, value) for dataset, model, size, value in cells)
    for dataset, model in product(grid.DATASETS.value, grid.MODELS.value):
        scores = {value: grid.row_scores(dataset, model, loss, value) for value, loss in losses.items()}
        for value, measures in scores.items():
            paper = published.TABLE3.get(value) if (dataset, model) == ("20ng", "zeroshot") else None
            label = "no loss" if value is None else value
            rows.append([dataset, grid.TITLES[model], label, *grid.beside(measures, paper)])
            results.append({"dataset": dataset, "model": model, "lambda_d": value, **measures})
        for name, panel in panels.items():
            means = [np.mean(scores[value][name]) for value in sweep]
            (line,) = panel.plot(sweep, means, marker="o", label=f"{grid.TITLES[model]}, {dataset}")
            panel.axhline(np.mean(scores[None][name]), color=line.get_color(), linestyle=":", label="no loss")
            panel.set(xlabel=r"$\lambda_d$", ylabel=grid.MEASURES[name])
    panels["tu"].legend()
    figure.savefig(launch.output("table3.png"), dpi=100)
    launch.publish("table3", ["Dataset", "Model", "lambda_d", *grid.HEADER], rows, results)


if __name__ == "__main__":
    launch.run(main)
