"""Share a corpus between a codebook's themes and the networks, and put the two sets of topics together."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from jaxtopics.errors import require
from jaxtopics.features.documents import Documents
from jaxtopics.features.learning import Learned
from jaxtopics.io.readers.codebooks import Theme
from jaxtopics.settings import Settings
from jaxtopics.topics.consensus import NO_SEEDS, NONE
from jaxtopics.topics.describing import Described
from jaxtopics.topics.groups import find_groups
from jaxtopics.topics.measuring import describe_more, remeasured
from jaxtopics.topics.reach import find_reach
from jaxtopics.topics.themes import Claims, Themes
from jaxtopics.topics.topics import Description, Topics
from jaxtopics.topics.weighing import weigh
from jaxtopics.training.ensemble import Ensemble

logger = logging.getLogger(__name__)

FEWEST_LEFT = 16  # distinct texts, in which the networks look for more topics: enough for two


def check_codebook(themes: Sequence[Theme], settings: Settings) -> None:
    """Refuse settings that a codebook, or the lack of one, does not allow.

    Args:
        themes: The codebook; none if there is none.
        settings: The fit's.
    """
    require(themes or not settings.only_codebook, "--only_codebook needs a --codebook.")
    if (asked := settings.given_topics) is not None:
        require(
            asked >= len(themes) and (asked == len(themes) or not settings.only_codebook),
            f"--num_topics counts the codebook's {len(themes)} themes too, so it cannot be {asked}. Leave it out.",
        )


def left_to_find(documents: Documents, claims: Claims, settings: Settings) -> tuple[Documents, int | None]:
    """See what the themes leave for the networks.

    Args:
        documents: The corpus.
        claims: The themes', on it.
        settings: The fit's.

    Returns:
        The same documents, of which only those with no theme are usable; and how many topics to find in them, which is
        None to choose, and may be 0.
    """
    left = replace(documents, usable=documents.usable & ~claims.is_taken, trained=documents.trained & ~claims.is_taken)
    distinct, themes = len(set(compress(left.texts, left.trained))), claims.margins.shape[1]
    if settings.given_topics is None:
        return left, 0 if settings.only_codebook or distinct < FEWEST_LEFT else None
    wanted = settings.given_topics - themes
    require(
        not wanted or distinct >= max(2, wanted),
        f"The themes leave {distinct} distinct text(s), too few for {wanted} more topic(s). Leave --num_topics out.",
    )
    return left, wanted


def with_codebook(
    found: Described | None, ensemble: Ensemble, themes: Themes, claims: Claims, learned: Learned
) -> Described:
    """Put the themes first, and judge every text among all the topics.

    Args:
        found: The networks' topics for the texts that the themes left, if there are any.
        ensemble: Those networks.
        themes: The codebook's rules.
        claims: Theirs, on the corpus.
        learned: The whole corpus.

    Returns:
        The themes in their order, and then the found topics by falling share.
    """
    featurizer, documents, first = learned.featurizer, learned.documents, len(themes.names)
    others, consensus = (found.topics.fitted, found.topics.consensus) if found else ([], NO_SEEDS)
    topics = Topics(consensus, [], {}, 0, {}, themes=themes)
    inferred = weigh(topics, ensemble, featurizer, documents, claims)
    placed = replace(documents, trained=documents.trained & ~inferred.is_far)
    if featurizer.settings.flag_unclear and placed.trained.any():
        topics = replace(topics, reach=find_reach(featurizer, placed, inferred.weights)[0])
        inferred = weigh(topics, ensemble, featurizer, documents, claims)
    if others:
        labels = inferred.labels
        order = np.argsort(-np.bincount(labels[labels != NONE], minlength=first + len(others))[first:], kind="stable")
        topics, others = replace(topics, consensus=consensus.in_order(order)), [others[place] for place in order]
        inferred = weigh(topics, ensemble, featurizer, documents, claims)

    own, pairs = describe_more(range(first), others, inferred, learned, len(ensemble.networks))
    named = [replace(theme, name=name) for theme, name in zip(own, themes.names, strict=True)]
    descriptions = remeasured([*named, *others], inferred, featurizer, with_centres=True)
    group_of = find_groups(descriptions) if featurizer.settings.groups else []
    topics = replace(topics, pairs=pairs, num_far=int(inferred.is_far.sum()), group_of=group_of)
    _report_unraised(descriptions[:first], bool(featurizer.encoder))
    return Described(topics.with_fitted(descriptions), found.seed_topics if found else [], inferred)


def _report_unraised(themes: list[Description], has_encoder: bool) -> None:
    if not has_encoder:
        logger.info("With no encoder, the themes are matched by their words.")
    if names := [repr(theme.name) for theme in themes if not theme.documents]:
        listed = ", ".join(names[:8]) + f" and {len(names) - 8} more" * (len(names) > 8)
        logger.info("No text raises %s. If you expected some, give the codebook keywords or examples.", listed)
