"""Which words may stand in a noun phrase. Tags alone would cut "Windows 11" and "no hot water" short."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from jaxtopics.titlepath.words import Words

MAX_LETTERS = 40  # of a word; a longer string is taken for no word of the language
PARTICIPLES = ("VBN", "VBG")
CONTENT_TAGS = frozenset(["JJ", "NN", "NNS", "NNP", *PARTICIPLES])
NEGATION, OUTSIDE = "NOT", "X"  # tags

WEEKDAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())
MONTHS = frozenset(
    """january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec""".split()
)
# Words that a tagger may call nouns or adjectives, though no topic holds them.
FUNCTION_WORDS = WEEKDAYS | frozenset(
    """a an the this that these those such other others another same own many much more most few fewer less least
    several some any all both each every first second third last next former latter whole one ones
    i it he she we you they something anything nothing everything someone anyone everyone nobody anybody everybody
    thing things lot way part due being been having doing done made going getting using used said yes no not ok
    don't doesn't didn't isn't wasn't aren't can't won't etc e.g. i.e. vs mr mrs ms dr
    today tonight yesterday tomorrow""".split()
)
# Modifiers that say nothing of a topic. They are kept as nouns and in names.
VAGUE = frozenset(
    """new novel recent various different certain particular specific important main major key good better best
    great big possible previous current existing proposed presented given based including following resulting
    corresponding related simple efficient effective similar additional numerous typical common usual standard
    appropriate latest likely overall entire original significant full only""".split()
)
NEGATIONS = frozenset(["no", "not", "without"])
BE = frozenset("am is are was were be been 're 'm".split())
# Expressions whose first word is no mere count or filler.
SET_EXPRESSIONS = frozenset(
    tuple(expression.split())
    for expression in """first aid, first class, first responder, first amendment, first lady, first minister,
    second hand, second class, second language, second amendment, second home, third party, third sector, third world,
    last mile, part time, full time, common law, common sense, big data, best practice, standard deviation,
    black friday, cyber monday, good friday, super tuesday, ash wednesday, easter sunday, easter monday, palm sunday,
    bloody sunday, black monday""".split(",")
)
# Nouns that a number labels, as in "type 1", where after any other it counts what follows.
KINDS = frozenset("type stage grade phase level tier category class".split())  # of what follows the number
NUMBERED = KINDS | frozenset(
    """version model generation series industry web error code section article chapter rule title zone room ward
    terminal platform route line""".split()
)
# Nouns that are named after a person, as in "Crohn's disease".
EPONYMOUS = frozenset(
    """disease syndrome disorder palsy lymphoma sarcoma law theorem equation principle paradox conjecture lemma
    inequality""".split()
)
NAMED_FOR = frozenset("College Hospital University School Church Cathedral Cross Park Square Day Eve".split())
PEOPLE = frozenset(["women", "men", "children"])  # whose possessive names a kind of thing
AFTER_A_NOUN = frozenset(["", *". , ; : ) is are was were has have can of and".split()])
_LABEL = re.compile(r"\d{1,4}(?:\.\d{1,2}){0,2}")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_TERM_WITH_DIGITS = re.compile(r"\d{1,3}(?:[A-Z]+|\([a-z]\))")  # 5G, 401(k)


class Members(NamedTuple):
    """A document's words, as the chunker should see them."""

    tags: list[str]  # a content tag, NEGATION, or OUTSIDE for a word that is in no phrase
    bound: set[int]  # words that make no sense without the one before, so that no phrase starts there
    closing: set[int]  # words that end their phrase


