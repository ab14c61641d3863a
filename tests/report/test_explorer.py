import copy
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from jaxtopics import TopicModel
from jaxtopics.report import explorer
from jaxtopics.report.layout import lay_out
from tests.report.samples import HOSTILE, LONG_NAME


@pytest.fixture
def page(visit, folder):
    return visit(folder / "explore.html")


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path()


def assert_lists(page, rows):
    expect(page.locator("#count")).to_have_text(f"{len(rows)} text{'s' * (len(rows) != 1)}")
    selection = read(downloaded(page, "#download"))
    assert selection.sort_values("name", ignore_index=True).equals(rows[list(selection)].reset_index(drop=True))


def test_a_topic_lists_all_its_texts_with_the_report_s_examples_first(page, folder):
    documents, topics = read(folder / "documents.csv"), read(folder / "topics.csv")
    assert "every one of the 240 texts" in page.inner_text("#holds")
    for topic in topics.itertuples():
        assert page.inner_text(f"#topic-{topic.topic} small") == topic.documents
    page.click("#topic-2")
    assert_lists(page, documents[documents["topic"] == "2"])
    first = page.locator("#texts li").first
    assert f"<cite>{first.locator('.facts span').first.inner_text()}<" in (folder / "report.html").read_text()
    assert HOSTILE in first.locator(".text").inner_text() and "when: " in first.inner_text()
    assert {*first.locator("mark").all_inner_texts()} == {*topics["words"][1].split()} & {*first.inner_text().split()}
    page.click("#more")
    expect(page.locator("#texts li")).to_have_count(int(topics["documents"][1]))
    page.click("#unclear")
    assert_lists(page, documents[documents["topic_status"] == "unclear"])


def test_search_filters_and_sorting_make_a_view_that_has_a_link(page, visit, folder):
    documents = read(folder / "documents.csv")
    page.fill("#search", "CAFE")
    assert_lists(page, documents[documents["text"].str.contains("Café")])
    page.fill("#search", '"long needle" (')
    expect(page.locator("#count")).to_have_text("0 texts")
    page.fill("#search", '"long needle"')
    expect(page.locator("mark.sought")).to_have_text("long needle")
    page.fill("#search", "mail")
    page.locator("#filters select").nth(0).select_option("north")
    page.locator("#filters select").nth(1).select_option("2024-Q2")
    page.select_option("#sort", "-by.name")
    wanted = documents[(documents[HOSTILE] == "north") & documents["when"].str[3:5].isin(["04", "05", "06"])]
    again = visit(folder / "explore.html", page.url[page.url.index("#") :])
    assert_lists(again, wanted := wanted[wanted["text"] != ""])
    assert again.locator(".facts span").first.inner_text() == f"row {wanted['row'].iloc[-1]}"
    page.go_back()
    expect(page.locator("#sort")).to_have_value("")


def test_the_map_zooms_and_selects_the_texts_of_an_island(page, folder):
    documents, label = read(folder / "documents.csv"), page.get_by_title(LONG_NAME)
    box = label.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.click("#select")
    page.mouse.move(x - 30, y - 30), page.mouse.down(), page.mouse.move(x + 30, y + 30), page.mouse.up()
    assert set(documents["nearest_topic"][read(downloaded(page, "#download"))["row"].astype(int)]) == {"2"}
    width = page.locator("#box").bounding_box()["width"]
    page.click("#zoom-in")
    assert page.locator("#box").bounding_box()["width"] == pytest.approx(2 * width, abs=2)
    page.click("#zoom-all"), label.click()
    assert_lists(page, documents[documents["topic"] == "2"])


def test_changes_made_by_keyboard_download_as_a_table_that_edit_takes(page, folder, command, tmp_path):
    def press_on(name, key="Enter"):
        for _ in range(150):
            if page.evaluate("document.activeElement.id") == name:
                return page.keyboard.press(key)
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {name}")

    press_on("topic-2")
    expect(page.locator("#topic-2")).to_have_attribute("aria-current", "true")
    expect(page.locator("#topic-2")).to_be_focused()
    press_on("edit"), press_on("name", "Control+a"), page.keyboard.type('=Waits, "long"\n')
    page.click("#topic-4"), page.select_option("#into", label='=Waits, "long"'), press_on("merge")
    page.click("#topic-3"), page.click("#drop"), page.reload()
    table = shutil.copy(downloaded(page, "#save-table"), tmp_path / "topic_names.csv")
    command("edit", shutil.copytree(folder, tmp_path / "out"), f"--table={table}")
    before, after = (pd.read_csv(each / "topics.csv", index_col="topic") for each in (folder, tmp_path / "out"))
    assert after["documents"].to_dict() == {0: before["documents"][0], 2: before["documents"][[2, 4]].sum()}
    assert TopicModel.load(tmp_path / "out").names_ == [HOSTILE, '=Waits, "long"']
    page.click("#all"), page.focus("#map"), page.keyboard.type("++\n")
    assert 0 <= int(page.inner_text("#count").split()[0]) < 240 and "area" in page.url


def test_past_its_size_it_holds_a_sample_and_says_so(visit, model, planted, tmp_path, monkeypatch):
    monkeypatch.setattr(explorer, "MOST_ROWS", 100)
    copy.copy(model).report(tmp_path, planted.texts, embeddings=planted.embeddings, workbook=False)
    page = visit(tmp_path / "explore.html")
    assert (
        "sample of 100 of the 240" in page.inner_text("#holds")
        and page.inner_text("#count") == "100 texts in the sample"
    )
    assert page.inner_text("#topic-0 small") == read(tmp_path / "topics.csv")["documents"][0]
    selection = read(downloaded(page, "#download"))
    assert selection["text"].tolist() == [planted.texts[int(row)] for row in selection["row"]]


def test_groups_and_passages(visit, tmp_path):
    words = [f"t{topic}word" for topic in range(20)]
    texts = [f"😀 {words[row % 20]} here. And {words[row * 7 % 19]} there" for row in range(200)]
    model = TopicModel(codebook=words, only_codebook=True, model="prodlda", unit="sentence", topic_names="words")
    group = model.fit(texts).report(tmp_path).groups_frame().iloc[0]
    page = visit(tmp_path / "explore.html", f"#group={group['group']}")
    assert page.inner_text("#count") == f"{group['documents']} texts" and "more than 100%" in page.inner_text("#chosen")
    page.click(f"#topic-{group['topics'][0]}")
    passages = read(Path(tmp_path, "passages.csv")).query(f"topic == '{group['topics'][0]}'")
    expect(page.locator("#count")).to_have_text(f"{passages['row'].nunique()} texts")
    assert sorted(page.locator(".text > span:not(.aside)").all_inner_texts()) == sorted(passages["text"])


@pytest.mark.parametrize("topics", [1, 3, 200])
def test_each_text_lies_on_its_island_and_islands_lie_apart(topics):
    random = np.random.default_rng(0)
    labels, groups = random.zipf(1.2, 3000) % topics, np.arange(topics) % 12
    vectors = (random.normal(size=(12, 20))[groups] + random.normal(size=(topics, 20)))[labels]
    places, islands, radii = lay_out((vectors + random.normal(size=(3000, 20))).astype(np.float32), labels, groups)
    assert (
        np.linalg.norm(places - islands[labels], axis=1) <= radii[labels]
    ).all() and 0 <= places.min() < places.max() <= 1
    gaps = np.linalg.norm(islands[:, None] - islands[None], axis=2) - 0.95 * (radii[:, None] + radii[None])
    assert (gaps[np.triu(np.outer(radii, radii), 1) > 0] > 0).all() and np.pi * np.sum(radii**2) > 0.15
