"""report.html, the page to send, and a notebook's summary. Every text passes through Jinja's escaping."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from jaxtopics.comparing.comparison import Comparison
from jaxtopics.comparing.findings import list_findings, percent, summary
from jaxtopics.corpus.private import blank_addresses, masked, without_controls
from jaxtopics.report.charts import curve_points, level_chart, share_chart
from jaxtopics.report.overview import Overview
from jaxtopics.topics.examples import Example

MOST_BYTES = 1_000_000  # so that it can be mailed


class Room(NamedTuple):
    """How much the page shows."""

    examples: int  # of each topic
    excerpt: int  # characters of each
    cells: int  # in the table of one comparison
    charts: int  # for one comparison
    has_words: bool = True


# The first with which the page is small enough is taken.
ROOMS = Room(3, 320, 700, 4), Room(2, 240, 500, 3), Room(1, 160, 200, 2), Room(0, 0, 100, 1), Room(0, 0, 0, 0, False)


def _excerpt(text: str, length: int) -> str:
    """It is masked well past the cut, so that no address is cut into something that would not be."""
    line = " ".join(without_controls(masked(" ".join(text.split())[: 4 * length])).split())
    return line if len(line) <= length else line[:length].rsplit(" ", 1)[0] + " …"


@cache
def template(name: str) -> Any:
    """Load a template.

    Args:
        name: Its file, in `templates/`.

    Returns:
        It, with escaping on.
    """
    import jinja2

    loader = jinja2.PackageLoader("jaxtopics.report")
    environment = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
    )
    environment.filters |= {"percent": percent, "count": "{:,}".format, "masked": masked, "excerpt": _excerpt}
    environment.globals |= {
        function.__name__: function for function in (share_chart, level_chart, list_findings, summary)
    }
    environment.globals["verbatim"] = lambda file: loader.get_source(environment, file)[0]
    return environment.get_template(name)


def _with_masked_labels(comparison: Comparison) -> Comparison:
    """A column of groups may be one of addresses. Other labels stay, since "1000-4999" would pass for an identifier."""
    names = [name if blank_addresses(name) == name else masked(name) for name in comparison.levels.names]
    return comparison._replace(levels=comparison.levels._replace(names=names))


def render_summary(overview: Overview) -> str:
    """Make a notebook's display.

    Args:
        overview: The model's numbers.

    Returns:
        The report's opening and a table of the topics, with styles that touch nothing else.
    """
    return template("notebook.html").render(overview=overview)


def render_report(overview: Overview, examples: list[list[Example]]) -> bytes:
    """Make the page to send.

    Args:
        overview: The numbers.
        examples: Each topic's typical documents, of which it quotes as many as leave it under `MOST_BYTES`.

    Returns:
        The HTML.
    """
    overview = overview._replace(comparisons=list(map(_with_masked_labels, overview.comparisons)))
    curve = overview.metrics["num_topics_curve"]
    by_number = {topic["topic"]: (topic, own) for topic, own in zip(overview.topics, examples, strict=True)}
    for room in ROOMS:
        page = template("report.html").render(
            overview=overview, by_number=by_number, room=room, curve=curve and curve_points(curve), argsort=np.argsort
        )
        if len(content := page.encode(errors="replace")) < MOST_BYTES:
            break
    return content
