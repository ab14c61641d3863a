"""Rename, merge, drop, split, reduce and reset. Each gives new `Topics`, in which the others are as they were."""

import logging
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from jaxtopics.corpus.words import normalize
from jaxtopics.errors import InputError
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.assignment import Inferred, assign
from jaxtopics.topics.centres import find_centres, gather
from jaxtopics.topics.merging import describe_merged
from jaxtopics.topics.pairs import WordPairs
from jaxtopics.topics.requests import Edits
from jaxtopics.topics.splitting import split_base
from jaxtopics.topics.topics import Topic, Topics, overall_scores

logger = logging.getLogger(__name__)


def regroup(
    topics: Topics, removed: Collection[int], added: Mapping[int, Collection[int]], featurizer: Featurizer
) -> Topics:
    """Take some topics away, and make others out of base topics.

    Args:
        topics: The model's.
        removed: The numbers of those that go.
        added: The base topics of those that come, by number.
        featurizer: The model's vocabulary.

    Returns:
        The topics, scored again.
    """
    by_number = {number: topic for number, topic in topics.by_number.items() if number not in removed}
    # Equal names would merge, if topics.csv came back as a table of names.
    taken = {
        normalize(name) for number, name in zip(topics.by_number, topics.names, strict=True) if number in by_number
    }
    for number, members in added.items():
        bases = topics.largest_first(members)
        parts = [topics.bases[base] for base in topics.rejoined(bases)]
        description = parts[0]
        if len(parts) > 1:
            captions = [topics.caption([base]) for base in topics.rejoined(bases)]
            parts = [replace(part, name=(caption or part).name) for part, caption in zip(parts, captions, strict=True)]
            description = describe_merged(parts, featurizer.vocabulary, topics.pairs)
        if normalize(description.name) in taken:
            description = replace(description, name=f"{description.name} ({number})")
        taken.add(normalize(description.name))
        by_number[number] = Topic(bases, description)
    by_number = dict(sorted(by_number.items()))
    scores = overall_scores([topic.description for topic in by_number.values()])
    return replace(topics, by_number=by_number, scores=scores, next_number=max(topics.next_number, max(by_number) + 1))


def _rename(topics: Topics, names: Mapping[int, str]) -> Topics:
    """A topic's new name takes the place of any that its parts had."""
    renamed = {frozenset(topics.by_number[number].bases): name for number, name in names.items()}
    others = {part: name for part, name in topics.user_names.items() if not any(map(part.issubset, renamed))}
    return replace(topics, user_names=others | renamed)


def _merge(topics: Topics, merges: Sequence[Sequence[int]], featurizer: Featurizer) -> Topics:
    """Each keeps its lowest number. Its parts keep any names of the user's, should it be split again."""
    added = {min(merge): topics.bases_of(merge) for merge in merges}
    merged = regroup(topics, {number for merge in merges for number in merge}, added, featurizer)
    for merge in merges:
        number, names = min(merge), list(filter(None, map(topics.user_name, merge)))
        logger.info("Merged %s into topic %d.", ", ".join(map(str, sorted(merge))), number)
        if len(set(names)) > 1:
            name = merged.user_name(number)
            logger.warning("Topic %d is made of several that you named, and is now called %r.", number, name)
        elif len(names) > 1:  # as in a table: the name is the whole's
            merged = _rename(merged, {number: names[0]})
    if topics.pairs is None:
        logger.warning("With no texts at hand, this model cannot work out a merged topic's NPMI, which is left blank.")
    return merged


def _split(topics: Topics, number: int, featurizer: Featurizer, inferred: Inferred) -> Topics:
    """A merged topic comes apart between its base topics. The larger part keeps the number."""
    bases = topics.by_number[number].bases
    if len(bases) > 1:
        groups = gather([topics.bases[base] for base in bases], 2)
        parts = sorted((frozenset(bases[place] for place in group) for group in groups), key=topics.size, reverse=True)
        cut = [named for named in topics.user_names if named.issubset(bases)]
        heirs = {named: max(filter(None, (named & part for part in parts)), key=topics.size) for named in cut}
    else:
        topics = split_base(topics, number, featurizer, inferred)
        parts = [frozenset([len(topics.bases) - 2]), frozenset([len(topics.bases) - 1])]
        heirs = {frozenset(bases): parts[0]}
    # A name that the split cuts through goes with its larger side.
    topics = replace(topics, user_names={heirs.get(named, named): name for named, name in topics.user_names.items()})
    logger.info("Split topic %d into %d and %d.", number, number, topics.next_number)
    return regroup(topics, [number], {number: parts[0], topics.next_number: parts[1]}, featurizer)


