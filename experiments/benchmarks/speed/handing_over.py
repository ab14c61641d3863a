"""What the two pages and the workbook add to a fit, and how fast the explorer is. It needs Playwright and chromium."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd

from experiments import launch
from experiments.benchmarks.speed.questions import write_posts
from experiments.benchmarks.timing import apart, seconds
from jaxtopics.report.files import EXPLORER, PAGE, WORKBOOK

SMALL, LARGE = 500, 100_000
LARGE_CHARACTERS = 500  # of each text in the large table, which repeats the posts
SEARCHES = "the", "hockey", "no such words", '"space shuttle"'
REPEATS = 2  # of which the best counts; the large table is written once
# It types a search, and waits until the page has been drawn again.
SEARCH = """async (words) => {
  const [box, start] = [document.getElementById("search"), performance.now()];
  box.value = words;
  box.dispatchEvent(new Event("input"));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - start) / 1000;
}"""


def _writing(folder: Path, has_all: bool) -> float:
    """The seconds to write a whole folder, as the last step of a fit does. Any imports that it needs count."""
    from jaxtopics import TopicModel

    model = TopicModel.load(folder)
    model.assign()
    with tempfile.TemporaryDirectory() as scratch:
        return seconds(lambda: model.report(scratch, report=has_all, explorer=has_all, workbook=has_all))


def _browsing(page_file: Path) -> dict[str, float]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(page_file.as_uri())
        page.locator("#texts li").first.wait_for()
        opening = time.perf_counter() - start
        return {
            "Explorer opens, s": opening,
            "Slowest search, s": max(page.evaluate(SEARCH, words) for words in SEARCHES),
        }


def measure(limit: int | None) -> Iterator[dict]:
    """Write each folder with the three files and without, in fresh processes, and then use its explorer.

    Args:
        limit: The most posts.

    Yields:
        A row for each size.
    """
    from jaxtopics import TopicModel

    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        posts, embeddings = write_posts(limit), np.load("posts.npy")
        model = TopicModel(topic_names="words", epochs=launch.epochs()).fit(posts["text"], embeddings=embeddings)
        for size in (SMALL, len(posts), LARGE) if limit is None else (len(posts),):
            rows, folder = np.resize(np.random.default_rng(0).permutation(len(posts)), size), Path(str(size)).absolute()
            table: pd.DataFrame = posts.iloc[rows]
            table = table.assign(text=table["text"].str[:LARGE_CHARACTERS]) if size == LARGE else table
            model.report(folder, table, embeddings=embeddings[rows], group_by="date")
            with_all, without = (
                min(apart(_writing, folder, has) for _ in range(1 if size == LARGE else REPEATS))
                for has in (True, False)
            )
            megabytes = {f"{name}, MB": (folder / name).stat().st_size / 1e6 for name in (PAGE, EXPLORER, WORKBOOK)}
            yield {"Texts": size, "The three add, s": with_all - without, **megabytes, **_browsing(folder / EXPLORER)}
