"""`jaxtopics compare`."""

from dataclasses import dataclass
from pathlib import Path

from jaxtopics.cli.command import Command, check_out_file
from jaxtopics.errors import require
from jaxtopics.report.files import FILES, OPTIONAL
from jaxtopics.settings import NAME, PATH, Grouping, option


@dataclass(frozen=True)
class Flags:
    """The flags of `compare`."""

    by: tuple = option((), NAME, "The column of groups, numbers or dates.", repeats=True)
    adjust: tuple = option((), NAME, "Columns to hold fixed, separated by commas.", repeats=True)
    out: str | None = option(None, PATH, "A CSV file for every topic's share at every level.")


def run(folder: str, options: dict, grouping: dict) -> None:
    """Say how the topics differ between groups or periods.

    Args:
        folder: The one that `fit` or `update` wrote.
        options: Those of `Flags` that are on the command line.
        grouping: And those of `Grouping`.
    """
    from jaxtopics.comparing.comparison import HEADER, compare_named
    from jaxtopics.comparing.findings import list_findings, print_findings, summary
    from jaxtopics.io.csv_files import write_csv
    from jaxtopics.io.folders import publish_file
    from jaxtopics.report.written import read_coding
    from jaxtopics.terminal import inert

    flags, dates = Flags(**options), Grouping(**grouping)
    require(len(flags.by) == 1, "Name one column with --by. To hold others fixed, name them with --adjust.")
    ours = [Path(folder, name) for name in (*FILES, *OPTIONAL, "model")]
    out = None if flags.out is None else check_out_file(flags.out, *ours, formats=[".csv"])
    coding, columns = read_coding(Path(folder))
    comparison = compare_named(coding, columns, flags.by[0], flags.adjust, dates, Path(folder))
    if out:
        with publish_file(out) as draft:
            write_csv(draft, [HEADER, *comparison.rows()])
    findings = list_findings(comparison)
    print(inert(summary(comparison, findings)))
    print_findings(findings, str(out or "the table that --out writes"))


COMMAND = Command(run, ["DIR"], [Flags, Grouping])