def _content_tag(words: Words, tags: Sequence[str], index: int) -> str:
    """A word's tag by itself: its part of speech if it says something, or OUTSIDE."""
    form, tag = words.forms[index], tags[index]
    lower, inside = form.lower(), not words.opens[index]
    if tag not in CONTENT_TAGS or not words.is_word[index] or len(form) > MAX_LETTERS:
        return "NNP" if form[0].isdigit() and _TERM_WITH_DIGITS.fullmatch(form) else OUTSIDE
    if lower in FUNCTION_WORDS and not (form.isupper() and len(form) > 1):
        return OUTSIDE
    if lower in VAGUE and not tag.startswith("NN"):
        in_name = form.istitle() and (inside or "".join(words.forms[index + 1 : index + 2]).istitle())
        return tag if in_name else OUTSIDE
    is_verb = tag == "VBG" and inside and words.forms[index - 1].lower() in BE  # as in "we are hiring"
    return OUTSIDE if is_verb else tag


def _is_label(before: str, before_tag: str, number: str) -> bool:
    """Whether a number belongs to the word before it."""
    if not _LABEL.fullmatch(number) or before.lower() in MONTHS:
        return False
    is_name = before_tag.startswith("NN") and not before.islower()
    return not _YEAR.fullmatch(number) and (is_name or before.lower() in NUMBERED)


def _is_eponym(words: Words, mark: int) -> bool:
    """Whether the possessive at `mark` is inside one name, as in "King's College" and not in "Britain's colleges"."""
    owner, _, owned = words.forms[mark - 1 : mark + 2]
    return owner[0].isupper() and (owned.lower() in EPONYMOUS or owned in NAMED_FOR)


def find_members(words: Words, tags: Sequence[str]) -> Members:
    """Amend a tagger's tags, so that phrases come out whole.

    Args:
        words: The document.
        tags: One of TAGS for each of its words and marks.

    Returns:
        The amended tags, and the places where a phrase must not be cut or must end.
    """
    members = Members([_content_tag(words, tags, index) for index in range(len(words))], set(), set())
    lower = [form.lower() for form in words.forms]
    for index in range(1, len(words)):
        if words.opens[index]:
            continue
        before, word = index - 1, lower[index]
        after = lower[index + 1] if index + 1 < len(words) and not words.opens[index + 1] else ""
        if lower[before] in NEGATIONS and members.tags[index] != OUTSIDE:
            members.tags[before] = NEGATION
            members.bound.add(index)
        elif (lower[before], word) in SET_EXPRESSIONS or (lower[before], word.removesuffix("s")) in SET_EXPRESSIONS:
            members.tags[before : index + 1] = ["NNP"] * 2 if word in WEEKDAYS else ["JJ", "NN"]
            members.bound.add(index)
        elif word[0].isdigit() and after not in MONTHS | {"%"} and _is_label(words.forms[before], tags[before], word):
            members.tags[before : index + 1] = ["NNP" if tags[before] == "NNP" else "NN"] * 2
            members.bound.add(index)
            name_goes_on = after and tags[index + 1] == "NNP"  # as in "Boeing 737 MAX"
            if not (name_goes_on or lower[before] in KINDS):
                members.closing.add(index)
        elif lower[before] == "of" and word in FUNCTION_WORDS and tags[index] == "NNP" and word not in WEEKDAYS:
            members.tags[index] = "NNP"  # as in "Internet of Things"
            members.bound.add(index)
        elif word == "&" and after and tags[before] == tags[index + 1] == "NNP":  # as in "Marks & Spencer"
            members.tags[index] = "NNP"
            members.bound.update([index, index + 1])
        elif tags[index] == members.tags[index] == "VBG" and members.tags[before] == "NN" and after in AFTER_A_NOUN:
            members.tags[index] = "NN"  # as in "packet forwarding"
        elif word == "'s" and lower[before] in PEOPLE and after and members.tags[index + 1].startswith("NN"):
            members.tags[before : index + 1] = ["JJ", "NN"]  # as in "women's football"
            members.bound.update([index, index + 1])
        elif word == "'s" and after and tags[before] in CONTENT_TAGS and _is_eponym(words, index):
            members.tags[before : index + 2] = ["NNP"] * 3
            members.bound.update([index, index + 1])
    return members
