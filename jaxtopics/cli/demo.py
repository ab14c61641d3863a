"""`jaxtopics demo`."""

from dataclasses import dataclass

from jaxtopics.cli import fit
from jaxtopics.cli.command import Command
from jaxtopics.settings import PATH, Settings, option


@dataclass(frozen=True)
class Flags:
    """The flags of `demo`, besides the model's."""

    out: str = option("demo_topics", PATH, "The folder to write.")


def run(options: dict, settings: dict) -> None:
    """Find the topics of SciPy's documentation, which is already installed.

    Args:
        options: Those of `Flags` that are on the command line.
        settings: And those of `Settings`.
    """
    from jaxtopics.io.readers.demo import demo_corpus
    from jaxtopics.report.source import Source

    source = Source.of("SciPy's documentation", demo_corpus())._replace(group_by=("package",))
    fit.fit_source(source, fit.Flags(out=Flags(**options).out), Settings.resolve(**settings))


COMMAND = Command(run, [], [Flags, Settings])
