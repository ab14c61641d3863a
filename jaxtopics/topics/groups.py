"""Groups of topics: the dozen themes that a reader meets first."""

from collections.abc import Sequence
from typing import NamedTuple

from jaxtopics.topics.centres import gather
from jaxtopics.topics.names import joined_name
from jaxtopics.topics.topics import Description, Topics

GROUPS = 12
FEW = 15  # topics, of which each is its own group: a few merges would not make the list much shorter
MUCH_THE_SAME = 0.8  # of a group's documents


class Group(NamedTuple):
    """One of the groups that the user sees."""

    number: int
    name: str
    topics: list[int]  # their numbers, the largest first


def find_groups(descriptions: Sequence[Description]) -> list[int]:
    """Gather a fit's topics.

    Args:
        descriptions: Each one's, by falling share.

    Returns:
        Each one's group. Those are numbered from 0 by falling share.
    """
    groups = gather(descriptions, len(descriptions) if len(descriptions) <= FEW else GROUPS)
    groups.sort(key=lambda group: -sum(descriptions[topic].documents for topic in group))
    group_of = {topic: number for number, group in enumerate(groups) for topic in group}
    return [group_of[topic] for topic in range(len(descriptions))]


def _our_name(topics: Topics, group: int, numbers: list[int], names: dict[int, str]) -> str:
    """The fit's name for a group, for as long as edits leave it much the same documents."""
    bases = topics.bases_of(numbers)
    parents = topics.parents
    kept = topics.size(base for base in bases if topics.group_of[parents[base]] == group)
    fitted = topics.size(base for base, own in enumerate(topics.group_of) if own == group)
    is_as_fitted = (
        topics.our_group_names and len(numbers) > 1 and kept >= MUCH_THE_SAME * max(fitted, topics.size(bases))
    )
    return (is_as_fitted and topics.our_group_names[group]) or joined_name([names[number] for number in numbers])


def list_groups(topics: Topics) -> list[Group]:
    """Name the groups as they stand. One whose topics have all been dropped or merged away is left out.

    Args:
        topics: The model's.

    Returns:
        The groups, in order of number. One with no name of its own is named after its largest topics.
    """
    names = dict(zip(topics.by_number, topics.names, strict=True))
    members: dict[int, list[int]] = {}
    for number in sorted(topics.by_number, key=lambda number: -topics.by_number[number].description.documents):
        if (group := topics.group(number)) is not None:
            members.setdefault(group, []).append(number)
    return [
        Group(group, topics.group_names.get(group) or _our_name(topics, group, numbers, names), numbers)
        for group, numbers in sorted(members.items())
    ]


def topic_groups(topics: Topics) -> list[Group | None]:
    """Look up each topic's group.

    Args:
        topics: The model's.

    Returns:
        One for each topic, in order; None if the model has no groups.
    """
    by_topic = {number: group for group in list_groups(topics) for number in group.topics}
    return [by_topic.get(number) for number in topics.by_number]
