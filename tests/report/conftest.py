import copy
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from tests.report.samples import CONTACT, HOSTILE, LONG_NAME, RIGHT_TO_LEFT


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="package")
def frame(planted):
    random = np.random.default_rng(0)
    texts = [f"{CONTACT} {HOSTILE} {text} {'Café ' * (row % 10 == 0)}" for row, text in enumerate(planted.texts)]
    texts[5], texts[6], texts[7] = "", f"={texts[6]}", f"{RIGHT_TO_LEFT} {texts[7]} {'long ' * 200}needle"
    site = np.where(random.random(240) < np.where(planted.labels == 0, 0.95, 0.3), "north", HOSTILE)
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(360, size=240), "D")
    ids = [f"{row:03}" for row in range(240)]
    return pd.DataFrame({"name": ids, "text": texts, HOSTILE: site, "when": when.strftime("%d/%m/%Y")})


@pytest.fixture(scope="package")
def folder(model, planted, frame, tmp_path_factory):
    """Shared: tests must not change it. Topic 1 is gone, so that no topic after it has the number of its place."""
    edited = copy.copy(model).split(3, planted.texts, embeddings=planted.embeddings).drop(1)
    edited.rename({0: HOSTILE, 2: LONG_NAME, 3: RIGHT_TO_LEFT})
    path = tmp_path_factory.mktemp("folder")
    edited.report(
        path, frame, embeddings=planted.embeddings, group_by=[HOSTILE, "when"], period="quarter", title=HOSTILE
    )
    return path


@pytest.fixture
def visit(browser):
    """Open a page. It must ask for nothing else, run no text, and raise no error."""
    contexts, events = [], []

    def open_page(file, link="", **options):
        contexts.append(browser.new_context(offline=True, **{"viewport": {"width": 1366, "height": 768}} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("request", lambda request: request.url.startswith((file.as_uri(), "blob:")) or events.append(request))
        page.on("pageerror", lambda error: events.append(error))
        page.on("console", lambda message: events.append(message.text))
        page.goto(file.as_uri() + link)
        return page

    yield open_page
    for context in contexts:
        assert context.pages[0].evaluate("window.ran || document.querySelector('img')") is None
        context.close()
    assert not events
