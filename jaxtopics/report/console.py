"""The topics as a command prints them."""

from jaxtopics.comparing.findings import list_findings, print_findings
from jaxtopics.report.comparisons import since_update
from jaxtopics.report.files import CHANGES
from jaxtopics.result import Result
from jaxtopics.terminal import inert
from jaxtopics.topics.assignment import Assignment
from jaxtopics.topics.topics import NEW
from jaxtopics.topics.verdicts import DOUBTFUL

NAME_WIDTH = 32  # a longer name pushes only its own words along
REASONS = 5  # that are printed, for the largest doubtful topics


def _topic_line(topic: dict, width: int) -> str:
    stability = f"{topic['stability']:.2f}" if topic["stability"] >= 0 else "-"
    numbers = f"{topic['topic']:>5} {topic['share']:>6.1%} {stability:>10}  {topic['verdict'] or '-':<8}"
    return inert(f"{numbers}  {topic['name']:<{width}}  {topic['words']}")


def print_topics(result: Result, assignment: Assignment | None = None) -> None:
    """Print a line for each topic, under its group if groups gather any; then what is in doubt, and the scores.

    Args:
        result: The model.
        assignment: Of the texts that the shares are to be of. By default, those that were fitted.
    """
    tally = assignment.tally if assignment else result.topics.tally
    records, metrics = result.topic_records(tally), result.metrics()
    topics, groups = {topic["topic"]: topic for topic in records}, result.groups_to_show(tally)
    width = min(NAME_WIDTH, max(len(topic["name"]) for topic in records))
    print(f"topic  share  stability  verdict   {'name':<{width}}  words")
    if groups:
        for group in groups:
            print(inert(f"\nGroup {group['group']}, {group['share']:.1%}: {group['name']}"))
            print("\n".join(_topic_line(topics[number], width) for number in group["topics"]))
        print()
    else:
        print("\n".join(_topic_line(topic, width) for topic in records))
    if unclear := 1 - tally.count(result.topics.bases_of(topics)) / tally.total:
        print(f"{'-':>5} {unclear:>6.1%} {'':>20}  (unclear: these fit no topic)")
    if result.topics.row_tally:
        total = sum(topic["share"] for topic in records) + unclear
        print(
            f"\nA row counts for each topic that it raises, so shares can add up to more than 100%: here {total:.0%}."
        )
    if doubtful := [topic for topic in records if topic["verdict"] == DOUBTFUL]:
        print()
        for topic in sorted(doubtful, key=lambda topic: -topic["share"])[:REASONS]:
            print(f"Topic {topic['topic']} is doubtful. {topic['reason']}")
        if len(doubtful) > REASONS:
            print(f"topics.csv has the reasons for {len(doubtful) - REASONS} more.")
    print(f"\nNPMI {metrics['scores']['npmi']:.3f}, TU {metrics['scores']['tu']:.3f}", end="")
    if len(seeds := metrics["seeds"]) > 1 and not result.topics.is_regrouped:
        npmi, tu = (sum(seed[name] for seed in seeds) / len(seeds) for name in ("npmi", "tu"))
        print(f"; mean of {len(seeds)} seeds: NPMI {npmi:.3f}, TU {tu:.3f}", end="")
    print()


def print_update(result: Result) -> None:
    """Print what an update added, and what grew and shrank.

    Args:
        result: The updated model.
    """
    new = [topic for topic in result.topic_records() if topic["origin"] == NEW]
    print(f"\n{len(new)} new topic{'s' * (len(new) > 1)}:" if new else "\nNo new topic.")
    for topic in new:
        print(inert(f"{topic['topic']:>5}  {topic['name']}: {topic['share']:.1%}, {topic['documents']:,} rows."))
    if changes := since_update(result.topics, result.topics.tally):
        findings = list_findings(changes)
        print("\nWhat grew and shrank:" if findings else "No other topic grew or shrank by more than chance.")
        print_findings(findings, CHANGES)
