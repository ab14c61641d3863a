"""Any bytes give a table or one clear line, and quickly."""

import gzip
import json
import random

import openpyxl
import pandas as pd
import pytest

from jaxtopics import InputError
from jaxtopics.corpus import split_text
from jaxtopics.io.readers import read_table, read_topics

PIECES = [*'ab ,;"\n\t|é', "text", "2,0", "feedback"]
WRITERS = {
    "a.csv": lambda frame, path: frame.to_csv(path, index=False),
    "a.tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "a.json": lambda frame, path: frame.to_json(path, orient="split"),
    "a.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.parquet": lambda frame, path: frame.to_parquet(path),
}


def random_table(chance):
    def cell():
        return "".join(["x", *chance.choices(PIECES, k=chance.randrange(8)), "x"])

    columns = chance.sample(["id", "who", "Start date"], chance.randrange(4)) + ["text"]
    chance.shuffle(columns)
    return pd.DataFrame([[cell() for _ in columns] for _ in range(chance.choice([2, 5, 60]))], columns=columns)


@pytest.mark.parametrize("name", WRITERS)
def test_any_table_that_pandas_writes_comes_back(tmp_path, name):
    for seed in range(40):
        frame = random_table(random.Random(seed))
        WRITERS[name](frame, tmp_path / name)
        assert list(read_table(tmp_path / name).rows) == frame.to_dict("records"), seed


@pytest.mark.parametrize("name", [*WRITERS, "a.txt", "a.txt.gz", "a.xls"])
def test_random_and_damaged_bytes_give_a_table_or_an_input_error(tmp_path, name):
    file, refused = tmp_path / name, 0
    for seed in range(60):
        chance = random.Random(seed)
        WRITERS.get(name, WRITERS["a.csv"])(random_table(chance), file)
        content = bytearray(file.read_bytes() if seed % 3 else chance.randbytes(chance.randrange(300)))
        for _ in range(chance.randrange(4)):
            at = chance.randrange(len(content) + 1)
            content[at : at + chance.randrange(2)] = chance.randbytes(1)
        file.write_bytes(content)
        for read in (lambda path: list(read_table(path).texts())), read_topics:
            try:
                read(file)
            except InputError:
                refused += 1
    assert refused


def test_a_gzip_that_unpacks_without_end_is_refused(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"a" * 10**6) * 1400)
    with pytest.raises(InputError, match="200 times its size"):
        read_table(tmp_path / "a.txt.gz")


def test_a_stray_cell_far_from_the_table_is_refused_by_name(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["Z1048576"] = "text", "too cold", " "
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="row 1,048,576 and column Z"):
        read_table(tmp_path / "a.xlsx")


def test_thousands_of_equal_names_are_told_apart(tmp_path):
    (tmp_path / "a.csv").write_text("a," * 15_000 + "text\n" + "1," * 15_000 + "too cold\n")
    assert read_table(tmp_path / "a.csv").columns[-2:] == ["a (15000)", "text"]


def test_endless_numbers_and_accents_are_only_text(tmp_path):
    digits = "9" * 5000
    (tmp_path / "a.jsonl").write_text(f'{{"text": "red", "n": {digits}, "m": [1e{digits[:30]}]}}')
    (row,) = read_table(tmp_path / "a.jsonl").rows
    assert row["n"] == digits and json.loads(row["m"]) == [f"1e{digits[:30]}"]
    assert split_text(f"red &#{digits}; fox") == ["red", "fox"]
    assert len(split_text("a" + "\u0301\u0316" * 500_000)[0]) <= 31
