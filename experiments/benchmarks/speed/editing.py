"""Each kind of edit of 20 Newsgroups' raw posts: as a command, and in Python."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from experiments import datasets
from experiments.benchmarks.timing import apart, compile_clock, evenly, run_command, seconds

TOPICS = 25  # as many as a fit of them chooses
# The command's words after `jaxtopics`, and the method that does the same, with its argument.
EDITS = [
    ("rename DIR 0 Name", "rename", {0: "Name"}),
    ("edit DIR --merge=0,1", "merge", [0, 1]),
    ("edit DIR --drop=0", "drop", 0),
    ("edit DIR --num_topics=3", "reduce", 3),
    ("edit DIR --split=0", "split", 0),
]


def _in_python(folder: Path, method: str, argument: object) -> dict[str, float]:
    """The first call on a model just loaded, which reads the folder's texts if it needs them; and then `save`."""
    from jaxtopics import TopicModel

    model, compiling = TopicModel.load(folder), compile_clock()
    took = seconds(partial(getattr(model, method), argument))
    return {"Python, s": took, "Compile s, included": compiling(), "Then save, s": seconds(partial(model.save, folder))}


def measure(limit: int | None) -> Iterator[dict]:
    """Time each edit on a fresh copy of one folder, in a fresh process, with an empty cache.

    Args:
        limit: The most posts.

    Yields:
        A row for each edit.
    """
    texts = datasets.raw_texts("20ng")
    rows = evenly(list(range(len(texts))), limit)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        pd.DataFrame({"text": [texts[row] for row in rows]}).to_csv(scratch / "posts.csv", index=False)
        np.save(scratch / "posts.npy", datasets.minilm("20ng")[rows])
        topics = TOPICS if limit is None else 4
        flags = [f"--out={scratch / 'fit'}", f"--embeddings={scratch / 'posts.npy'}", f"--num_topics={topics}"]
        run_command(["fit", str(scratch / "posts.csv"), *flags], scratch / "cache")
        for line, method, argument in EDITS:
            for_command, for_python = (shutil.copytree(scratch / "fit", scratch / f"{method}-{i}") for i in (1, 2))
            words = [str(for_command) if word == "DIR" else word for word in line.split()]
            took = seconds(partial(run_command, words, scratch / f"{method}-cache"))
            timed = {"jaxtopics ...": f"`{line}`", "Texts": len(rows), "Command, s": took}
            yield timed | apart(_in_python, for_python, method, argument)
