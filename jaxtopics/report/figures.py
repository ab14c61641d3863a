"""The report's charts as Matplotlib figures, to save or restyle."""

import textwrap

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from jaxtopics.comparing.findings import list_findings
from jaxtopics.report.charts import Chart, level_chart, share_chart
from jaxtopics.report.overview import Overview

MOST_TOPICS, MOST_FINDINGS = 30, 10  # bars in one figure; figures for one column
LABEL_WIDTH, LABEL_LINES = 40, 2
WIDTH, BAR_HEIGHT, MARGINS = 8.0, 0.35, 1.3  # in inches
BLUE, ORANGE = "#6f95dd", "#e39a4c"


def draw(title: str, chart: Chart) -> Figure:
    """Draw one chart. No window opens, and pyplot keeps nothing.

    Args:
        title: Above it.
        chart: Its bars. Their labels stay text, dollar signs and all.

    Returns:
        The figure.
    """
    labels, _, shares, lows, highs, stand_out = map(np.array, zip(*chart.bars, strict=True))
    figure = Figure((WIDTH, MARGINS + BAR_HEIGHT * len(labels)), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(labels))
    axes.barh(
        places, shares, xerr=np.clip([shares - lows, highs - shares], 0, 1), color=np.where(stand_out, ORANGE, BLUE)
    )
    axes.set_yticks(
        places, [textwrap.fill(label, LABEL_WIDTH, max_lines=LABEL_LINES) for label in labels], parse_math=False
    )
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.set_xticks(chart.ticks)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(chart.measure)
    axes.set_ylabel(chart.subject, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(textwrap.fill(title, 2 * LABEL_WIDTH), parse_math=False)
    return figure


def draw_all(overview: Overview) -> dict[str, Figure]:
    """Draw a set of results.

    Args:
        overview: Its numbers.

    Returns:
        `topics`; `groups`, if there are any; and for the topics that differ most, such as `3 by year`.
    """
    topics = share_chart("Topic", overview.largest_topics[:MOST_TOPICS], overview.counted)
    figures = {"topics": draw(f"The largest topics of {overview.title}", topics)}
    if overview.groups:
        figures["groups"] = draw("Groups of topics", share_chart("Group", overview.largest_groups, overview.counted))
    for comparison in overview.all_comparisons:
        for topic, name, sentence in list_findings(comparison)[:MOST_FINDINGS]:
            figures[f"{topic} by {comparison.levels.column}"] = draw(
                f"“{name}” {sentence}", level_chart(comparison, topic)
            )
    return figures
