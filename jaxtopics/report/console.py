"""The topics as a command prints them."""

from jaxtopics.result import Result
from jaxtopics.terminal import inert
from jaxtopics.topics.assignment import Assignment

NAME_WIDTH = 32  # a longer name pushes only its own words along


def print_topics(result: Result, assignment: Assignment | None = None) -> None:
    """Print a line for each topic, and the scores.

    Args:
        result: The model.
        assignment: Of the texts that the shares are to be of. By default, those that were fitted.
    """
    topics, metrics = result.topic_records(assignment), result.metrics()
    width = min(NAME_WIDTH, max(len(topic["name"]) for topic in topics))
    print(f"topic  share  stability  {'name':<{width}}  words")
    for topic in topics:
        stability = f"{topic['stability']:.2f}" if topic["stability"] >= 0 else "-"
        numbers = f"{topic['topic']:>5} {topic['share']:>6.1%} {stability:>10}"
        print(inert(f"{numbers}  {topic['name']:<{width}}  {topic['words']}"))
    if unclear := round(1 - sum(topic["share"] for topic in topics), 9):
        print(f"{'-':>5} {unclear:>6.1%} {'':>10}  (unclear: in a dropped topic)")
    print(f"\nNPMI {metrics['scores']['npmi']:.3f}, TU {metrics['scores']['tu']:.3f}", end="")
    if len(seeds := metrics["seeds"]) > 1 and not result.topics.is_regrouped:
        npmi, tu = (sum(seed[name] for seed in seeds) / len(seeds) for name in ("npmi", "tu"))
        print(f"; mean of {len(seeds)} seeds: NPMI {npmi:.3f}, TU {tu:.3f}", end="")
    print()
