import openpyxl
import pandas as pd
import pytest

from jaxtopics import InputError
from jaxtopics.io.csv_files import write_csv
from jaxtopics.io.readers.name_tables import read_names

NAMES = {0: "Café, crème; brûlée", 2: "", 5: "NA", 7: "-ve reviews", 10: 'The "best" of the rest, they say', 11: "007"}
FRAME = pd.DataFrame({"topic": list(NAMES), "name": list(NAMES.values()), "share": 0.125, "words": "red fox"})
WRITERS = {
    "ours.csv": lambda file: write_csv(file, [list(FRAME), *FRAME.itertuples(index=False)]),
    "european.csv": lambda file: FRAME.to_csv(file, index=False, sep=";", decimal=",", encoding="utf-8-sig"),
    "index.csv": lambda file: FRAME.astype({"topic": float}).to_csv(file),
    "unicode.txt": lambda file: FRAME.to_csv(file, index=False, sep="\t", encoding="utf-16"),
    "turned.tsv": lambda file: FRAME[["name", "topic"]][::-1].to_csv(
        file, index=False, sep="\t", header=["Name ", "TOPIC"]
    ),
    "book.xlsx": lambda file: FRAME.to_excel(file, index=False, startrow=2, startcol=1),
    "records.json": lambda file: FRAME.to_json(file, orient="records"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_is_read_however_it_was_saved(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert read_names(tmp_path / name) == NAMES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("topic,name\n1,A\n1,B\n", "topic 1 two names"),
        ("topic,name\n1.5,A\n", "'1.5' for a topic"),
        ("topic,name\n,A\n", "beside the name 'A'"),
        ("topic,name\n1,Bills, refunds\n", "line 2|Line 2"),
        ("topic,name\n1,#N/A\n", "the error #N/A"),
        ("number,name\n1,A\n", "no column 'topic'"),
        ("topic,name,name\n1,A,B\n", "several columns"),
    ],
)
def test_an_unclear_table_is_refused(tmp_path, text, message):
    (tmp_path / "names.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_names(tmp_path / "names.csv")


@pytest.mark.parametrize("cell", ["=B2", "#REF!", "merged"])
def test_a_workbook_s_cell_that_only_reads_as_blank_drops_nothing(tmp_path, cell):
    book = openpyxl.Workbook()
    for row in ["topic", "name"], [0, "Bills"], [1, cell], [2, "Refunds"]:
        book.active.append(row)
    if cell == "merged":
        book.active.merge_cells("B2:B3")
    book.save(tmp_path / "names.xlsx")
    with pytest.raises(InputError, match="Cell B3"):
        read_names(tmp_path / "names.xlsx")
