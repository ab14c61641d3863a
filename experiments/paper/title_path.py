"""Figures 3 and 4 of Vasilyev et al., from our model: candidates' distance from the path, by step and rank.

python -m experiments.title_path --data_dir=DATA
"""

from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure

from experiments import datasets, launch
from jaxtopics import Labeler

OPENING = 1500  # characters: only the first window's title is drawn


def mean_distances(texts: list[str]) -> np.ndarray:
    """[steps, ranks], over the titles that have that step."""
    distances = defaultdict(list)
    for path in Labeler.load().paths(text[:OPENING] for text in texts):
        for index, step in enumerate(path.steps()):
            for candidate in step:
                distances[index, candidate.rank].append(candidate.distance)
    means = np.full(np.max(list(distances), axis=0) + 1, np.nan)
    for place, values in distances.items():
        means[place] = np.mean(values)
    return means[:, np.isfinite(means).all(axis=0)]


def main() -> None:
    rows = datasets.keyphrases("guardian", "dev")[: 8 if launch.QUICK.value else None]
    distances = mean_distances([row["text"] for row in rows])
    steps, ranks = np.indices(distances.shape)
    figure = Figure((10, 4), layout="constrained")
    surface, flat = figure.add_subplot(1, 2, 1, projection="3d"), figure.add_subplot(1, 2, 2)
    surface.plot_surface(ranks, steps, distances, cmap="viridis")
    surface.set(xlabel="candidate rank", ylabel="span index", zlabel="distance", title="Figure 3")
    figure.colorbar(flat.contourf(ranks, steps, distances, 12), label="mean distance from the best candidate")
    flat.set(xlabel="candidate rank", ylabel="span index", title="Figure 4")
    figure.savefig(launch.output("title_path.png"), dpi=90)
    shown = [1, 2, 5, 10, 15]
    table = [[step, *(f"{distance:.2f}" for distance in row[shown])] for step, row in enumerate(distances)]
    launch.publish("title_path", ["Span index", *(f"Rank {rank}" for rank in shown)], table, distances.tolist())


if __name__ == "__main__":
    launch.run(main)
