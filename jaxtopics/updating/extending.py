"""Add topics to a model's own, which keep their numbers, names and edits."""

from dataclasses import replace
from typing import Any

import numpy as np
from jaxtyping import Float

from jaxtopics.corpus.repeats import independent_rows
from jaxtopics.features.documents import unit_rows
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.features.learning import Learned
from jaxtopics.topics.additions import Additions
from jaxtopics.topics.assignment import Inferred, assign
from jaxtopics.topics.centres import find_centres
from jaxtopics.topics.consensus import NONE
from jaxtopics.topics.edits import regroup
from jaxtopics.topics.landmarks import ROWS
from jaxtopics.topics.measuring import describe_more, remeasured
from jaxtopics.topics.reach import FEWEST, blocks, find_reach
from jaxtopics.topics.themes import Claims, centred_features
from jaxtopics.topics.topics import Description, Topic, Topics
from jaxtopics.updating.novelty import FEWEST_TEXTS, WITHOUT_LANDMARKS, find_new_centres

SAMPLE = 20_000  # distinct texts that new subjects are looked for in
AWOKEN = 0.4  # the cosine of a new cluster to the name of a theme that was too small for a centre, to be part of it


def _widened(centres: Any, features: int) -> Float[np.ndarray, "*centres features"]:
    """ProdLDA's features are its words or its topics, which grow."""
    return np.pad(centres, [(0, 0)] * (centres.ndim - 1) + [(0, features - centres.shape[-1])])


def _fitted_centres(
    topics: Topics, inferred: Inferred, featurizer: Featurizer
) -> Float[np.ndarray, "centres features"]:
    """A model that saved none has them worked out from those of the new texts that have their topic's words."""
    if topics.reach:
        return topics.reach.centres
    documents, index = inferred.documents, featurizer.vocabulary.index
    has_words = [documents.counts[:, [index[word] for word in topic.words]].sum(axis=1) > 0 for topic in topics.fitted]
    is_typical = (
        documents.trained & np.array(has_words)[inferred.weights.argmax(axis=1), np.arange(len(documents.texts))]
    )
    typical = replace(documents, trained=is_typical) if is_typical.any() else documents
    return find_reach(featurizer, typical, inferred.weights)[0].centres


def find_additions(
    topics: Topics, inferred: Inferred, featurizer: Featurizer, claims: Claims | None
) -> Additions | None:
    """Look for subjects that a model has not seen.

    Args:
        topics: The model's.
        inferred: The new texts, with its topics as they are.
        featurizer: The model's, with their words.
        claims: Those of its codebook's themes, if it has any. What is plainly theirs is not new.

    Returns:
        The earlier updates' topics, and then these; or None if there are no new ones.
    """
    documents, earlier = inferred.documents, topics.additions
    candidates = np.flatnonzero(
        documents.trained & independent_rows(documents.texts) & (~claims.is_sure if claims else True)
    )
    if len(candidates) < FEWEST:
        return None
    rows = np.sort(np.random.default_rng(0).permutation(candidates)[:SAMPLE])
    directions = featurizer.directions(documents, rows)
    rivals = earlier.rivals if earlier else _fitted_centres(topics, inferred, featurizer)
    rivals, added = (
        _widened(each, directions.shape[1]) for each in (rivals, earlier.centres if earlier else rivals[:0])
    )
    marks = np.vstack([rivals, added, *([] if topics.landmarks is None else [topics.landmarks])], dtype=np.float32)
    known = np.concatenate([(directions[block] @ marks.T).max(axis=1) for block in blocks(np.ones(len(rows), bool))])
    if topics.landmarks is None:
        known += WITHOUT_LANDMARKS * np.minimum(known, 1 - known)
    inputs = documents.counts[rows] if documents.embeddings is None else documents.embeddings[rows]
    seen = max(topics.documents, ROWS * len(marks))
    centres = find_new_centres(directions, inputs, known, seen, featurizer.settings.seed)

    cosines = directions @ np.vstack([centres, rivals, added]).T
    is_near = cosines.max(axis=1) >= (topics.reach.threshold if topics.reach else -1)
    sizes = np.bincount(cosines.argmax(axis=1)[is_near], minlength=len(centres))[: len(centres)]
    kept = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= FEWEST_TEXTS)]
    return Additions(np.vstack([added, centres[kept]]), rivals, len(kept)) if len(kept) else None


def _with_room(topics: Topics, added: list[Description]) -> Topics:
    """The new base topics stand before the splits' halves, whose places move up."""
    first = len(topics.fitted)

    def moved(base: int) -> int:
        return base + len(added) * (base >= first)

    return replace(
        topics,
        bases=[*topics.fitted, *added, *topics.bases[first:]],
        by_number={
            number: Topic(tuple(map(moved, bases)), shown) for number, (bases, shown) in topics.by_number.items()
        },
        splits=[split._replace(base=moved(split.base)) for split in topics.splits],
        user_names={frozenset(map(moved, bases)): name for bases, name in topics.user_names.items()},
        captions={frozenset(map(moved, bases)): caption for bases, caption in topics.captions.items()},
        earlier=topics.tally.widened(first, len(added)),
    )


