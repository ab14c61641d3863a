import csv
import gzip
import io
import json
import random

import pandas as pd
import pytest

from jaxtopics import InputError
from jaxtopics.corpus.files import read_table
from jaxtopics.settings import Reading

ROWS = [
    {"id": "007", "comment": 'A café, "nice"; a line\nbreak too'},
    {"id": "8", "comment": "NA"},
    {"id": "9", "comment": ""},
    {"id": "10", "comment": "Größe is what matters here"},
]


def as_csv(rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **{"lineterminator": "\n"} | dialect).writerows([rows[0], *(row.values() for row in rows)])
    return stream.getvalue()


def read(folder, name, content, **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(folder / name, Reading(**options))


def texts(table):
    return [table.text(row) for row in table.rows]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", as_csv()),
        ("semicolons.CSV", as_csv(delimiter=";")),
        ("tabs.tsv", as_csv(delimiter="\t")),
        ("windows.csv", as_csv().replace("\n", "\r\n").encode("utf-8-sig")),
        ("unicode.csv", as_csv(delimiter="\t").encode("utf-16")),
        ("hint.csv", "sep=;\n" + as_csv(delimiter=";")),
        ("title.csv", "Survey of 2024\n\n" + as_csv()),
        ("padded_title.csv", "Survey of 2024;\n;\n" + as_csv(delimiter=";")),
        ("blank_rows.csv", as_csv().replace("8,NA\n", "\n8,NA\n,\n") + "\n\n"),
        ("empty_column.csv", as_csv(lineterminator=",\n")),
        ("zipped.csv.gz", gzip.compress(as_csv().encode())),
        ("records.json", json.dumps(ROWS, indent=1)),
        ("wrapped.json", json.dumps({"version": 1, "data": ROWS})),
        ("columns.json", pd.DataFrame(ROWS).to_json()),
        ("lines.jsonl", "\n\n".join(map(json.dumps, ROWS))),
        ("lines.json", "\n".join(map(json.dumps, ROWS))),
        ("table.parquet", pd.DataFrame(ROWS).to_parquet()),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
@pytest.mark.parametrize("column", [None, " COMMENT"])
def test_files_as_people_save_them(tmp_path, name, content, column):
    table = read(tmp_path, name, content, text_column=column)
    assert (table.text_column, list(table.rows)) == ("comment", ROWS)


def test_a_workbook(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame(ROWS).replace({"8": 8}).to_excel(book, sheet_name="Answers", index=False, startrow=2, startcol=1)
        book.sheets["Answers"]["A1"] = "A title"
        pd.DataFrame({"note": ["x"]}).to_excel(book, sheet_name="Notes")
    assert list(read_table(tmp_path / "book.xlsx", Reading(sheet="answers")).rows) == ROWS
    with pytest.raises(InputError, match="--sheet.*Answers, Notes"):
        read_table(tmp_path / "book.xlsx")


def test_a_folder(tmp_path):
    (tmp_path / "sub").mkdir()
    for name, text in {"b.txt": "two\r\nlines", "sub/a.md": "one", ".hidden.txt": "no"}.items():
        (tmp_path / name).write_bytes(text.encode())
    assert list(read_table(tmp_path).rows) == [
        {"file": "b.txt", "text": "two\nlines"},
        {"file": "sub/a.md", "text": "one"},
    ]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", 'one, "two\r\n\r\nthree\u2028four\x0cfive\n', ['one, "two', "", "three\u2028four\x0cfive"]),
        ("a.csv", "text\nred, green\n\nblue, black\n\n", ["red, green", "", "blue, black"]),
        ("a.csv", "answer\nyes, please\nno\nwell, no, never\n", ["yes, please", "no", "well, no, never"]),
        (
            "a.csv",
            "answer\nyes, please\nno, thanks\nwell, no\nah, yes\n",
            ["yes, please", "no, thanks", "well, no", "ah, yes"],
        ),
        ("a.csv", "Our survey\n\ncomment\nred fox\n", ["red fox"]),
        ("a.csv", 'id, text\n1, "red, green"\n2, blue\n', ["red, green", "blue"]),
        ("a.csv", ",text\n0,red\n1,blue\n", ["red", "blue"]),
        ("a.tsv", 'id\ttext\n1\t"Stop, he said\n2\tit is 6"\n', ['"Stop, he said', 'it is 6"']),
        ("a.json", '["red", null, 1.50]', ["red", "", "1.50"]),
    ],
)
def test_no_row_is_lost_or_merged(tmp_path, name, content, expected):
    assert texts(read(tmp_path, name, content)) == expected


@pytest.mark.parametrize("seed", range(30))
def test_any_table_that_csv_writes_comes_back(tmp_path, seed):
    chance = random.Random(seed)
    rows = [
        {"id": str(number), "text": "".join(chance.choices('ab ,;"\n\t|é', k=chance.randrange(12)))}
        for number in range(chance.choice([1, 3, 400]))
    ]
    assert list(read(tmp_path, "a.csv", as_csv(rows, delimiter=chance.choice(",;\t"))).rows) == rows


def test_a_legacy_encoding_is_asked_for_and_never_guessed(tmp_path):
    with pytest.raises(InputError, match="--encoding=cp1252"):
        read(tmp_path, "a.csv", as_csv().encode("cp1252"))
    assert list(read(tmp_path, "a.csv", as_csv().encode("cp1252"), encoding="cp1252").rows) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", as_csv(), {"text_column": "body"}, "no column 'body'.*'id', 'comment'"),
        ("a.csv", "question,answer\nhow are you,I am fine\n", {}, "--text_column.*'question', 'answer'"),
        ("a.csv", "text,text\na,b\n", {}, "several columns"),
        ("a.csv", 'id,text\n1,"never closed\n2,next\n', {}, "line 2"),
        ("a.csv", "id,text\n1,a\n2,b\n3,one, two\n", {}, "Line 4.*more cells"),
        (
            "a.tsv",
            "id\ttext\n" + "1\tx\n" * 2000 + '2\t"Stop right there, he said\n3\tthe pipe measures 6"\n',
            {},
            "line 2002.*swallow",
        ),
        ("a.csv", "id,text\n", {}, "no rows"),
        ("a.txt", "", {}, "no rows"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', {}, "line 2"),
        ("a.txt.gz", "not gzip", {}, "not gzip"),
        ("a.xlsx", "not a workbook", {}, "not a spreadsheet"),
        ("a.parquet", "not parquet", {}, "not a Parquet"),
        ("a.pdf", "%PDF", {}, "does not read .pdf"),
    ],
)
def test_the_cause_is_named(tmp_path, name, content, options, message):
    with pytest.raises(InputError, match=message):
        texts(read(tmp_path, name, content, **options))
