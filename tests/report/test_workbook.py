import shutil

import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from jaxtopics import TopicModel
from jaxtopics.io import xlsx_files
from jaxtopics.io.csv_files import with_input_columns
from jaxtopics.io.readers.columns import unguarded
from jaxtopics.report import workbook
from tests.report.samples import HOSTILE

AWKWARD = [
    "=1+1",
    "007",
    "1e5",
    "'quoted",
    " padded ",
    "<r>rich</r>",
    "{=SUM(A1)}",
    "http://a.b",
    "a\x01\nb",
    "_x0041_",
    "😀",
]


def test_every_sheet_agrees_with_its_csv_file(folder, command, tmp_path):
    sheets = pd.read_excel(folder / "topics.xlsx", None, engine="openpyxl", dtype={"all_topics": str, "name": str})
    assert list(sheets) == ["Summary", "Topics", "Documents", "Comparisons"]
    command("compare", folder, "--by=when", "--period=quarter", f"--out={tmp_path / 'when.csv'}")
    sheets["when"] = sheets["Comparisons"].query("by == 'when'").drop(columns="by").reset_index(drop=True)
    for name, file in (
        ("Topics", folder / "topics.csv"),
        ("Documents", folder / "documents.csv"),
        ("when", tmp_path / "when.csv"),
    ):
        table = pd.read_csv(file, dtype={"all_topics": str, "name": str})
        table = table.map(lambda cell: unguarded(cell) if isinstance(cell, str) else cell)
        pd.testing.assert_frame_equal(sheets[name], table, rtol=1e-5, check_dtype=False)


def test_it_has_a_chart_filters_and_real_percentages_and_its_topics_are_a_table_of_names(folder, command, tmp_path):
    copied = shutil.copytree(folder, tmp_path / "out")
    book = openpyxl.load_workbook(copied / "topics.xlsx")
    (chart,), topics = book["Summary"]._charts, book["Topics"]
    charted = [cell.value for (cell,) in book["Summary"][chart.series[0].val.numRef.f.partition("!")[2]]]
    assert charted == sorted((cell.value for cell in topics["C"][1:]), reverse=True)
    assert (topics.freeze_panes, topics.auto_filter.ref, topics["C2"].number_format) == ("A2", "A1:M5", "0.0%")
    topics["B3"], topics["B4"], topics["B5"] = "Waits", None, "waits"
    book.save(copied / "topics.xlsx")
    command("edit", copied, f"--table={copied / 'topics.xlsx'}")
    assert TopicModel.load(copied).names_ == [HOSTILE, "Waits"] and (copied / "topics.backup-1.xlsx").exists()


@pytest.mark.parametrize("cells_in_memory", [0, 1000])
def test_texts_are_exact_and_it_says_what_did_not_fit(tmp_path, monkeypatch, cells_in_memory):
    monkeypatch.setattr(xlsx_files, "CELLS_IN_MEMORY", cells_in_memory)
    monkeypatch.setattr(xlsx_files, "MOST_ROWS", len(AWKWARD) + 1)
    rows = [["=text"], *([text] for text in [*AWKWARD, "😀" * 20_000, "left", "out"])]
    summary = xlsx_files.Summary("=title", [], "Topic", [("=name", 1, 0.5, 0.1, 0.9)], [])
    xlsx_files.write_xlsx(tmp_path / "a.xlsx", summary, [xlsx_files.Sheet("Documents", rows, {}, "documents.csv")])
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    *whole, (cut,) = book.get_sheet_by_name("Documents", load_merged_cells=False).to_python()
    assert whole == rows[:-3] and len(cut.encode("utf-16-le")) <= 2 * 32_767 and cut.endswith(xlsx_files.CUT)
    said = str(book.get_sheet_by_name("Summary", load_merged_cells=False).to_python())
    assert "leaves 2 row(s)" in said and "leaves 1 cell" in said and "=name" in said
    assert [file.name for file in tmp_path.iterdir()] == ["a.xlsx"]


def test_another_process_writes_the_same_file(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "WORTH_A_PROCESS", 0)
    TopicModel.load(folder).report(tmp_path)
    assert (tmp_path / "topics.xlsx").read_bytes() == (folder / "topics.xlsx").read_bytes()


def test_any_file_can_be_left_out_and_the_folder_remembers(folder, command, tmp_path):
    def written():
        return sorted(file.name for file in copied.iterdir() if file.suffix in (".html", ".xlsx"))

    copied = shutil.copytree(folder, tmp_path / "out")
    command("edit", copied, "--noexplorer", "--noworkbook")
    command("rename", copied, "0", "Mine")
    assert written() == ["report.html"]
    command("edit", copied, "--noreport", "--workbook")
    TopicModel.load(copied).drop(0).save(copied)
    assert written() == ["topics.xlsx"]


def test_input_columns_never_collide():
    assert with_input_columns(["topic"], ["topic", "input_topic"]) == ["topic", "input_input_topic", "input_topic"]
