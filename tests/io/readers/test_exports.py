"""What other tools export, and files that would fool a guess."""

import csv
import io
from pathlib import Path

import pandas as pd
import pytest

from jaxtopics import InputError
from jaxtopics.io.readers import read_table
from jaxtopics.settings import Reading

CASES = Path(__file__).parents[2] / "data/cases"
QUESTION = "What could we do better?"


def rows_of(path, **options):
    return list(read_table(path, Reading(**options)).rows)


@pytest.mark.parametrize(
    ("name", "wanted", "column", "rows", "opening"),
    [
        ("channel.csv", None, "Details", 120, "Parking permits"),
        ("one_column.csv", None, "What could we improve?", 22, "Parking permits"),
        ("tabbed.txt", None, "Abstract", 90, "The bonus"),
        ("savedrecs.txt", None, "text", 30, "The bonus"),
        ("whatsapp.txt", None, "text", 90, "The bonus"),
        ("surveymonkey.csv", None, QUESTION, 30, "The delivery"),
        ("surveymonkey.csv", QUESTION, QUESTION, 30, "The delivery"),
        ("qualtrics.csv", None, "Q1", 30, "The delivery"),
        ("qualtrics.csv", QUESTION, QUESTION, 30, "The delivery"),
        ("columns_and_records.json", None, "text", 120, "Parking permits"),
    ],
)
def test_every_row_comes_from_the_right_column(name, wanted, column, rows, opening):
    table = read_table(CASES / name, Reading(text_column=wanted))
    texts = list(table.texts())
    assert (table.text_column, len(texts)) == (column, rows) and texts[0].startswith(opening)


@pytest.mark.parametrize("row", range(1, 12))
@pytest.mark.parametrize("cell", ["Text", "feedback"])
def test_a_cell_that_is_a_usual_name_is_no_header(tmp_path, row, cell):
    for header, others in (["Anything else?"], []), (["Name", "Channel", "Details"], ["Ann", "it was far too cold"]):
        rows = [[*others[:1], cell if number == row else "Phone", *others[1:]] for number in range(1, 20)]
        pd.DataFrame(rows, columns=header).to_csv(tmp_path / "a.csv", index=False)
        assert [list(own.values()) for own in rows_of(tmp_path / "a.csv")] == rows


@pytest.mark.parametrize("wanted", [None, QUESTION])
def test_qualtrics_workbook_has_two_header_rows(tmp_path, wanted):
    pd.read_csv(CASES / "qualtrics.csv").drop(index=1).to_excel(tmp_path / "a.xlsx", index=False)
    assert rows_of(tmp_path / "a.xlsx", text_column=wanted) == rows_of(CASES / "qualtrics.csv", text_column=wanted)


def test_ris_and_web_of_science_give_the_same_record(tmp_path):
    ris = "TY  - JOUR\r\nT1  - Cold soup\r\nAU  - Lee, A\r\nAU  - Li, B\r\n"
    ris += "N2  - It was\r\nserved late.\r\nY1  - 2020///\r\nER  - \r\n"
    wos = "FN Export\nVR 1.0\nPT J\nAU Lee, A\n   Li, B\nTI Cold\n   soup\nAB It was served late.\nPY 2020\nER\n\nEF\n"
    expected = {"title": "Cold soup", "abstract": "It was served late.", "year": "2020", "authors": "Lee, A; Li, B"}
    for name, content in ("a.ris", ris), ("a.txt", wos):
        (tmp_path / name).write_text(content, newline="")
        (row,) = rows_of(tmp_path / name)
        assert row.items() >= expected.items() and row["text"] == "Cold soup\n\nIt was served late."
    (tmp_path / "a.ris").write_text(f"\ufeff{ris}".replace("served", "N2  - served") * 3, "utf-8", newline="")
    assert [row["abstract"] for row in rows_of(tmp_path / "a.ris")] == ["It was served late."] * 3
    (tmp_path / "a.ris").write_text(ris + ris[:30], newline="")
    with pytest.raises(InputError, match="does not end with ER"):
        rows_of(tmp_path / "a.ris")


