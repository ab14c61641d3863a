import pandas as pd
import pytest

from jaxtopics import InputError
from jaxtopics.frames import as_codebook
from jaxtopics.io.readers.codebooks import Theme, read_codebook

NAMES = [Theme("Café"), Theme("Pay, and benefits"), Theme("IT")]
FULL = [Theme("Pay", "What we earn", ("salary", "pay rise"), ("Too low, really.", "No bonus")), Theme("Parking")]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "\ufeffCafé\r\n\r\n Pay, and  benefits \r\nIT", NAMES),
        ("a.txt", "Our themes:\n1. Café\n2. Pay, and benefits\n3. IT\n", NAMES),
        ("a.md", "# Themes for 2024\n- Café\n- Pay, and benefits\n* IT\n", NAMES),
        ("a.txt", "Themes\nCafé\nPay, and benefits\nIT\n", NAMES),
        ("a.csv", 'Café\n"Pay, and benefits"\nIT\n', NAMES),
        ("a.csv", 'Name\nCafé\n"Pay, and benefits"\n\nIT\n', NAMES),
        ("a.csv", "Board codebook;\n\nCode;Theme\n1;Café\n2;Pay, and benefits\n3;IT\n", NAMES),
        ("a.json", '["Café", "Pay, and benefits", "IT"]', NAMES),
        ("a.txt", "Pay\nTheme\nTopic 2\n", [Theme("Pay"), Theme("Theme"), Theme("Topic 2")]),
        (
            "a.txt",
            "Pay: what we all earn\nIT - the computers and phones",
            [("Pay", "what we all earn"), ("IT", "the computers and phones")],
        ),
        (
            "a.csv",
            "name,description,keywords,examples\n"
            'Pay,What we earn,"salary, pay rise","Too low, really.|No bonus"\nParking,,,',
            FULL,
        ),
        (
            "a.tsv",
            "Theme\tDefinition\tKey words\tExample 1\tExample 2\n"
            "Pay\tWhat we earn\tsalary;pay rise\tToo low, really.\tNo bonus\nParking",
            FULL,
        ),
        (
            "a.csv",
            "name,description,keyword,example\n"
            'Pay,What we earn,salary,"Too low, really."\n,,pay rise,\npay,,,No bonus\nParking',
            FULL,
        ),
    ],
)
def test_a_codebook_as_people_save_it(tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content.encode())
    assert read_codebook(tmp_path / name) == [Theme(*theme) for theme in expected]


def test_workbooks_records_and_python_s_own_forms(tmp_path):
    frame = pd.DataFrame(FULL)
    frame.to_json(tmp_path / "a.json", orient="records")
    frame.assign(keywords=frame["keywords"].str.join(","), examples=frame["examples"].str.join("\n")).to_excel(
        tmp_path / "a.xlsx"
    )
    by_name = {"Pay": dict(list(FULL[0]._asdict().items())[1:]), "Parking": None}
    for codebook in tmp_path / "a.json", str(tmp_path / "a.xlsx"), frame, frame.to_dict("records"), by_name:
        assert as_codebook(codebook) == FULL
    assert as_codebook({"Pay": ["salary"], "IT": "Computers"}) == [
        Theme("Pay", "", ("salary",)),
        Theme("IT", "Computers"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "\n\n", "no themes"),
        ("a.csv", "name,description\n", "no themes"),
        ("a.txt", "Pay\nIT\npay\n", "'pay' twice"),
        ("a.csv", "id,about\n1,Pay\n2,IT\n", "none is headed `name`"),
        ("a.csv", "name,description\nPay,Money\n,Computers\n", "row with no name"),
        ("a.csv", "```csv\nname,keywords\nPay,salary\n```\n", "no plain table"),
        ("a.txt", "word " * 100, "over 200 characters"),
        ("a.txt", "Pay\x1b[2J\nIT", "control character"),
        ("a.txt", "\n".join(f"t{number}" for number in range(1001)), "limit of 1,000"),
    ],
    ids=range(9),
)
def test_a_bad_codebook_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read_codebook(tmp_path / name)
