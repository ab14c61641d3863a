"""Write a phrase as its texts do: with their capitals and marks, which tokens have lost."""

from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from jaxtopics.corpus.function_words import fillers_after, listed
from jaxtopics.corpus.words import CONTRACTED_NOT, UNSPACED

INNER_CAPITALS = 0.25  # of a word's uses. So many are enough for NHS or iPhone, which people often type in lower case
NOT = "not"

_MARK = r"[-‐.()'’]?"  # as in Wi-Fi, U.K. and 401(k)
_ENDING = r"(?:(?<=\(\w)\)|(?<=\.\w)\.|['’]s\b)?"
_NOT = rf"(?:(?:do|does|did|can|could|will|would)\s)?not|{CONTRACTED_NOT}"  # "Not work" would be no phrase
_IN_SENTENCE = regex.compile(r"(?<=[\w,;] )")
_PAIR = regex.compile(r"(?!\p{Katakana})(\X)\X")


def plain(words: Sequence[str]) -> str:
    """Join a phrase's tokens.

    Args:
        words: As `find_phrases` gives them.

    Returns:
        The phrase in lower case. In a script with no spaces, the overlapping pairs of signs are one string again.
    """
    text = words[0]
    for before, word in zip(words, words[1:], strict=False):
        if UNSPACED.match(before) and UNSPACED.match(word):
            pair = _PAIR.fullmatch(word)
            text += word.removeprefix(pair[1]) if pair and before.endswith(pair[1]) else word
        else:
            text += " " + word
    return text


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(regex.escape, sorted(words)))


def _pattern(words: Sequence[str]) -> regex.Pattern[str]:
    """Finds the phrase in a text, with a group for each word. A negation's has its fillers, as in "no hay"."""
    groups = []
    for word in words:
        letters = _NOT if word == NOT else _MARK.join(map(regex.escape, word.replace("-", ""))) + _ENDING
        fillers = rf"(?:\s+(?:{_any_of(fillers_after()[word])}))*" if word in fillers_after() else ""
        groups.append(f"((?:{letters}){fillers})")
    skipped = rf"[\s/-]+(?:(?:{_any_of(listed('names')['articles'])})\s+)*(?:\w{{1,3}}['’])??"
    return regex.compile(rf"(?<!\w){skipped.join(groups)}(?!\w)", regex.IGNORECASE | regex.FULLCASE)


def _usual(forms: Sequence[str]) -> str:
    """The commonest way to write a word. One person's capitals are only emphasis."""
    counts = Counter(" ".join(form.split()) for form in forms)
    enough = max(2, INNER_CAPITALS * len(forms))
    with_capitals = [form for form, uses in counts.items() if form[1:] != form[1:].lower() and uses >= enough]
    return max(with_capitals or counts, key=lambda form: (counts[form], form))


def spell(words: Sequence[str], texts: Iterable[str]) -> str:
    """Spell a phrase.

    Args:
        words: Its tokens.
        texts: Some that have it. One that is all in capitals says nothing of the phrase's.

    Returns:
        Such as "NHS waiting list" or "doesn't charge".
    """
    if any(map(UNSPACED.match, words)):
        return plain(words)
    pattern = _pattern(words)
    uses = [use for text in texts if not text.isupper() for use in pattern.finditer(text)]
    if not uses:
        return plain(words)
    first, *rest = (_usual([use[place + 1] for use in uses]) for place in range(len(words)))
    if first != first.lower() and first[1:] == first[1:].lower():  # any word is so at the start of a sentence
        inside = [use[1] for use in uses if _IN_SENTENCE.match(use.string, use.start())]
        is_proper = any(map(str.istitle, rest)) or first[0] == "İ"
        first = _usual(inside) if inside else first if is_proper else first.lower()
    return " ".join([first, *rest])


def capitalised(name: str, languages: Sequence[str]) -> str:
    """Begin a name with a capital, unless its first word has its own, as iPhone does.

    Args:
        name: From `spell`.
        languages: The corpus's. Turkish keeps the dot on its capital i.

    Returns:
        The name.
    """
    if not name.split()[0].islower():
        return name
    return ("İ" if name[0] == "i" and languages[0] == "tr" else name[0].upper()) + name[1:]
