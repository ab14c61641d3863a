"""The lists in function_words.toml."""

import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files


@cache
def listed(kind: str) -> dict[str, frozenset[str]]:
    """Read one of the tables.

    Args:
        kind: `words`, `negations`, `trailing_negations`, `fillers` or `names`.

    Returns:
        Its words, by language; or for `names`, by their part in a name.
    """
    tables = tomllib.loads(files(__package__).joinpath("function_words.toml").read_text(encoding="utf-8"))
    return {language: frozenset(words.split()) for language, words in tables[kind].items()}


@cache
def fillers_after() -> dict[str, frozenset[str]]:
    """For each negation, the words that may stand between it and the word that it negates."""
    fillers: dict[str, frozenset[str]] = defaultdict(frozenset)
    for language, words in listed("fillers").items():
        for negation in listed("negations")[language]:
            fillers[negation] |= words
    return dict(fillers)
