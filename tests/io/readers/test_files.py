import csv
import gzip
import io
import json
import random

import pandas as pd
import pytest

from jaxtopics import InputError
from jaxtopics.io.folders import publish_folder
from jaxtopics.io.readers import read_table, read_topics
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
    return list(table.texts())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", as_csv()),
        ("semicolons.CSV", as_csv(delimiter=";")),
        ("tabs.tsv", as_csv(delimiter="\t")),
        ("windows.csv", as_csv().replace("\n", "\r\n").encode("utf-8-sig")),
        ("unicode.csv", as_csv(delimiter="\t").encode("utf-16")),
        ("unicode.txt", as_csv(delimiter="\t").encode("utf-16")),
        ("hint.csv", "sep=;\n" + as_csv(delimiter=";")),
        ("title.csv", "Survey of 2024\n\n" + as_csv()),
        ("padded_title.csv", "Survey of 2024;\n;\n" + as_csv(delimiter=";")),
        ("facts.csv", "Report:,Survey\nDate:,3 May\n" + as_csv()),
        ("dated_title.csv", "Survey,,Exported on Monday\n" + as_csv()),
        (
            "qualtrics.csv",
            as_csv([{"id": "Your id", "comment": "Tell us"}, dict.fromkeys(ROWS[0], '{"ImportId":"x"}'), *ROWS]),
        ),
        ("misnamed.txt", as_csv()),
        ("lines.txt", "\n".join(map(json.dumps, ROWS))),
        ("split.json", pd.DataFrame(ROWS).to_json(orient="split")),
        ("described.json", json.dumps({"text": "An export", "comments": ROWS})),
        ("blank_rows.csv", as_csv().replace("8,NA\n", "\n8,NA\n,\n") + "\n\n"),
        ("empty_column.csv", as_csv(lineterminator=",\n")),
        ("zipped.csv.gz", gzip.compress(as_csv().encode())),
        ("records.json", json.dumps(ROWS, indent=1)),
        ("wrapped.json", json.dumps({"version": 1, "data": ROWS, "errors": []})),
        ("columns.json", pd.DataFrame(ROWS).to_json()),
        ("lines.jsonl", "\n\n".join(map(json.dumps, ROWS))),
        ("lines.json", "\n".join(map(json.dumps, ROWS))),
        ("table.parquet", pd.DataFrame(ROWS).to_parquet()),
        ("binary.parquet", pd.DataFrame(ROWS).map(str.encode).to_parquet()),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
@pytest.mark.parametrize("column", [None, " COMMENT"])
def test_files_as_people_save_them(tmp_path, name, content, column):
    table = read(tmp_path, name, content, text_column=column)
    assert (table.text_column, list(table.rows)) == ("comment", ROWS)


