"""The files that `fit` writes beside its model."""

import json
from pathlib import Path

import numpy as np
from jaxtyping import Float

from jaxtopics.comparing.comparison import HEADER
from jaxtopics.io.csv_files import write_csv
from jaxtopics.report.charts import topic_map
from jaxtopics.report.comparisons import by_columns, since_update
from jaxtopics.report.files import CHANGES, DOCUMENTS, METRICS, PAGE, PASSAGES, TOPICS, WEIGHTS
from jaxtopics.report.page import render_report
from jaxtopics.report.source import Source
from jaxtopics.report.tables import document_rows, passage_rows
from jaxtopics.result import Result
from jaxtopics.topics.assignment import Assignment, Inferred
from jaxtopics.topics.examples import find_examples
from jaxtopics.topics.topics import Topics

EXAMPLES = 4  # that the page quotes of each topic: one in view, and three behind a click


def _map_weights(topics: Topics, inferred: Inferred) -> Float[np.ndarray, "usable topics"]:
    """A split's halves share out one weight, so their own would put them far apart. They take the whole's."""
    weights, parents = inferred.weights[inferred.documents.usable], topics.parents
    origins = [sorted(set(map(parents.__getitem__, topic.bases))) for topic in topics.by_number.values()]
    return np.column_stack([weights[:, columns].sum(axis=1) for columns in origins])


def write_files(folder: Path, result: Result, source: Source, inferred: Inferred, assignment: Assignment) -> None:
    """Write the tables and the page. Their counts and shares are all of these texts.

    Args:
        folder: An empty one.
        result: The model.
        source: The input.
        inferred: Its texts, as the networks read them.
        assignment: Their topics.
    """
    metrics, tally = result.metrics(), assignment.tally
    topics, changes = result.topic_records(tally), since_update(result.topics, tally)
    write_csv(folder / TOPICS, [list(topics[0]), *(list(topic.values()) for topic in topics)])
    write_csv(folder / DOCUMENTS, document_rows(result.topics, assignment, source.columns))
    if inferred.passages:
        write_csv(folder / PASSAGES, passage_rows(result.topics, inferred, assignment))
    if changes:
        write_csv(folder / CHANGES, [HEADER, *changes.rows()])
    np.save(folder / WEIGHTS, assignment.weights)
    (folder / METRICS).write_text(json.dumps(metrics, indent=1))

    examples = find_examples(result.topics, inferred, assignment, EXAMPLES)
    circles = topic_map(_map_weights(result.topics, inferred), np.array([topic["share"] for topic in topics]))
    comparisons = [*([changes] if changes else []), *by_columns(result.topics, source, assignment)]
    page = render_report(
        source, topics, result.groups_to_show(tally), examples, circles, assignment, comparisons, metrics
    )
    (folder / PAGE).write_text(page, encoding="utf-8", errors="replace")
