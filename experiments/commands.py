"""Time every command, and the Python call behind it, on a tiny and a large input.

python -m experiments.commands --data_dir=DATA

Commands run in fresh processes that share one cache folder, empty at first. A Python call runs in this process,
straight after its command.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from experiments import datasets, launch
from experiments.timing import seconds
from jaxtopics import Embedder, Labeler, TopicModel, evaluate

TINY, LARGE = 300, 20_000


def main() -> None:
    texts = datasets.corpus_lines("wiki20k")
    inputs = {"one": texts[-1:], "tiny": texts[:TINY], "large": texts[:LARGE]}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JAXTOPICS_CACHE"] = f"{folder}/cache"
        for name, lines in inputs.items():
            Path(folder, f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")

        def command(line: str) -> float:
            return seconds(
                partial(
                    subprocess.run,
                    [sys.executable, "-m", "jaxtopics", *line.split()],
                    cwd=folder,
                    check=True,
                    capture_output=True,
                )
            )

        def saved() -> TopicModel:
            return TopicModel.load(f"{folder}/large")

        cases: list[tuple[str, Callable[[], object] | None]] = [
            ("--help", None),
            ("demo", None),
            ("fit tiny.txt --out=tiny", lambda: TopicModel(cache=False).fit(inputs["tiny"])),
            ("fit large.txt --out=large", None),
            ("fit large.txt --out=large --seed=1", lambda: TopicModel().fit(inputs["large"])),
            ("transform tiny one.txt", None),
            ("transform tiny one.txt", lambda: TopicModel.load(f"{folder}/tiny").transform(inputs["one"])),
            ("transform large large.txt", lambda: saved().transform(inputs["large"])),
            ("embed one.txt --out=one.npy --nocache", lambda: Embedder(cache=False).embed(inputs["one"])),
            ("embed large.txt --out=large.npy", lambda: Embedder().embed(inputs["large"])),
            ("label one.txt", None),
            ("label tiny.txt", lambda: Labeler.load().label(inputs["tiny"])),
            ("evaluate tiny/topics.csv --reference=tiny.txt", None),
            ("evaluate large/topics.csv --reference=large.txt", lambda: evaluate(saved().top_words(), inputs["large"])),
            ("rename large 0 Name", None),
        ]
        rows = [[f"`{line}`", f"{command(line):.1f}", f"{seconds(call):.1f}" if call else ""] for line, call in cases]
    launch.publish("commands", ["jaxtopics ...", "Seconds", "In Python"], rows, rows)


if __name__ == "__main__":
    launch.run(main)
