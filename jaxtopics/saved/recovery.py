"""Recover the texts of a folder that has no `kept/`, such as one that 0.2.0 wrote, from its tables and its page."""

import html
import logging
import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from jaxtopics.errors import InputError, require
from jaxtopics.io.readers.columns import SAMPLE, choose_column
from jaxtopics.report.files import DOCUMENTS, PAGE, WEIGHTS
from jaxtopics.report.source import Source
from jaxtopics.report.written import input_columns, read_columns
from jaxtopics.result import Result
from jaxtopics.settings import Grouping, Outputs
from jaxtopics.topics.assignment import UNCLEAR, Inferred

logger = logging.getLogger(__name__)

OPENING = 100  # characters of a quoted text that are compared; the page cuts a long one short
_TITLE, _GROUP_BY = re.compile("<h1>Topics of (.*?)</h1>"), re.compile("<h2>Shares by (.*?)</h2>")
_NAME = re.compile(r'<h3><span class="number">(\d+)</span><span class="searched" dir="auto">([^<]*)</span>')
_QUOTE = re.compile(r'<blockquote dir="auto"><span[^>]*>([^<]*)</span> <cite>row (\d+)</cite>')


def _page(folder: Path) -> str:
    return (folder / PAGE).read_text(encoding="utf-8", errors="replace") if (folder / PAGE).is_file() else ""


def recover_names(folder: Path) -> dict[int, str]:
    """Read the topics' names from report.html, which people edit less than topics.csv.

    Args:
        folder: The one that `fit` wrote.

    Returns:
        The names by number; none if there is no page.
    """
    return {int(number): html.unescape(name) for number, name in _NAME.findall(_page(folder))}


def _read_columns(file: Path, rows: int) -> dict[str, list[str]]:
    """In the order of `row`, should the file have been sorted since."""
    columns = read_columns(file, "row")
    place_of = {row: place for place, row in enumerate(columns["row"])}
    require(
        place_of.keys() == set(map(str, range(rows))), f"{file} no longer has one row for each of the {rows:,} texts."
    )
    return {name: [cells[place_of[str(row)]] for row in range(rows)] for name, cells in columns.items()}


def _text_column(columns: dict[str, list[str]], page: str, file: Path) -> str:
    """The one that the page quotes; with no page, the one that `fit` would choose."""
    quotes = [(int(row), html.unescape(text)[:OPENING].split()[:-1]) for text, row in _QUOTE.findall(page)]

    def times_quoted(name: str) -> int:
        return sum(bool(words) and columns[name][row].split()[: len(words)] == words for row, words in quotes)

    if any(map(times_quoted, columns)):
        return max(columns, key=times_quoted)
    first_rows = zip(*(cells[:SAMPLE] for cells in columns.values()), strict=True)
    return choose_column(list(columns), [dict(zip(columns, cells, strict=True)) for cells in first_rows], None, file)


def recover_source(folder: Path, result: Result) -> Source:
    """Read the input back from documents.csv, and its title and `--group_by` from report.html.

    Args:
        folder: The one that `fit` wrote.
        result: Its model.

    Returns:
        The table. It is an error if documents.csv is gone, or has lost rows.
    """
    columns = input_columns(_read_columns(folder / DOCUMENTS, result.record["rows"]))
    page = _page(folder)
    title = html.unescape(found[1]) if (found := _TITLE.search(page)) else folder.resolve().name
    group_by = [name for name in map(html.unescape, _GROUP_BY.findall(page)) if name in columns]
    source = Source(title, columns, _text_column(columns, page, folder / DOCUMENTS))
    if result.record["versions"]["jaxtopics"] not in ("0.1.0", "0.2.0"):  # what a later folder lacks was left out
        source = source._replace(outputs=Outputs(*((folder / name).exists() for name in source.output_files)))
    try:
        return source.grouped_by(group_by, Grouping(), folder / DOCUMENTS)
    except InputError as error:
        logger.warning("The report can no longer compare by %s. %s", ", ".join(group_by), error)
        return source


def recover_inferred(folder: Path, result: Result, source: Source) -> Inferred | None:
    """Take the weights and statuses from weights.npy and documents.csv, which saves embedding the texts again.

    Args:
        folder: The one that `fit` wrote.
        result: Its model.
        source: Its texts.

    Returns:
        The documents, with no embeddings; or None unless those weights give the fit's own topic sizes.
    """
    sizes = [topic.documents for topic in result.topics.fitted]
    with suppress(OSError, ValueError, EOFError, KeyError):
        weights = np.load(folder / WEIGHTS)
        if weights.shape == (len(source.texts), len(sizes)) and not (
            result.topics.is_regrouped or result.topics.row_tally
        ):
            is_far = np.zeros(len(weights), bool)
            if result.topics.num_far:
                is_far = np.array(_read_columns(folder / DOCUMENTS, len(weights))["topic_status"]) == UNCLEAR
            inferred = Inferred(result.featurizer.count(source.texts), weights, is_far)
            labels = inferred.labels
            if np.bincount(labels[labels >= 0], minlength=len(sizes)).tolist() == sizes:
                return inferred
    return None
