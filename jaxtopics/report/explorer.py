"""explore.html, the page to work in. Its texts go in as JSON, which its script only ever shows as text."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import Int

from jaxtopics import cores
from jaxtopics.comparing.findings import list_findings
from jaxtopics.comparing.levels import BLANK, natural_order
from jaxtopics.report.layout import lay_out
from jaxtopics.report.overview import Overview
from jaxtopics.report.page import template
from jaxtopics.report.source import Source
from jaxtopics.topics.assignment import STATUSES, Assignment, Inferred
from jaxtopics.topics.centres import positions
from jaxtopics.topics.consensus import NONE
from jaxtopics.topics.examples import Example, typicality
from jaxtopics.topics.topics import Topics

# Past either, the page holds a random sample, so that a browser still opens it in seconds.
MOST_ROWS, MOST_CHARACTERS = 100_000, 60_000_000
FILTER_VALUES, FILTERS = 30, 4  # a column with so few values is a filter too, though it is not compared by; so many are
GRID = 20_000  # steps along the map's side


def choose_rows(source: Source) -> Int[np.ndarray, " held"]:
    """Choose the rows that the page holds.

    Args:
        source: The input.

    Returns:
        All, or as many random ones as fit; in order.
    """
    rows = np.random.default_rng(0).permutation(len(source.texts))[:MOST_ROWS]
    lengths = sum(np.fromiter(map(len, cells), int, len(cells))[rows] for cells in source.columns.values())
    return np.sort(rows[: max(1, np.searchsorted(np.cumsum(lengths), MOST_CHARACTERS, "right"))])


def _filters(source: Source, overview: Overview, assignment: Assignment, rows: np.ndarray) -> list[dict]:
    """The comparisons' own levels, so that the counts agree; and then those of other columns that have few."""
    filters, counted = [], np.flatnonzero(assignment.is_counted)
    others = [name for name in source.columns if name not in (source.text_column, *source.group_by)]
    few = [name for name in others if 1 < len(set(source.columns[name])) <= FILTER_VALUES][:FILTERS]
    for levels in (comparison.levels for comparison in overview.comparisons):
        cells = source.columns[levels.column]
        code_of = dict(zip((cells[row] for row in counted), levels.codes.tolist(), strict=True))
        filters.append(
            {"name": levels.column, "levels": levels.names, "codes": [code_of.get(cells[row], NONE) for row in rows]}
        )
    for name in few:
        values = sorted(set(source.columns[name]), key=natural_order)
        code_of = {value: code for code, value in enumerate(values)}
        names = [value.strip() or BLANK for value in values]
        filters.append({"name": name, "levels": names, "codes": [code_of[source.columns[name][row]] for row in rows]})
    return filters


def _entries(
    topics: Topics, inferred: Inferred, assignment: Assignment, examples: list[list[Example]], rows: np.ndarray
) -> dict[str, list]:
    """The held rows or passages, by topic. In each, the report's examples come first, then the most typical."""
    own, passages = assignment.of_passages or assignment, inferred.passages
    place_of = np.full(len(assignment.main), NONE)
    place_of[rows] = np.arange(len(rows))
    input_rows = passages.rows if passages else np.arange(len(own.main))
    held = np.flatnonzero((own.main != NONE) & (place_of[input_rows] != NONE))
    merits = typicality(topics, inferred.documents, own, held)
    for rank, example in (pair for listed in examples for pair in enumerate(listed)):
        merits[held == example.document] = np.finfo(np.float32).max / (2 + rank)
    held = held[np.lexsort((-merits, own.main[held]))]
    spans = {"starts": passages.starts[held].tolist(), "ends": passages.ends[held].tolist()} if passages else {}
    return {"rows": place_of[input_rows[held]].tolist(), "topics": own.main[held].tolist(), **spans}


def _map(overview: Overview, inferred: Inferred, assignment: Assignment, rows: np.ndarray) -> dict[str, Any]:
    """A row that has passages lies where one of its main topic does. One with no content is not on the map."""
    places, nearest = np.full((len(rows), 2), NONE), assignment.nearest[rows]
    documents = rows
    if inferred.passages and assignment.of_passages:
        is_typical = assignment.of_passages.nearest == assignment.nearest[inferred.passages.rows]
        order = np.lexsort((~is_typical, inferred.passages.rows))
        documents = order[np.searchsorted(inferred.passages.rows, rows).clip(max=len(order) - 1)]
    is_placed, groups = (
        nearest != NONE,
        np.array([topic["group"] if overview.groups else 0 for topic in overview.topics]),
    )
    if not is_placed.any():
        return {
            "x": places[:, 0].tolist(),
            "y": places[:, 1].tolist(),
            "islands": [[0, 0, 0]] * len(groups),
            "side": GRID,
        }
    with cores.serial_blas():  # its products are too small to share
        layout = lay_out(positions(inferred, documents[is_placed]), nearest[is_placed], groups)
    places[is_placed] = GRID * layout.documents
    islands = (GRID * np.column_stack([layout.islands, layout.radii])).round().tolist()
    return {"x": places[:, 0].tolist(), "y": places[:, 1].tolist(), "islands": islands, "side": GRID}


def _comparisons(overview: Overview) -> list[dict]:
    return [
        {
            "column": comparison.levels.column if comparison is not overview.changes else None,
            "levels": comparison.levels.names,
            "sizes": comparison.sizes.tolist(),
            "documents": dict(zip(comparison.numbers, comparison.documents.tolist(), strict=True)),
            "findings": {topic: sentence for topic, _, sentence in list_findings(comparison)},
        }
        for comparison in overview.all_comparisons
    ]


def write_explorer(
    path: Path,
    overview: Overview,
    source: Source,
    topics: Topics,
    inferred: Inferred,
    assignment: Assignment,
    examples: list[list[Example]],
) -> None:
    """Write the page.

    Args:
        path: The file.
        overview: The numbers, which are of every row even if the page holds a sample.
        source: The input.
        topics: The model's.
        inferred: The input's texts, as the model reads them.
        assignment: Of its rows.
        examples: Each topic's typical documents, which come first.
    """
    rows = choose_rows(source)
    fields = "topic", "name", "documents", "share", "words", "group", "origin", "verdict", "reason", "description"
    listed, is_whole = rows.tolist(), len(rows) == overview.rows
    content = {
        "key": hashlib.sha256(repr([overview.title, overview.topics]).encode(errors="replace")).hexdigest(),
        "topics": [{name: topic[name] for name in fields} for topic in overview.topics],
        "groups": overview.largest_groups,
        "counts": {"rows": overview.rows, "counted": overview.counted, "unclear": overview.unclear},
        "comparisons": _comparisons(overview),
        "rows": listed,
        "columns": [
            [name, cells if is_whole else [cells[row] for row in listed]] for name, cells in source.columns.items()
        ],
        "textColumn": source.text_column,
        "statuses": list(map(STATUSES.index, assignment.status[rows])),
        "main": assignment.main[rows].tolist(),
        "nearest": assignment.nearest[rows].tolist(),
        "filters": _filters(source, overview, assignment, rows),
        "entries": _entries(topics, inferred, assignment, examples, rows),
        "map": _map(overview, inferred, assignment, rows),
    }
    # With no "<" left, nothing in a text can end the element that holds them.
    as_json = json.dumps(content, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    with path.open("w", encoding="utf-8", errors="replace") as stream:
        stream.writelines(template("explore.html").generate(overview=overview, held=len(rows), content=as_json))
