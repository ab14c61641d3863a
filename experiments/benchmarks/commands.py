"""Time every command, and the Python call behind it, on a tiny and a large file of news articles.

python -m experiments.commands --data_dir=DATA

Every time is of a fresh process, imports included. A command runs first with an empty cache and then again;
the Python call runs with an empty cache.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from experiments import datasets, launch
from experiments.benchmarks.timing import evenly, seconds

SIZES = {"tiny": 100, "large": 5000}
SETUP = "import jaxtopics as j, pandas; rows = pandas.read_csv('{size}.csv'); texts = rows['text']; "
# A command and its Python call. Those that need a model use what `fit` wrote.
FOR_EACH_SIZE = [
    ("fit {size}.csv --out={size}", "j.TopicModel().fit(texts).save('saved')"),
    ("transform {size} {size}.csv", "j.TopicModel.load('{size}').transform(texts)"),
    ("embed {size}.csv --out={size}.npy", "j.Embedder().embed(texts)"),
    ("label {size}.csv", "j.Labeler.load().label(texts)"),
    (
        "evaluate {size}/topics.csv --reference={size}.csv",
        "j.evaluate(list(pandas.read_csv('{size}/topics.csv')['words'].str.split()), texts)",
    ),
    ("rename {size} 0 Name", "j.TopicModel.load('{size}').rename({{0: 'Name'}}).save('saved')"),
    (
        "train_labeler {size}.csv --out=labeler --epochs=0.1",
        "from jaxtopics.titlepath import LabelerTraining, train_labeler; "
        "train_labeler(list(zip(rows['title'], texts)), 'labeler', LabelerTraining(epochs=0.1))",
    ),
]
# line.txt has a new line at each run, so that no run finds its embedding in the cache.
ALONE = ["--help", "demo", "transform large line.txt", "embed line.txt --out=line.npy", "label line.txt"]


def _time(folder: Path, arguments: list[str], runs: int) -> list[float]:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"JAXTOPICS_CACHE": cache}
        run = partial(
            subprocess.run, [sys.executable, *arguments], cwd=folder, env=environment, check=True, capture_output=True
        )
        times = []
        for number in range(runs):
            (folder / "line.txt").write_text(f"Wildfires have closed {number + 2} national parks in Utah.")
            times.append(seconds(run))
        return times


def main() -> None:
    articles = datasets.records("titles/allsides")
    cases = [
        (line.format(size=size), (SETUP + call).format(size=size)) for line, call in FOR_EACH_SIZE for size in SIZES
    ]
    results = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size, number in SIZES.items():
            chosen = evenly(articles, SIZES["tiny"] if launch.QUICK.value else number)
            pd.DataFrame(chosen)[["title", "text"]].to_csv(folder / f"{size}.csv", index=False)
        for line, call in [*cases, *((line, "") for line in ALONE)]:
            results[line] = _time(folder, ["-m", "jaxtopics", *line.split()], 2)
            results[line] += _time(folder, ["-c", call], 1) if call else []
            print(line, results[line], file=sys.stderr)
    rows = [[f"`{line}`", *(f"{time:.1f}" for time in times), ""][:4] for line, times in results.items()]
    launch.publish("commands", ["jaxtopics ...", "First run, s", "Second run", "In Python"], rows, results)


if __name__ == "__main__":
    launch.run(main)
