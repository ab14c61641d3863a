import re
import shlex
from dataclasses import fields
from pathlib import Path

import pandas as pd
import pytest

from jaxtopics import cli
from tests.planted import sentences

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")), ROOT / "checkpoints/README.md"]
EXAMPLE = re.compile(r"```(python|bash)\n(.*?)```", re.DOTALL)  # blocks marked sh need more than a test has


def text(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(text(page))], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, command, short_training):
    monkeypatch.chdir(tmp_path)
    for name, seed in ("reviews.csv", 0), ("new_reviews.csv", 1):
        pd.DataFrame({"text": sentences(seed=seed)[0], "year": [2020, 2021] * 45}).to_csv(name, index=False)
    (tmp_path / "their_topics.txt").write_text("garlic onion oven\nloan mortgage savings\n")
    (tmp_path / "themes.txt").write_text("Football\nBanking\nSpace travel\n")
    names = {}
    for language, code in EXAMPLE.findall(text(page)):
        if language == "python":
            exec(code, names)
        else:
            for line in code.splitlines():
                command(*shlex.split(line, comments=True)[1:])
    if page.name == "pure-functions.md":  # its loss does what the page says
        assert names["scores"][1]["tu"] > names["scores"][0]["tu"] + 0.03


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_the_reference_names_every_flag(name):
    flags = {spec.name for group in cli._command(name).groups for spec in fields(group)}
    assert flags <= set(re.findall(r"--(\w+)", text(ROOT / "docs/reference.md")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(page)):
        file = page.parent / target if target else page
        assert file.exists()
        assert not section or f"# {section.replace('-', ' ')}\n" in text(file).lower()
