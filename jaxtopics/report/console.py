"""The topics as a command prints them."""

from jaxtopics.result import Result
from jaxtopics.terminal import inert
from jaxtopics.topics.assignment import Assignment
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
    records, metrics = result.topic_records(assignment), result.metrics()
    topics, groups = {topic["topic"]: topic for topic in records}, result.groups_to_show(records)
    width = min(NAME_WIDTH, max(len(topic["name"]) for topic in records))
    print(f"topic  share  stability  verdict   {'name':<{width}}  words")
    if groups:
        for group in groups:
            print(inert(f"\nGroup {group['group']}, {group['share']:.1%}: {group['name']}"))
            print("\n".join(_topic_line(topics[number], width) for number in group["topics"]))
        print()
    else:
        print("\n".join(_topic_line(topic, width) for topic in records))
    if unclear := round(1 - sum(topic["share"] for topic in records), 9):
        print(f"{'-':>5} {unclear:>6.1%} {'':>20}  (unclear: these fit no topic)")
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