def _pinned(topics: Topics) -> Topics:
    """A merged topic's name and group are its largest part's, and that may be another once the texts are."""
    user_names, group_of, parents = dict(topics.user_names), list(topics.group_of), topics.parents
    for number, (bases, _) in topics.by_number.items():
        if len(bases) > 1 and (name := topics.user_name(number)):
            user_names = {part: own for part, own in user_names.items() if not part.issubset(bases)}
            user_names[frozenset(bases)] = name
        for base in topics.rejoined(bases) if group_of else ():
            if base == parents[base]:
                group_of[base] = topics.group(number) or 0
    return replace(topics, user_names=user_names, group_of=group_of)


def _groups(topics: Topics, added: list[Description]) -> list[int]:
    """A new topic joins the group of the topic that is nearest; or is its own, if every other is."""
    groups = max(topics.group_of) + 1
    if groups == len(topics.fitted):
        return list(range(groups, groups + len(added)))
    old, new = (unit_rows(np.array([topic.centre for topic in each])) for each in (topics.fitted, added))
    return [topics.group_of[nearest] for nearest in (new @ old.T).argmax(axis=1)]


def _recounted(topics: Topics, inferred: Inferred, featurizer: Featurizer) -> Topics:
    """Sizes and verdicts become those of the new texts."""
    leaves, first = assign(topics, inferred).bases, len(topics.fitted)
    sizes = np.bincount(leaves[leaves != NONE], minlength=len(topics.bases))
    for place, split in reversed(list(enumerate(topics.splits))):
        sizes[split.base] = sizes[first + 2 * place : first + 2 * place + 2].sum()
    halves = [
        replace(half, documents=int(size)) for half, size in zip(topics.bases[first:], sizes[first:], strict=True)
    ]
    bases = [*remeasured(topics.fitted, inferred, featurizer), *halves]
    by_number = {}
    for number, (own, shown) in topics.by_number.items():
        now = bases[own[0]] if len(own) == 1 else replace(shown, documents=int(sizes[list(own)].sum()))
        by_number[number] = Topic(own, now if now.name == shown.name else replace(now, name=shown.name))
    return replace(topics, bases=bases, by_number=by_number, num_far=int(inferred.is_far.sum()))


def wordless(topics: Topics, inferred: Inferred) -> list[int]:
    """Find the topics that had no texts to take words from, such as a theme that nobody raised, and now have.

    Args:
        topics: The model's.
        inferred: The new texts.

    Returns:
        Those base topics.
    """
    return [base for base, topic in enumerate(topics.fitted) if not topic.words and (inferred.labels == base).any()]


def extended(topics: Topics, inferred: Inferred, learned: Learned, seeds: int) -> Topics:
    """Describe an update's topics as base topics, and count every topic's new texts.

    Args:
        topics: The model's, with the update's `additions`, for which it has no descriptions yet.
        inferred: The new texts, as weighed with those.
        learned: Has those less their boilerplate, and the featurizer with their words.
        seeds: How many networks the model has.

    Returns:
        The same topics. The new ones are not yet shown, and are named by their words.
    """
    old, total = len(topics.fitted), inferred.weights.shape[1]
    unworded = wordless(topics, inferred)
    topics, added = _pinned(topics), []
    if unworded or total > old:
        described, pairs = describe_more([*unworded, *range(old, total)], topics.bases, inferred, learned, seeds)
        centres = find_centres(inferred, inferred.labels, inferred.weights)
        added = [
            replace(new, centre=centre) for new, centre in zip(described[len(unworded) :], centres[old:], strict=True)
        ]
        topics = topics.with_each(lambda topic: replace(topic, centre=_widened(topic.centre, centres.shape[1])))
        worded = {base: replace(new, centre=centres[base]) for base, new in zip(unworded, described, strict=False)}
        bases = [
            replace(worded[base], name=own.name, documents=own.documents) if base in worded else own
            for base, own in enumerate(topics.bases)
        ]
        groups = _groups(topics, added) if topics.group_of and added else []
        topics = replace(topics, bases=bases, pairs=pairs, group_of=topics.group_of + groups)
        unnamed = len(set(topics.group_of)) and max(topics.group_of) + 1 - len(topics.our_group_names)
        topics = replace(topics, our_group_names=topics.our_group_names + [""] * unnamed)
    return _recounted(_with_room(topics, added), inferred, learned.featurizer)


def _awoken_theme(topics: Topics, base: int, inferred: Inferred, featurizer: Featurizer) -> int | None:
    """The number of the theme that a new base topic belongs to, if there is one."""
    rows = np.flatnonzero(inferred.labels == base)
    if not (topics.themes and len(rows)):
        return None
    centre = unit_rows(centred_features(inferred.documents, rows, topics.themes.middle).mean(axis=0)[None])
    cosines = (centre @ unit_rows(topics.themes.by_name.directions).T)[0]
    holders = (number for number, topic in topics.by_number.items() if cosines.argmax() in topic.bases)
    return next(holders, None) if cosines.max() >= AWOKEN else None


def with_new_shown(topics: Topics, inferred: Inferred, featurizer: Featurizer) -> Topics:
    """Number an update's topics by falling share.

    Args:
        topics: From `extended`, with the new ones named.
        inferred: The new texts.
        featurizer: The model's.

    Returns:
        The model's topics. A new cluster that is about a theme that few had raised is part of that theme.
    """
    latest = topics.additions.latest if topics.additions else 0
    for base in topics.largest_first(range(len(topics.fitted) - latest, len(topics.fitted))):
        theme = _awoken_theme(topics, base, inferred, featurizer)
        added = {topics.next_number: [base]} if theme is None else {theme: [*topics.by_number[theme].bases, base]}
        topics = regroup(topics, added, added, featurizer)
    return topics
