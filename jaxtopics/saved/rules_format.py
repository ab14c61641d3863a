"""The parts of format 2 that only some models have: a codebook's rules, an update's, landmarks and tallies."""

from typing import Any

import numpy as np
from scipy import sparse

from jaxtopics.topics.additions import Additions
from jaxtopics.topics.tally import Tally
from jaxtopics.topics.themes import Linear, Themes
from jaxtopics.topics.topics import Topics

THEME_FACTS, THEME_RULES = ("names", "descriptions", "cues"), ("classes", "by_name", "leanings")
TALLIES = "row_tally", "earlier"


def pack(topics: Topics) -> tuple[dict[str, Any], dict[str, Any]]:
    """Lay those parts out.

    Args:
        topics: A model's or a seed's.

    Returns:
        The arrays, and what JSON can hold.
    """
    arrays: dict[str, Any] = {} if topics.landmarks is None else {"landmarks": topics.landmarks}
    facts: dict[str, Any] = {}
    if themes := topics.themes:
        arrays["themes"] = {"middle": themes.middle} | {name: getattr(themes, name)._asdict() for name in THEME_RULES}
        facts["themes"] = {name: getattr(themes, name) for name in THEME_FACTS}
    if additions := topics.additions:
        arrays["additions"], facts["latest"] = (
            {"centres": additions.centres, "rivals": additions.rivals},
            additions.latest,
        )
    for name in TALLIES:
        if tally := getattr(topics, name):  # Orbax takes no empty array, so the indices have one to spare
            arrays[name] = {"rows": tally.rows, "pointers": tally.sets.indptr, "sets": np.append(tally.sets.indices, 0)}
    return arrays, facts


def _tally(rows: np.ndarray, pointers: np.ndarray, sets: np.ndarray) -> Tally:
    return Tally(sparse.csc_array((np.ones(len(sets) - 1), sets[:-1], pointers), (len(rows), len(pointers) - 1)), rows)


def unpack(arrays: dict[str, Any], facts: dict[str, Any]) -> dict[str, Any]:
    """Undo `pack`.

    Args:
        arrays: As they were saved.
        facts: Likewise.

    Returns:
        Fields of `Topics`, by name.
    """
    fields: dict[str, Any] = {name: _tally(**arrays[name]) for name in TALLIES if name in arrays}
    if "themes" in arrays:
        rules: dict[str, Any] = {name: Linear(**arrays["themes"][name]) for name in THEME_RULES}
        fields["themes"] = Themes(**facts["themes"], middle=arrays["themes"]["middle"], **rules)
    if "additions" in arrays:
        fields["additions"] = Additions(**arrays["additions"], latest=facts["latest"])
    return fields | {"landmarks": arrays.get("landmarks")}
