"""report.html: one page that needs no network. Every text passes through Jinja's escaping."""

from functools import cache
from typing import Any

import numpy as np

from jaxtopics.comparing.comparison import Comparison
from jaxtopics.comparing.findings import list_findings
from jaxtopics.report.charts import Map, curve_points
from jaxtopics.report.source import Source
from jaxtopics.topics.assignment import NONE, Assignment
from jaxtopics.topics.examples import Example

EXCERPT = 400  # characters of a quoted text: about four lines


@cache
def _template(name: str) -> Any:
    import jinja2

    loader = jinja2.PackageLoader("jaxtopics.report")
    return jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    ).get_template(name)


def topics_table(topics: list[dict]) -> str:
    """The topics for a notebook.

    Args:
        topics: The rows of topics.csv.

    Returns:
        An HTML table.
    """
    return _template("table.html").render(topics=topics)


def render_report(
    source: Source,
    topics: list[dict],
    groups: list[dict],
    examples: list[list[Example]],
    circles: Map,
    assignment: Assignment,
    comparisons: list[Comparison],
    metrics: dict,
) -> str:
    """Make the page.

    Args:
        source: The input, with its title and the column to break shares down by.
        topics: The rows of topics.csv.
        groups: Their groups, if those are worth showing.
        examples: Each topic's typical documents.
        circles: The map.
        assignment: Of the input's rows.
        comparisons: With the texts before an update, and by the input's columns.
        metrics: The contents of metrics.json.

    Returns:
        The HTML.
    """
    usable, shares = assignment.nearest != NONE, np.array([topic["share"] for topic in topics])
    main = assignment.main[usable]
    unclear = np.count_nonzero(main == NONE)
    return _template("report.html").render(
        title=source.title,
        topics=topics,
        examples=examples,
        excerpt=EXCERPT,
        metrics=metrics,
        rows={"usable": len(main), "unusable": len(usable) - len(main), "unclear": unclear},
        largest_share=shares.max() or 1,
        map=circles,
        curve=curve_points(metrics["num_topics_curve"]) if metrics["num_topics_curve"] else None,
        comparisons=[(comparison, list_findings(comparison)) for comparison in comparisons],
        groups=groups,
        by_number={topic["topic"]: topic for topic in topics},
    )
