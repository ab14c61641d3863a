import re

import pandas as pd
import pypdfium2
import pytest

from jaxtopics import TopicModel
from jaxtopics.report.overview import Overview
from jaxtopics.report.page import MOST_BYTES, render_report
from jaxtopics.topics.examples import Example
from tests.report.samples import HOSTILE, RIGHT_TO_LEFT

# Whatever reaches past the window, or is cut by its own box.
OVERFLOWING = """[...document.querySelectorAll("body *:not(#frame, #frame *, .skip, input, select, svg *, .jt-track)")]
  .filter((part) => part.checkVisibility())
  .filter((part) => part.getBoundingClientRect().right > innerWidth + 1 || part.scrollWidth > part.clientWidth + 1)
  .map((part) => part.outerHTML.slice(0, 80))"""
CONTRAST = """(selector) => {
  const light = (colour) => colour.match(/\\d+/g).slice(0, 3).reduce(
    (sum, part, at) => sum + [0.2126, 0.7152, 0.0722][at] * ((part / 255 + 0.055) / 1.055) ** 2.4, 0.05);
  const ink = getComputedStyle(document.querySelector(selector)).color;
  return light(getComputedStyle(document.body).backgroundColor) / light(ink);
}"""


@pytest.mark.parametrize("name", ["report.html", "explore.html"])
def test_both_pages_fit_a_laptop_and_a_phone_in_light_and_dark(visit, folder, name):
    for width, scheme in (1366, "light"), (360, "dark"):
        page = visit(folder / name, "#topic=2", viewport={"width": width, "height": 740}, color_scheme=scheme)
        page.evaluate("document.querySelectorAll('details').forEach((part) => part.open = true)")
        assert page.evaluate(OVERFLOWING) == []
        for selector in "h1", ".quiet":
            assert page.evaluate(CONTRAST, selector) ** (1 if scheme == "light" else -1) > 4.5
        assert page.get_by_text(RIGHT_TO_LEFT, exact=True).first.evaluate("(name) => name.matches(':dir(rtl)')")


def test_it_opens_with_the_findings_and_its_counts_are_the_tables(visit, folder):
    page, topics = visit(folder / "report.html"), pd.read_csv(folder / "topics.csv")
    statuses, findings = pd.read_csv(folder / "documents.csv")["topic_status"], page.inner_text("#findings")
    assert page.locator("main > section").evaluate_all("(all) => all.map((part) => part.id)")[::3] == [
        "findings",
        "method",
    ]
    assert "240 rows were read" in findings and "the other 239" in findings and "NPMI" not in findings
    assert f"{(statuses == 'unclear').sum()} rows (" in findings and "is commoner for north" in findings
    for topic in topics.itertuples():
        assert f"{topic.name}" in (card := page.inner_text(f"#topic-{topic.topic} header"))
        assert f", {topic.documents} rows" in card and f"({topic.documents})" in findings
    page.keyboard.press("Tab"), page.keyboard.press("Enter")
    assert page.url.endswith("#topics")


def test_it_quotes_only_examples_and_masks_them(visit, folder):
    page = visit(folder / "report.html")
    assert not re.search(r"example\.org|7946|4471902", page.content()) and "names are not" in page.inner_text("#topics")
    assert page.locator("blockquote").count() == 12 and HOSTILE[:30] in page.inner_text("#topic-0")


def test_addresses_that_it_compares_by_are_masked_and_ranges_are_not(folder, frame, planted, tmp_path):
    owners = frame.assign(owner=["jo@example.org", "1000-4999"] * 120)
    TopicModel.load(folder).report(
        tmp_path, owners, embeddings=planted.embeddings, group_by="owner", explorer=False, workbook=False
    )
    assert "example.org" not in (page := (tmp_path / "report.html").read_text()) and "1000-4999" in page


def test_it_prints_with_nothing_hidden_or_cut(visit, folder):
    page = visit(folder / "report.html", color_scheme="dark")
    words = set(re.findall(r"[a-z]\w{2,20}\b", page.inner_text("main").replace("very", "")))
    sheets = [sheet.get_textpage() for sheet in pypdfium2.PdfDocument(page.pdf(format="A4"))]
    printed = re.sub(r"\s|very", "", "".join(sheet.get_text_range() for sheet in sheets))
    assert [word for word in words if word not in printed] == [] and len(sheets) > 2
    assert max(sheet.get_rect(index)[2] for sheet in sheets for index in range(sheet.count_rects())) < 555
    page.emulate_media(media="print")
    assert page.evaluate(CONTRAST, "h1") > 4.5


def test_it_stays_small_however_many_topics_there_are(folder):
    overview, text = Overview.of(TopicModel.load(folder).result_), "医院的等待时间太长" * 200
    for number, quotes in (200, 200 * 3), (1000, 1000):
        topics = [overview.topics[1] | {"topic": topic} for topic in range(number)]
        page = render_report(overview._replace(topics=topics), [[Example(0, 0, 1.0, text, 0)] * 3] * number)
        assert len(page) < MOST_BYTES and page.count(b"<article") == number and page.count(b"<blockquote") <= quotes


def test_a_notebook_shows_the_summary_and_has_the_charts_as_figures(folder, tmp_path):
    model = TopicModel.load(folder).rename({4: "$1 or $2 \\oops"})
    shown = model._repr_mimebundle_()["text/html"]
    assert "What to distrust" in shown and "<script" not in shown and "body" not in shown.partition("</style>")[0]
    figures, topics = model.figures(), pd.read_csv(folder / "topics.csv")
    assert [bar.get_width() for bar in figures["topics"].axes[0].patches] == pytest.approx(
        sorted(topics["share"])[::-1], 1e-4
    )
    figures["topics"].savefig(tmp_path / "topics.svg")
    assert any(name.endswith(f"by {HOSTILE}") for name in figures)
    assert list(TopicModel.load(folder / "model").figures()) == ["topics"]