def _reduce(topics: Topics, num_topics: int, just_split: Collection[int], featurizer: Featurizer) -> Topics:
    """Topics that the user has named stay apart, and those just split stay as they are, for as long as they can."""
    spared = just_split if num_topics > len(just_split) else []
    numbers = [number for number in topics.by_number if number not in spared]
    named = [place for place, number in enumerate(numbers) if topics.user_name(number)]
    groups = gather([topics.by_number[number].description for number in numbers], num_topics - len(spared), named)
    return _merge(topics, [[numbers[place] for place in group] for group in groups if len(group) > 1], featurizer)


def _report_names(topics: Topics, names: Mapping[int, str]) -> None:
    """Say which of the new names stand, and which of them two topics now have."""
    uses = Counter(map(normalize, topics.names))
    for number, name in zip(topics.by_number, topics.names, strict=True):
        if names.get(number) == name:
            logger.info("Topic %d is now called %r.", number, name)
            if uses[normalize(name)] > 1:
                logger.warning("Another topic has that name too. They stay apart, but a --table of both merges them.")


def completed(topics: Topics, featurizer: Featurizer, inferred: Inferred) -> Topics:
    """Give a seed's own topics, and those of format 1, the centres and word pairs that they lack.

    Args:
        topics: The model's.
        featurizer: Its vocabulary and settings.
        inferred: Any texts.

    Returns:
        The same topics.
    """
    if not (inferred.documents.usable.any() and _is_incomplete(topics, inferred)):
        return topics
    centres = find_centres(inferred, inferred.labels, inferred.weights)
    bases = [replace(base, centre=centre) for base, centre in zip(topics.bases, centres, strict=True)]
    pairs = WordPairs.of([base.words for base in bases], inferred.documents.tokens, featurizer.settings.counting)
    members = {number: topic.bases for number, topic in topics.by_number.items()}
    return regroup(replace(topics, bases=bases, pairs=pairs), members, members, featurizer)


def _is_incomplete(topics: Topics, inferred: Inferred) -> bool:
    """An older folder's centres are first made with no embeddings, and a split's halves would not be like them."""
    centre, embeddings = topics.bases[0].centre, inferred.documents.embeddings
    return centre is None or (embeddings is not None and len(centre) != embeddings.shape[1])


def apply_edits(topics: Topics, edits: Edits, featurizer: Featurizer, inferred: Inferred | None) -> Topics:
    """Make some edits: renames, splits, merges and drops, and then a reduction.

    Args:
        topics: The model's.
        edits: What to change.
        featurizer: The model's vocabulary and settings.
        inferred: The texts, if they are at hand. A split needs them, with their embeddings.

    Returns:
        The edited topics. If any edit is refused, none is made.
    """
    edits = edits.checked(topics)
    if edits.reset:
        return topics.reset()
    if edits.splits and inferred is None:
        raise InputError("A split needs the texts: the whole folder that fit wrote, or in Python texts=.")
    if inferred:
        topics = completed(topics, featurizer, inferred)

    topics, first_new = _rename(topics, edits.names), topics.next_number
    for number in edits.splits:  # first, as these alone may yet be refused
        assert inferred
        topics = _split(topics, number, featurizer, inferred)
    if inferred and edits.splits and topics.row_tally:
        topics = replace(topics, row_tally=assign(topics, inferred).tally)
    if edits.merges:
        topics = _merge(topics, edits.merges, featurizer)
    if edits.drops:
        topics = regroup(topics, edits.drops, {}, featurizer)
        logger.info("Dropped topic(s) %s, whose documents are now unclear.", ", ".join(map(str, edits.drops)))
    if edits.num_topics and edits.num_topics < len(topics.by_number):
        topics = _reduce(topics, edits.num_topics, [*edits.splits, *range(first_new, topics.next_number)], featurizer)
    _report_names(topics, edits.names)
    for group, name in edits.group_names.items():
        logger.info("Group %d is now called %r.", group, name)
    return replace(topics, group_names={**topics.group_names, **edits.group_names})
