"""A codebook, an update and a comparison of 20 Newsgroups' raw posts, each beside a plain fit."""

import tempfile
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from experiments import datasets
from experiments.benchmarks.timing import evenly, run_command, seconds
from jaxtopics.settings import ENGLISH_ENCODER

FIT = f"fit posts.csv --embeddings=posts.npy --encoder={ENGLISH_ENCODER}"
UNSEEN = 4  # newsgroups that the model to be updated was not fitted on
COMMANDS = {
    "fit": f"{FIT} --out=plain",
    "fit, with 7 of the 20 names": f"{FIT} --out=some --codebook=some.txt",
    "fit, with all 20": f"{FIT} --out=all --codebook=all.txt",
    "fit, with only those": f"{FIT} --out=only --codebook=all.txt --only_codebook",
    "update": "update earlier posts.csv --embeddings=posts.npy --out=updated",
    "compare, by month": "compare plain --by=date --out=months.csv",
    "compare, adjusted": "compare plain --by=date --adjust=newsgroup --out=months.csv",
}


def write_posts(limit: int | None) -> pd.DataFrame:
    """Write posts.csv and posts.npy in the working folder. The posts get made-up dates."""
    texts, labels = datasets.raw_texts("20ng"), datasets.corpus_lines("20ng", "labels.txt")
    rows = evenly(list(range(len(texts))), limit)
    dates = pd.Timestamp("2023-01-01") + pd.to_timedelta(np.random.default_rng(0).integers(700, size=len(texts)), "D")
    posts = pd.DataFrame({"text": texts, "newsgroup": labels, "date": dates.strftime("%d/%m/%Y")}).iloc[rows]
    posts.to_csv("posts.csv", index=False)
    np.save("posts.npy", datasets.minilm("20ng")[rows])
    return posts


def measure(limit: int | None) -> Iterator[dict]:
    """Time each command in a fresh process with an empty cache. The embeddings are given, as they would swamp the rest.

    Args:
        limit: The most posts.

    Yields:
        A row for each command.
    """
    names = dict(datasets.table("20ng/label_names").to_numpy())
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        posts = write_posts(limit)
        Path("all.txt").write_text("\n".join(names.values()))
        Path("some.txt").write_text("\n".join(list(names.values())[::3]))
        is_earlier = ~posts["newsgroup"].isin(list(names)[-UNSEEN:]).to_numpy() & (np.arange(len(posts)) % 2 == 0)
        posts[is_earlier].to_csv("earlier.csv", index=False)
        np.save("earlier.npy", np.load("posts.npy")[is_earlier])
        run_command([*FIT.replace("posts", "earlier").split(), "--out=earlier"], Path("cache"))
        times = {}
        for place, (name, line) in enumerate(COMMANDS.items()):
            times[name] = seconds(partial(run_command, line.split(), Path(f"cache-{place}")))
            yield {
                "jaxtopics ...": name,
                "Texts": len(posts),
                "Seconds": times[name],
                "Of a fit": times[name] / times["fit"],
            }
