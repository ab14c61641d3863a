"""What a user asks of an edit, checked as a whole before anything changes."""

import logging
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from numbers import Integral
from typing import Any

from jaxtopics.corpus.private import has_control
from jaxtopics.corpus.words import normalize
from jaxtopics.errors import require
from jaxtopics.topics.groups import list_groups
from jaxtopics.topics.topics import Topics

logger = logging.getLogger(__name__)

# On a double click, Excel reads our UTF-8 in the system's code page, and so saves "Café" back as "CafÃ©".
CODE_PAGES = "cp1250 cp1251 cp1252 cp1253 cp1254 cp1257 iso8859_1 iso8859_2 iso8859_15 mac_roman".split()


def _is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _check_numbers(numbers: Sequence[Any], existing: Collection[int], kind: str = "topic") -> None:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(existing), lambda x: x[1] - x[0])]
    known = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    for number in numbers:
        require(existing, f"This model has no {kind}s: it was fitted without them, or by 0.2.0. Fit it again.")
        require(_is_whole(number), f"A {kind} is given by its number, not by {number!r}. The {kind}s are {known}.")
        require(number in existing, f"There is no {kind} {number}. The {kind}s are {known}.")


def _joined(merges: Sequence[Sequence[int]]) -> list[list[int]]:
    """Merges that share a topic are one merge."""
    groups: list[set[int]] = []
    for merge in merges:
        overlapping = [group for group in groups if not group.isdisjoint(merge)]
        groups = [group for group in groups if group not in overlapping] + [set(map(int, merge)).union(*overlapping)]
    return sorted(map(sorted, groups))


def _is_new_name(cells: Mapping[int, str], topics: Topics) -> bool:
    """A table that was saved before a rename still has our name, which must not replace the user's."""
    current = dict(zip(topics.by_number, topics.names, strict=True))
    changed = [number for number, cell in cells.items() if cell.split() != current[number].split()]
    return bool(changed) and not any(
        cells[number] in (topics.our_name(number), topics.by_number[number].description.name) for number in changed
    )


@dataclass(frozen=True)
class Edits:
    """Changes to a model's topics. Every number is a topic's before any of them."""

    names: Mapping[int, str] = field(default_factory=dict)
    merges: Sequence[Sequence[int]] = ()
    drops: Sequence[int] = ()
    splits: Sequence[int] = ()
    num_topics: int | None = None  # to reduce to, after the rest
    reset: bool = False
    group_names: Mapping[int, str] = field(default_factory=dict)

    def with_table(self, table: Mapping[int, str], topics: Topics) -> "Edits":
        """Add what a table of names says: equal names merge, and a blank one drops.

        Args:
            table: Names by topic. Case and spacing do not tell two apart.
            topics: The model's. One that the table leaves out stays, and a name that it leaves alone stays ours.

        Returns:
            These edits and the table's.
        """
        _check_numbers(list(table), topics.by_number)
        written = {name.encode(errors="replace"): name for name in topics.names}  # as in topics.csv
        misread = {raw.decode(page, "replace").strip(): name for raw, name in written.items() for page in CODE_PAGES}
        table = {number: misread.get(cell, cell) for number, cell in table.items()}
        by_name = defaultdict(list)
        for number in sorted(table):
            by_name[" ".join(normalize(table[number]).split())].append(number)
        drops = by_name.pop("", [])
        names: dict[int, str] = {}
        for numbers in by_name.values():
            if _is_new_name({number: table[number] for number in numbers}, topics):
                names |= dict.fromkeys(numbers, " ".join(table[numbers[0]].split()))
        merges = [numbers for numbers in by_name.values() if len(numbers) > 1]
        if table and not (names or merges or drops):
            logger.warning("The table's column `name` has no change in it.")
        return replace(self, names={**names, **self.names}, merges=[*self.merges, *merges], drops=[*self.drops, *drops])

    def checked(self, topics: Topics) -> "Edits":
        """Refuse edits that cannot all be made.

        Args:
            topics: The model's.

        Returns:
            The same edits, with nothing said twice.
        """
        names = [*self.names.values(), *self.group_names.values()]
        is_alone = not (names or self.merges or self.drops or self.splits or self.num_topics is not None)
        require(is_alone or not self.reset, "A reset changes the topics' numbers, so make it by itself.")
        _check_numbers([*self.names, *chain(*self.merges), *self.drops, *self.splits], topics.by_number)
        _check_numbers(list(self.group_names), [group.number for group in list_groups(topics)], "group")
        require(all(isinstance(name, str) and name.strip() for name in names), "A name must be some text.")
        require(not any(map(has_control, names)), "A name must be one line, with no control characters.")
        require(all(len(set(merge)) > 1 for merge in self.merges), "A merge needs two or more topics, as in 3,7.")
        merges = _joined(self.merges)
        drops, splits = sorted(set(map(int, self.drops))), sorted(set(map(int, self.splits)))
        fates: dict[int, str] = {}
        for fate, numbers in ("merged", list(chain(*merges))), ("split", splits), ("dropped", drops):
            for number in numbers:
                earlier = fates.setdefault(number, fate)
                require(earlier == fate, f"Topic {number} cannot be both {earlier} and {fate}. Choose one.")
        left = len(topics.by_number) - sum(len(merge) - 1 for merge in merges) - len(drops) + len(splits)
        require(left > 0, "That would drop every topic. Keep at least one.")
        wanted = left if self.num_topics is None else self.num_topics
        require(
            _is_whole(wanted) and 1 <= wanted <= left,
            f"{left} topics can be reduced to between 1 and {left}, not {wanted!r}. For more, split or fit again.",
        )
        group_names = {int(group): name for group, name in self.group_names.items()}
        return replace(self, merges=merges, drops=drops, splits=splits, group_names=group_names)
