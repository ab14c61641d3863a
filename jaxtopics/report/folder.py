"""The files that `fit` writes beside its model."""

import json
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np

from jaxtopics.comparing.comparison import HEADER
from jaxtopics.io.csv_files import write_csv
from jaxtopics.report.explorer import write_explorer
from jaxtopics.report.files import CHANGES, DOCUMENTS, EXPLORER, METRICS, PAGE, PASSAGES, TOPICS, WEIGHTS, WORKBOOK
from jaxtopics.report.overview import Overview
from jaxtopics.report.page import ROOMS, render_report
from jaxtopics.report.source import Source
from jaxtopics.report.tables import document_rows, passage_rows
from jaxtopics.report.workbook import writing_workbook
from jaxtopics.result import Result
from jaxtopics.topics.assignment import Assignment, Inferred
from jaxtopics.topics.examples import find_examples


def write_files(folder: Path, result: Result, source: Source, inferred: Inferred, assignment: Assignment) -> None:
    """Write the tables, the pages and the workbook. Their counts and shares are all of these texts.

    Args:
        folder: An empty one.
        result: The model.
        source: The input, which says what to leave out.
        inferred: Its texts, as the networks read them.
        assignment: Their topics.
    """
    topics, overview, outputs = result.topics, Overview.of(result, source, assignment), source.outputs
    documents = partial(document_rows, topics, assignment, source.columns)
    passages = partial(passage_rows, topics, inferred, assignment)
    with ExitStack() as beside:
        if outputs.workbook:
            beside.enter_context(
                writing_workbook(folder / WORKBOOK, overview, documents(), passages() if inferred.passages else None)
            )
        write_csv(folder / TOPICS, overview.topic_rows)
        write_csv(folder / DOCUMENTS, documents())
        if inferred.passages:
            write_csv(folder / PASSAGES, passages())
        if overview.changes:
            write_csv(folder / CHANGES, [HEADER, *overview.changes.rows()])
        np.save(folder / WEIGHTS, assignment.weights)
        (folder / METRICS).write_text(json.dumps(overview.metrics, indent=1))

        examples = (
            find_examples(topics, inferred, assignment, ROOMS[0].examples) if outputs.report or outputs.explorer else []
        )
        if outputs.report:
            (folder / PAGE).write_bytes(render_report(overview, examples))
        if outputs.explorer:
            write_explorer(folder / EXPLORER, overview, source, topics, inferred, assignment, examples)
