import numpy as np
import pytest

from jaxtopics.corpus.passages import Passages, split_passages


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The nurses were kind, but the food was cold.", ["The nurses were kind", "the food was cold"]),
        ("set a timer. book a table, and also call mum", ["set a timer", "book a table", "call mum"]),
        ("Dr. J. Smith charged 3.50, e.g. for tea; why?", ["Dr. J. Smith charged 3.50, e.g. for tea", "why?"]),
        ("Nothing but praise for the staff", ["Nothing but praise for the staff"]),
        ("Slow but friendly", ["Slow but friendly"]),
        ("We all complained about food, parking, and the toilets", None),
        ("kind staff, cold food, and long waits.", ["kind staff", "cold food", "long waits"]),
        ("- pay\r\n- parking\r\n1. more training\r\n2) less noise", ["pay", "parking", "more training", "less noise"]),
        ("Good staff.Bad food here", ["Good staff", "Bad food here"]),
        ("This is a long line that was wrapped by a mail program at\nColumn sixty", None),
        ("Salt &amp; pepper<br>However, the tea was hot", ["Salt &amp; pepper", "the tea was hot"]),
        ("Die Pfleger waren nett, aber das Essen war kalt.", ["Die Pfleger waren nett", "das Essen war kalt"]),
        ("护士很好，但是食物很冷。停车太贵。", ["护士很好", "食物很冷", "停车太贵"]),
        (" 👍 ", ["👍"]),
        (" \n", []),
    ],
)
def test_sentences_and_clauses(text, expected):
    assert [text[start:end] for start, end in split_passages(text)] == ([text] if expected is None else expected)


def test_passages_are_in_order_and_lose_only_what_joins_them():
    random = np.random.default_rng(0)
    pieces = [
        "wórd",
        "Word",
        "😀word",
        " ",
        " ",
        ". ",
        ", ",
        "; ",
        "\n",
        "\n\n",
        " but ",
        ", and ",
        "- ",
        "3. ",
        "?",
        ")",
    ]
    texts = ["".join(random.choice(pieces, random.integers(25))) for _ in range(500)]
    passages = Passages.of(texts)
    for row, text in enumerate(texts):
        edges = np.column_stack(passages[1:3])[passages.rows == row].ravel()
        assert (np.diff(edges) >= 0).all() and bool(len(edges)) == bool(text.strip())
        assert sum(text[start:end].count("rd") for start, end in edges.reshape(-1, 2)) == text.count("rd")
    assert all(text and text == text.strip() for text in passages.texts(texts))
