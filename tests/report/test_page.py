import copy
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from jaxtopics.io.csv_files import with_input_columns
from jaxtopics.report import charts

HOSTILE = '</span><script>window.ran = 1</script><img src=x onerror="window.ran = 1">'


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def edited(model, planted):
    """Topic 1 is gone, so that no topic after it has the number of its place."""
    edited = copy.copy(model).split(3, planted.texts, embeddings=planted.embeddings).drop(1).rename({0: HOSTILE})
    curve = [{"num_topics": k, "score": 1 / k} for k in (2, 4, 8)]
    edited.result_ = replace(edited.result_, record=edited.result_.record | {"num_topics_curve": curve})
    return edited


def words(model, topic):
    return model.topics_frame().set_index("topic")["words"][topic].split()


@pytest.fixture
def page(browser, edited, planted, tmp_path):
    texts = [f"{HOSTILE} {text}" for text in planted.texts]
    frame = pd.DataFrame({"text": texts, HOSTILE: [HOSTILE if label else "first" for label in planted.labels]})
    edited.report(tmp_path, frame, embeddings=planted.embeddings, group_by=HOSTILE, title=HOSTILE)
    page, events = browser.new_page(offline=True), []
    page.on("request", lambda request: events.append(request.url))
    page.on("pageerror", events.append)
    page.goto((tmp_path / "report.html").as_uri())
    yield page
    assert events == [(tmp_path / "report.html").as_uri()]


def test_text_stays_text(page):
    assert page.evaluate("window.ran") is None and page.locator("img").count() == 0
    assert HOSTILE in page.locator("#topic-0 blockquote").first.inner_text()


def test_a_topic_on_the_map_is_that_topic_in_the_model(page, edited):
    page.locator("#map a", has=page.locator("text", has_text="3")).click()
    assert page.locator("article:target li").all_inner_texts() == words(edited, 3)


def test_search_narrows_the_topics(page, edited):
    page.fill("#search", words(edited, 2)[0].upper())
    assert [card.get_attribute("id") for card in page.locator("article:visible").all()] == ["topic-2"]
    assert page.locator("#map .faded").count() == 3


def test_unclear_rows_are_shown_so_that_the_shares_add_up(page, model):
    dropped = model.topics_frame()["documents"][1]
    assert f"{dropped} of them ({dropped / 240:.1%}) are unclear" in page.locator("header").inner_text()
    shares = np.array(page.locator(".comparison td").all_inner_texts(), int).reshape(5, 2)
    np.testing.assert_allclose(shares.sum(axis=0), 100, atol=2)


def test_it_fits_a_phone_and_has_a_dark_side(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_circles_on_the_map_do_not_overlap():
    centres, radii = charts.topic_map(np.random.default_rng(0).dirichlet([0.1] * 40, 500), np.full(40, 1 / 40))
    distances = np.linalg.norm(centres[:, None] - centres[None], axis=2) + 999 * np.eye(40)
    assert (distances > radii[:, None] + radii[None]).all()


def test_input_columns_never_collide():
    assert with_input_columns(["topic"], ["topic", "input_topic"]) == ["topic", "input_input_topic", "input_topic"]
