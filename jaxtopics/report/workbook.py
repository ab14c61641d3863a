"""What topics.xlsx holds."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from jaxtopics import cores
from jaxtopics.comparing.comparison import HEADER
from jaxtopics.comparing.findings import list_findings
from jaxtopics.io.readers.name_tables import TOPICS_SHEET
from jaxtopics.io.xlsx_files import COUNT, DECIMALS, PERCENT, TEXT, Sheet, Summary, write_xlsx
from jaxtopics.report.charts import share_chart
from jaxtopics.report.files import DOCUMENTS, PASSAGES, TOPICS
from jaxtopics.report.overview import Overview

CHARTED, FINDINGS = 20, 5  # bars in the chart; sentences for each comparison
WORTH_A_PROCESS = 3000  # rows, which take as long to write as a process takes to start
FORMATS = dict.fromkeys(["share", "low", "high", "difference"], PERCENT) | {"documents": COUNT}
FORMATS |= dict.fromkeys(["npmi", "stability", "weight", "q_value"], DECIMALS)

Rows = Iterable[Sequence[Any]]


def _comparison_rows(overview: Overview) -> Iterator[Sequence[Any]]:
    yield ["by", *HEADER]
    for comparison in overview.all_comparisons:
        yield from ([comparison.levels.column, *row] for row in comparison.rows())


def _summary(overview: Overview) -> Summary:
    subject, records = ("Group", overview.largest_groups) if overview.groups else ("Topic", overview.largest_topics)
    bars = share_chart(subject, records[:CHARTED], overview.counted).bars
    differences = [
        (
            f"What differs by {comparison.levels.column}",
            [f"“{name}” {sentence}" for _, name, sentence in list_findings(comparison)[:FINDINGS]]
            or ["No topic differs by more than chance."],
        )
        for comparison in overview.all_comparisons
    ]
    return Summary(
        title=f"Topics of {overview.title}",
        before=[("What was read", [overview.what_was_read(), overview.what_is_unclear()])],
        subject=subject if len(records) <= CHARTED else f"The {CHARTED} largest {subject.lower()}s",
        bars=[(bar.label, bar.documents, bar.share, max(0, bar.share - bar.low), bar.high - bar.share) for bar in bars],
        after=[*differences, ("What to distrust", overview.cautions())],
    )


def writing_workbook(path: Path, overview: Overview, documents: Rows, passages: Rows | None) -> AbstractContextManager:
    """Write the workbook while a block writes the other files, since it takes longer than all of those.

    Args:
        path: The file.
        overview: The numbers.
        documents: The rows of documents.csv, under their header.
        passages: Those of passages.csv, if there are any.

    Returns:
        A context. The file is whole when that ends.
    """
    tables = [
        Sheet(TOPICS_SHEET, overview.topic_rows, FORMATS | {"name": TEXT}, TOPICS),
        Sheet("Documents", list(documents), FORMATS, DOCUMENTS),
    ]
    if passages:
        tables.append(Sheet("Passages", list(passages), FORMATS, PASSAGES))
    if overview.all_comparisons:
        tables.append(Sheet("Comparisons", list(_comparison_rows(overview)), FORMATS, "jaxtopics compare --out"))
    is_large = sum(len(table.rows) for table in tables) >= WORTH_A_PROCESS
    return cores.meanwhile(write_xlsx, path, _summary(overview), tables, apart=is_large)
