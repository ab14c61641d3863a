"""The files that `fit` writes beside its model."""

import json
from pathlib import Path

import numpy as np

from jaxtopics.features.documents import Documents
from jaxtopics.io.csv_files import write_csv
from jaxtopics.report.files import DOCUMENTS, METRICS, PAGE, TOPICS, WEIGHTS
from jaxtopics.report.page import render_report
from jaxtopics.report.source import Source
from jaxtopics.report.tables import document_rows
from jaxtopics.result import Result
from jaxtopics.topics.assignment import NONE, Assignment
from jaxtopics.topics.examples import find_examples

EXAMPLES = 4  # that the page quotes of each topic: one in view, and three behind a click


def write_files(folder: Path, result: Result, source: Source, documents: Documents, assignment: Assignment) -> None:
    """Write the tables and the page. Their counts and shares are all of these texts.

    Args:
        folder: An empty one.
        result: The model.
        source: The input.
        documents: Its texts.
        assignment: Their topics.
    """
    main, metrics = assignment.main, result.metrics()
    sizes = np.bincount(main[main != NONE], minlength=len(result.topics.by_number))
    topics = result.topic_records(sizes.tolist(), int(documents.usable.sum()))
    examples = find_examples(result.topics, documents, assignment, EXAMPLES)
    write_csv(folder / TOPICS, [list(topics[0]), *(list(topic.values()) for topic in topics)])
    write_csv(folder / DOCUMENTS, document_rows(result.topics, assignment, source.columns))
    np.save(folder / WEIGHTS, assignment.weights)
    (folder / METRICS).write_text(json.dumps(metrics, indent=1))
    page = render_report(source, topics, examples, assignment, metrics)
    (folder / PAGE).write_text(page, encoding="utf-8", errors="replace")