STAMPS = [
    *("1/5/23, 09:00 - ", "[01.05.23, 9:00:00 vorm.] ", "5/1/2023, 9:00\u202fPM - ", "[09:00, 05/01/2023] "),
    *("5.1.2023 klo 9.00 - ", "2023/1/5 上午9:00 - ", "2023. 1. 5. 오전 9:00 - ", "2023-01-05, 09 h 00 - "),
]


@pytest.mark.parametrize("stamp", STAMPS)
def test_a_chat_s_messages_may_span_lines(tmp_path, stamp):
    lines = [f"{stamp}Messages are encrypted.", f"{stamp}Ann Lee: Note: too cold", "", "and late", f"{stamp}+44 20: ok"]
    lines += [f'{stamp}Ann changed the subject to "Trip: Rome"', f"{stamp}Ann: \u200eAnn created this group"]
    (tmp_path / "a.txt").write_text("\n".join(lines), encoding="utf-8")
    time = stamp.strip("[]- ")
    assert [tuple(row.values()) for row in rows_of(tmp_path / "a.txt")] == [
        (time, "Ann Lee", "Note: too cold\n\nand late"),
        (time, "+44 20", "ok"),
    ]


LEGACY = {
    "cp1252": ["Le café était très froid, et la crème brûlée à peine tiède.", "Nous n’avons pas été reçus à l’heure."],
    "cp1251": ["Горячей воды не было три дня подряд.", "Дорогу к школе давно никто не ремонтировал."],
}


def test_legacy_encodings_are_read_with_a_notice_even_mixed_in_a_folder(tmp_path, caplog):
    for encoding, lines in LEGACY.items():
        (tmp_path / f"{encoding}.txt").write_text("\n".join(lines), encoding)
    assert [row["text"] for row in rows_of(tmp_path)] == ["\n".join(LEGACY[name]) for name in sorted(LEGACY)]
    assert "1251" in caplog.text and "1252" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(tmp_path, encoding, caplog):
    (tmp_path / "a.txt").write_text("plain words\n" * 30_000 + "\n".join(LEGACY["cp1252"]), encoding)
    assert [row["text"] for row in rows_of(tmp_path / "a.txt")][-2:] == LEGACY["cp1252"]
    assert bool(caplog.text) == (encoding == "cp1252")


@pytest.mark.parametrize("before", [0, 2000])
@pytest.mark.parametrize("odd", [['"Stop right there, he said', 'the pipe measures 6"'], ['"Great" she said']])
def test_odd_quotes_in_a_tsv_are_read_alike_wherever_they_are(tmp_path, before, odd):
    texts = ["plain words"] * before + odd + ["the end"]
    (tmp_path / "a.tsv").write_text("id\ttext\n" + "".join(f"{row}\t{text}\n" for row, text in enumerate(texts)))
    assert [row["text"] for row in rows_of(tmp_path / "a.tsv")] == texts


def test_a_quoted_cell_may_look_like_the_next_row(tmp_path):
    stream, texts = io.StringIO(), ["Problems:\n2,000 dollars lost", "fine"]
    csv.writer(stream).writerows([["id", "text"], *enumerate(texts, 1)])
    (tmp_path / "a.csv").write_text(stream.getvalue(), newline="")
    assert [row["text"] for row in rows_of(tmp_path / "a.csv")] == texts


def test_leading_zeros_survive_a_partition_and_a_number_format(tmp_path):
    rows = [{"text": "too cold", "zip": "007"}, {"text": "too late", "zip": "12-034"}]
    pd.DataFrame(rows[:1]).to_parquet(tmp_path / "a.parquet", partition_cols=["zip"])
    assert rows_of(tmp_path / "a.parquet") == rows[:1]
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="openpyxl") as book:
        pd.DataFrame(rows).assign(zip=[7, 12034]).to_excel(book, sheet_name="A", index=False)
        book.sheets["A"]["B2"].number_format, book.sheets["A"]["B3"].number_format = "000", r"00\-000"
    assert rows_of(tmp_path / "a.xlsx") == rows
