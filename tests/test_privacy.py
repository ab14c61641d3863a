"""No address, identifier, control character or single row's words in what is shown or saved."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

from jaxtopics import InputError, TopicModel
from jaxtopics.corpus import split_text
from jaxtopics.corpus.private import is_safe_to_quote
from jaxtopics.io.csv_files import write_csv
from tests.planted import sentences

DATA = Path(__file__).parent / "data"
PRIVATE = [
    "josé.garcía@example.es",
    "o'neil+news@mail.example.co.uk",
    "иван@почта.рф",
    "mailto_me@example.org",
    "https://example.org/users/müller?id=a",
    "ftp://files.example.org/jo",
    "linkedin.com/in/jo-roe",
    "www.example.org",
    "portal.example.ca/users/jo",
    "example.com?user=jo",
    "jo@localhost",
    "Xk9fPq2LmZ",
    "MRN4471902",
    "INC-20-345",
    "case_2024_17b",
    "GB82WEST12345698765432",
    "550e8400-e29b-41d4-a716-446655440000",
    "a1b2c3de",
    "\x1b[2J",
    "\x1b]0;new title\x07",
]


@pytest.mark.parametrize("private", PRIVATE)
def test_it_gives_no_word_and_is_never_quoted(private):
    assert split_text(f"Write to {private} today") == ["write", "to", "today"]
    assert not is_safe_to_quote(private)


def test_ordinary_terms_and_the_words_beside_an_address_stay():
    terms = "H5N1 mp3 RTX3080 sha256 COVID-19 node.js/react asp.net and/or \x1b[31mred\x1b[0m 请写给jo@example.org谢谢"
    expected = "h5n1 mp3 rtx3080 sha256 covid-19 node.js react asp.net and or red 请写 写给 谢谢"
    assert split_text(terms) == expected.split()


@pytest.mark.parametrize("run", ["a", "a.", "a-", "a@", "1a", "a.com", "\x1b[", "\x1b[1"])
def test_a_long_run_is_no_address(run):
    assert split_text(f"{run * 100_000} /@ 1 end")[-1] == "end"  # a quadratic pattern would take many minutes


def saved_text(folder):
    return json.dumps(json.loads((folder / "model.json").read_text()), ensure_ascii=False).lower()


def test_contacts_reach_no_name_word_model_or_terminal(command, tmp_path):
    said = command("fit", DATA / "cases/contacts.csv", f"--out={tmp_path}", "--num_topics=5", "--num_seeds=2")
    shown = said.out + said.err + (tmp_path / "topics.csv").read_text() + saved_text(tmp_path / "model")
    assert "parking" in shown
    for private in "555-0100", "jo.roe", "example", "garcía", "josé", "mrn4471902", "\x1b", "[2j":
        assert private not in shown.lower()


@pytest.mark.parametrize("copies", [1, 3])
def test_one_row_s_own_words_are_not_saved_though_it_was_sent_twice(tmp_path, copies):
    texts = sentences(6)[0] + ["Zelda Quill hides her lupus diagnosis from the referee."] * copies
    TopicModel(3, model="prodlda", num_seeds=1, epochs=5).fit(texts).save(tmp_path)
    assert "referee" in saved_text(tmp_path)
    assert not [word for word in ("zelda", "quill", "lupus", "diagnosis") if word in saved_text(tmp_path)]


def test_a_model_of_format_1_reads_texts_by_its_own_rules_even_when_saved_again(tmp_path):
    TopicModel.load(DATA / "topic_model_1").save(tmp_path)
    texts = ["garlic.oven.é@example.es", "garlic oven"]  # its rules took only ASCII for an address
    for folder, reads_address in (tmp_path, True), (DATA / "topic_model_2", False):
        model = TopicModel.load(folder)
        weights = model.transform(texts, embeddings=np.ones((2, len(model.result_.featurizer.scaling.centre))))
        assert np.array_equal(*weights) == reads_address


def test_a_terminal_gets_no_escape_from_a_token_a_cell_or_a_file_s_name(command, tmp_path, monkeypatch, capsys):
    file = tmp_path / "in.txt"
    file.write_text("\n".join(f"\x1b[2J {text}" for text in sentences(4)[0]))
    flags = "--pretokenized --preset=paper --model=prodlda --num_topics=2 --epochs=1 --vocabulary_size=5".split()
    assert "\\u001b[2J" in command("fit", file, *flags).out
    assert "\x1b" not in command("fit", "\x1b[2J.csv", status=2).err
    for is_terminal, written in (True, "\\u009b"), (False, "\x9b"):
        monkeypatch.setattr(sys.stdout, "isatty", lambda is_terminal=is_terminal: is_terminal)
        write_csv(None, [["\x9b"]])
        assert capsys.readouterr().out.strip() == written


def test_a_name_with_a_control_character_is_refused():
    with pytest.raises(InputError, match="control characters"):
        TopicModel.load(DATA / "topic_model_2").rename({0: "\x1b[2J"})