def test_a_workbook(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as book:
        pd.DataFrame(ROWS).replace({"8": 8}).to_excel(book, sheet_name="Answers", index=False, startrow=2, startcol=1)
        book.sheets["Answers"]["A1"] = "A title"
        pd.DataFrame({"note": ["x"]}).to_excel(book, sheet_name="Notes", index=False)
        pd.DataFrame(ROWS).to_excel(book, sheet_name="Old")
        book.sheets["Old"].sheet_state = "hidden"
    for options in Reading(), Reading(sheet="answers"), Reading(text_column="comment"):
        assert list(read_table(tmp_path / "book.xlsx", options).rows) == ROWS
    assert texts(read_table(tmp_path / "book.xlsx", Reading(text_column="note"))) == ["x"]


@pytest.mark.parametrize("column", [None, "comment"])
def test_a_second_sheet_of_documents_is_never_passed_over_however_small(tmp_path, column):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as book:
        pd.DataFrame(ROWS * 9).to_excel(book, sheet_name="May", index=False)
        pd.DataFrame(ROWS[:1]).to_excel(book, sheet_name="June", index=False)
    with pytest.raises(InputError, match="--sheet.*May, June"):
        read_table(tmp_path / "book.xlsx", Reading(text_column=column))


def test_a_folder_of_parquet_files(tmp_path):
    pd.DataFrame(ROWS).assign(part=list("aabb")).to_parquet(tmp_path / "a.parquet", partition_cols=["part"])
    assert texts(read_table(tmp_path / "a.parquet")) == [row["comment"] for row in ROWS]


def test_a_parquet_file_may_have_only_nulls_where_the_next_has_text(tmp_path):
    (tmp_path / "a.parquet").mkdir()
    for number, cell in enumerate([None, "red"]):
        pd.DataFrame({"text": [cell]}).to_parquet(tmp_path / f"a.parquet/{number}.parquet")
    assert texts(read_table(tmp_path / "a.parquet")) == ["", "red"]


def test_other_cells_come_through(tmp_path):
    assert list(read(tmp_path, "a.csv", "a,a,a (2),text\n1,2,3,red\n").rows)[0] == {
        "a": "1",
        "a (2)": "2",
        "a (2) (2)": "3",
        "text": "red",
    }
    assert next(read(tmp_path, "a.jsonl", '{"text": "red", "n": {"a": [1, 2.5]}}').rows)["n"] == '{"a": [1, 2.5]}'


def test_a_folder(tmp_path):
    (tmp_path / "sub").mkdir()
    for name, text in {"b.txt": "two\r\nlines", "sub/a.md": "one", ".hidden.txt": "no"}.items():
        (tmp_path / name).write_bytes(text.encode())
    with publish_folder(tmp_path / "an earlier result") as staging:
        (staging / "ours.txt").touch()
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
        ("a.csv", "# Exported in May\ncomment\nred fox\n", ["red fox"]),
        ("a.txt", "Our survey\n\nid\tWho said it\tWhat they said\t\n1\tAl\tred fox\t\n", ["red fox"]),
        ("a.txt", "\tIt was cold.\n\tWe left early.\n", ["\tIt was cold.", "\tWe left early."]),
        (
            "a.txt",
            "[2023-01-05 09:00] cold\n[2023-01-05 09:01] Re: at 10:30",
            ["[2023-01-05 09:00] cold", "[2023-01-05 09:01] Re: at 10:30"],
        ),
        (
            "a.txt",
            "Al\tRome\tit was far too cold\nBo\tOslo\tit was late",
            ["Al\tRome\tit was far too cold", "Bo\tOslo\tit was late"],
        ),
        ("a.tsv", 'id\ttext\tn\n1\t"Great\t5\n2\tTV was 32"\t4\n3\tfine\n', ['"Great', 'TV was 32"', "fine"]),
        ("a.csv", "respondent_id,text\n,red fox\n1,blue whale\n", ["red fox", "blue whale"]),
        ("a.csv", "Age?,Why?\nResponse,Open-Ended Response\n30,red fox\n", ["red fox"]),
        ("a.csv", "StartDate,ResponseId,Q1\nStartdatum,Antwort-ID,Warum?\n2024-01-01,R_1,red fox\n", ["red fox"]),
        ("a.csv", "Name:,Remarks\nAl,it was far too cold\nBo,so late\n", ["it was far too cold", "so late"]),
        (
            "a.csv",
            "name,comment,\nAl,so late,\nBo,it was far too cold,x\nCy,so dear,y\n",
            ["so late", "it was far too cold", "so dear"],
        ),
        ("a.json", '{"message": "It worked", "data": [{"text": "red"}], "tags": ["a", "b"]}', ["red"]),
        ("a.json", '{"message": "It worked", "data": {"items": [{"text": "red"}]}}', ["red"]),
        ("a.json", '{"columns": ["said"], "data": ["red", "blue"]}', ["red", "blue"]),
        ("a.csv", "id,said,\n1,red fox,\n2,None,x\n3,blue whale,y\n", ["red fox", "None", "blue whale"]),
        ("a.json", '{"said": ["red", "blue"]}', ["red", "blue"]),
        ("a.csv", "Our survey\n\ncomment\nred fox\n", ["red fox"]),
        ("a.csv", 'id, text\n1, "red, green"\n2, blue\n', ["red, green", "blue"]),
        ("a.csv", ",text\n0,red\n1,blue\n", ["red", "blue"]),
        ("a.tsv", 'id\ttext\n1\t"Stop, he said\n2\tit is 6"\n', ['"Stop, he said', 'it is 6"']),
        ("a.txt", "1\tred fox\n2\tblue whale\n", ["1\tred fox", "2\tblue whale"]),
        ("a.csv", "What did you think of it?\nit was far too cold\n", ["it was far too cold"]),
        ("a.csv", "#,Tell us about your visit\n1,too cold\n2\n", ["too cold", ""]),
        ("a.csv", "Survey,\nid,said\n1,\n2,\n3,\n4,\n5,red fox\n", ["", "", "", "", "red fox"]),
        ("a.csv", ",Survey,\n,id,said\n,1,red fox\n", ["red fox"]),
        ("a.csv", "Anything else?\nred\nblue\nFeedback\ngreen\n", ["red", "blue", "Feedback", "green"]),
        ("a.txt", "spam\tWin big now\nham\tSee you\n", ["spam\tWin big now", "ham\tSee you"]),
        ("a.csv", ",,said\na,1,red fox\nb,2,blue whale\n", ["red fox", "blue whale"]),
        ("a.csv", "id,said,\n1,red fox,x\n2,blue whale,x\n", ["red fox", "blue whale"]),
        ("a.csv", "id,kind,said\n1,comment,red fox\n2,post,blue whale\n", ["red fox", "blue whale"]),
        ("a.json", '{"body": "red fox", "tags": ["x", "y"]}', ["red fox"]),
        ("a.jsonl", '{"tags": ["a long tag", "and another"], "said": "red fox"}', ["red fox"]),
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


@pytest.mark.parametrize(
    "before",
    [
        ("", "", ""),
        ("1,", "2,", "3,"),
        ("R_1,", "R_2,", "R_30,"),
        ("bad\t", "good\t", "bad\t"),
    ],
)
def test_a_first_document_is_never_taken_for_the_header(tmp_path, before):
    documents = ["the soup was cold", "the staff were kind", "we waited an hour"]
    content = "\n".join(map(str.__add__, before, documents))
    with pytest.raises(InputError, match="Line 1.*--noheader"):
        read(tmp_path, "a.csv", content)
    assert texts(read(tmp_path, "a.csv", content, header=False)) == documents
    assert texts(read(tmp_path, "a.csv", content, header=True)) == documents[1:]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "red fox\n\nwords whale\n"),
        ("a.csv", "red;fox;\nwords whale\n"),
        ("a.csv", "Our topics\n\ntopic;Words\n0;red fox\n1;words, whale\n"),
        ("a.csv", pd.DataFrame({"words": [["red", "fox"], ["words", "whale"]]}).to_csv()),
        ("a.jsonl", '{"words": "red fox"}\n{"words": "words whale"}'),
    ],
)
def test_lists_of_topics(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_topics(tmp_path / name) == [["red", "fox"], ["words", "whale"]]


@pytest.mark.parametrize("line", ["{}\t0.5\tred fox", "Topic {}: red fox", "Topic {}: red, fox", "{},12,red_fox"])
def test_a_topic_s_number_is_not_scored_as_a_word(tmp_path, line):
    (tmp_path / "a.csv").write_text("\n".join(map(line.format, range(3))))
    with pytest.raises(InputError, match="start with the topics' numbers"):
        read_topics(tmp_path / "a.csv")


def test_nor_is_one_that_stands_beside_the_value_text(tmp_path):
    with pytest.raises(InputError, match="Line 1.*--noheader"):
        read(tmp_path, "a.csv", "Text,the soup was cold\nWeb,the staff were kind\nText,we waited an hour\n")


def test_an_encoding_that_is_named_is_the_one_used(tmp_path):
    with pytest.raises(InputError, match="not in the utf-8 encoding"):
        read(tmp_path, "a.csv", as_csv().encode("cp1252"), encoding="utf-8")
    assert list(read(tmp_path, "a.csv", as_csv().encode("cp1252"), encoding="cp1252").rows) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", as_csv(), {"text_column": "body"}, "no column 'body'.*'id', 'comment'"),
        ("a.csv", "question,answer\nhow are you,I am fine\n", {}, "--text_column.*'question', 'answer'"),
        ("a.csv", "text,text\na,b\n", {}, "several columns"),
        ("a.csv", 'id,text\n1,"never closed\n2,next\n', {}, "line 2"),
        ("a.csv", "id,text\n1,a\n2,b\n3,one, two\n", {}, "Line 4.*more cells"),
        ("a.csv", "id,text\n1,a\n2,broken\nin two\n", {}, "Line 4.*too few cells"),
        ("a.jsonl", '{"text": ["red", "fox"]}', {}, "holds lists or objects"),
        ("a.csv", "name,comment\n" + "Ann Lee,\n" * 300 + "Bo Li,too cold\n", {}, "--text_column"),
        ("a.json", "[" * 10**5, {}, "nested too deeply"),
        ("a.csv", "id,text\n", {}, "no rows"),
        ("a.txt", "", {}, "no rows"),
        ("a.json", '{"columns": ["id", "text"], "records": []}', {}, "no rows"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', {}, "line 2"),
        ("a.txt.gz", "not gzip", {}, "not gzip"),
        ("a.xlsx", "not a workbook", {}, "not a spreadsheet"),
        ("a.parquet", "not parquet", {}, "not a Parquet"),
        ("a.pdf", "%PDF", {}, "does not read .pdf"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_cause_is_named(tmp_path, name, content, options, message):
    with pytest.raises(InputError, match=message):
        texts(read(tmp_path, name, content, **options))
