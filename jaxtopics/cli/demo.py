"""`jaxtopics demo`."""

from dataclasses import dataclass

from jaxtopics.cli import fit
from jaxtopics.cli.command import Command
from jaxtopics.settings import PATH, Settings, option


@dataclass(frozen=True)
class Flags:
    out: str = option("demo_topics", PATH, "The folder to write.")


def run(own: dict, given: dict) -> None:
    """Find the topics of SciPy's documentation, which is already installed."""
    from jaxtopics.io.readers.demo import demo_corpus

    flags = fit.Flags(out=Flags(**own).out, group_by="package")
    fit.fit_table("SciPy's documentation", demo_corpus(), flags, Settings.resolve(**given))


COMMAND = Command(run, [], [Flags, Settings])
