"""report.html: one page that needs no network. Every text passes through Jinja's escaping."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from jaxtyping import Float

from jaxtopics.metrics import main_topics
from jaxtopics.report.charts import curve_points, group_shares, topic_map

if TYPE_CHECKING:
    import pandas as pd

EXCERPT = 400  # characters


@cache
def _template(name: str) -> Any:
    import jinja2

    loader = jinja2.PackageLoader("jaxtopics.report")
    return jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    ).get_template(name)


def topics_table(topics: "pd.DataFrame") -> str:
    """`topics_frame()` for a notebook."""
    return _template("table.html").render(topics=topics.to_dict("records"))


def render_report(
    title: str,
    topics: "pd.DataFrame",
    typical: "pd.DataFrame",
    weights: Float[np.ndarray, "rows topics"],
    metrics: dict,
    group_by: tuple[str, Sequence[str]] | None = None,
) -> str:
    """The page, from a model's `topics_frame()`, `typical_documents()`, weights and `metrics_`.

    `group_by` is a column's name and its value in each row.
    """
    labels = main_topics(weights)
    usable = labels >= 0
    return _template("report.html").render(
        title=title,
        topics=topics.to_dict("records"),
        typical={topic: own.to_dict("records") for topic, own in typical.groupby("topic")},
        excerpt=EXCERPT,
        metrics=metrics,
        map=topic_map(weights[usable], topics["share"].to_numpy()),
        curve=curve_points(metrics["num_topics_curve"]) if metrics["num_topics_curve"] else None,
        group_name=group_by and group_by[0],
        groups=group_by and group_shares(np.asarray(group_by[1], object)[usable], labels[usable], len(topics)),
    )
