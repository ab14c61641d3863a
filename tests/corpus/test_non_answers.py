import unicodedata

import numpy as np
import pytest

from jaxtopics.corpus.non_answers import is_non_answer

NON_ANSWERS = """
N/A | n.a. | NA | - | ... | ? | 0 | 😊 | xxxxx | None | NOOOO | nope. | idk | Did not answer | did not anwser
| No coment | Nothing to add, thanks! | I don’t really know | dont knw | Not sure tbh | none that I can think of
| Keine Angabe | weiß nicht | weiss nicht | No sé | sin comentarios | Rien à signaler | не знаю | 特になし | 没有 | 없음
| Not aplicable
"""
ANSWERS = """
Parking | Pay | Good | Wi-Fi | 5G | No parking | No hot water | Nothing works | Not safe | Not staffed | Can't pay
| None of the lifts work | I don't know my password | No answer from the GP | Not started | No cement | AAA | Lärm
| Nose | 停车 | Keine Parkplätze | nada funciona
"""


def cells(text):
    return [cell.strip() for cell in text.split("|")]


def test_non_answers_are_told_from_short_real_answers():
    assert [text for text in cells(NON_ANSWERS) if not is_non_answer(text)] == []
    assert [text for text in cells(ANSWERS) if is_non_answer(text)] == []


@pytest.mark.parametrize("seed", range(3))
def test_case_spacing_stops_and_composition_change_nothing(seed):
    random = np.random.default_rng(seed)
    for text in cells(NON_ANSWERS) + cells(ANSWERS):
        retyped = "".join(letter.upper() if random.random() < 0.5 else letter for letter in text).replace(" ", "\xa0 ")
        retyped = unicodedata.normalize("NFD", f" {retyped}{random.choice(['.', '!!', ' :)', ''])}\n")
        assert is_non_answer(retyped) == is_non_answer(text), retyped
