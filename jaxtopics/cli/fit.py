"""`jaxtopics fit`."""

import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from jaxtopics.cli.command import Command, check_out
from jaxtopics.cli.runtime import Launch, start_jax
from jaxtopics.errors import require
from jaxtopics.settings import NAME, PATH, Reading, Settings, option
from jaxtopics.terminal import inert

if TYPE_CHECKING:
    from jaxtopics.io.readers import Table
    from jaxtopics.model import TopicModel

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Flags(Launch):
    out: str | None = option(None, PATH, "The folder to write. Without it, the topics are only printed.")
    embeddings: str | None = option(None, PATH, "A .npy file with a row for each input row.")
    group_by: str | None = option(None, NAME, "A column to break the topics' shares down by, in the report.")


def print_topics(model: "TopicModel") -> None:
    topics, metrics = model.topics_frame(), model.metrics_
    width = min(32, topics["name"].str.len().max())
    print(f"topic  share  stability  {'name':<{width}}  words")
    for row in topics.itertuples():
        stability = f"{row.stability:.2f}" if row.stability >= 0 else "-"
        print(inert(f"{row.topic:>5} {row.share:>6.1%} {stability:>10}  {row.name:<{width}}  {row.words}"))
    print(f"\nNPMI {metrics['scores']['npmi']:.3f}, TU {metrics['scores']['tu']:.3f}", end="")
    if len(seeds := metrics["seeds"]) > 1:
        npmi, tu = (sum(seed[name] for seed in seeds) / len(seeds) for name in ("npmi", "tu"))
        print(f"; mean of {len(seeds)} seeds: NPMI {npmi:.3f}, TU {tu:.3f}", end="")
    print()
    if curve := metrics["num_topics_curve"]:
        best = max(point["score"] for point in curve) or 1
        bars = "".join("▁▂▃▄▅▆▇█"[round(7 * point["score"] / best)] for point in curve)
        logger.info("Chose %d topics. Score from 2 to %d: %s", len(topics), curve[-1]["num_topics"], bars)


def fit_table(title: str, table: "Table", flags: Flags, settings: Settings) -> None:
    """Fit, print the topics, and write the folder."""
    from jaxtopics import report
    from jaxtopics.io import storage
    from jaxtopics.io.folders import check_folder, marked_unfinished, publish_folder
    from jaxtopics.model import TopicModel

    out = Path(flags.out) if flags.out else None
    if out:
        check_folder(out, report.FILES)
        require(not (out / storage.INDEX).exists(), f"{out} is itself a saved model's folder. Write somewhere else.")
        storage.check_target(out / "model", "topic model")
        storage.check_target(out / "resume", "snapshot")
    rows = list(table.rows)
    writes = start_jax(flags.distributed)
    model, texts = TopicModel(**asdict(settings)), map(table.text, rows)
    weights = model.fit_transform(
        texts, embeddings=flags.embeddings, resume_dir=out and out / "resume", keep_snapshot=True
    )
    if not writes:
        return
    if out:
        topics = model.topics_frame()
        groups = (flags.group_by, [row.get(flags.group_by, "") for row in rows]) if flags.group_by else None
        page = report.render_report(title, topics, model.typical_documents(4), weights, model.metrics_, groups)
        with marked_unfinished(out, out / "model" / storage.INDEX), publish_folder(out) as staging:
            report.write_files(staging, topics, rows, weights, model.metrics_, page)
            check_folder(out, report.FILES)  # before the model goes in, in case one was edited meanwhile
            model.save(out / "model")
        storage.discard(out / "resume")
    print_topics(model)
    logger.info(f"Open {out / 'report.html'}" if out else "Nothing was saved: --out=DIR writes the model and a report.")


def run(path: str, own: dict, reading: dict, given: dict) -> None:
    """Find the topics of a file of texts."""
    from jaxtopics.io.readers import Lines, find_column, read_table
    from jaxtopics.report import FILES

    if len(words := given.get("stop_words", ())) == 1 and words[0].lower().endswith(".txt"):
        given["stop_words"] = [line.strip() for line in Lines(Path(words[0]).expanduser())]
    settings = Settings.resolve(**given)
    if "out" in own:
        check_out(own["out"], path, own.get("embeddings"), names=FILES)
    table = read_table(path, Reading(**reading))
    if "group_by" in own:
        own["group_by"] = find_column(table.columns, own["group_by"], Path(path))
    fit_table(Path(path).resolve().name, table, Flags(**own), settings)


COMMAND = Command(run, ["INPUT"], [Flags, Reading, Settings])
