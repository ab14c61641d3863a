"""Names that are made of a topic's first words, or of other names."""

from collections.abc import Collection, Iterator, Sequence

from jaxtopics.corpus.words import JOINER

NAME_WORDS = 3  # one or two seldom say what a topic is about
NAMED_PARTS, BETWEEN_NAMES = 3, " / "  # more would not fit a table
NO_WORDS = "No common words"


def _word_name_options(words: list[str]) -> Iterator[str]:
    words = words or [NO_WORDS]
    for size in range(NAME_WORDS, max(len(words), NAME_WORDS) + 1):
        yield ", ".join(words[:size]).replace(JOINER, " ")


def word_names(topics: list[list[str]], taken: Collection[str] = ()) -> list[str]:
    """Name each topic by its first three words, and by more where that name is taken.

    Args:
        topics: Each one's words.
        taken: Other topics' names.

    Returns:
        Distinct names.
    """
    names: list[str] = []
    for place, words in enumerate(topics):
        free = (name for name in _word_name_options(words) if name not in names and name not in taken)
        names.append(next(free, f"{(words or [NO_WORDS])[0]} ({place})"))
    return names


def is_word_name(name: str, words: list[str]) -> bool:
    """Tell a name that is made of words from one that is a phrase.

    Args:
        name: Ours, for a topic.
        words: The topic's.

    Returns:
        Whether the name only lists the first of them.
    """
    return name in _word_name_options(words)


def joined_name(names: Sequence[str]) -> str:
    """Name a whole by its largest parts, which is true of it where any one part's name would not be.

    Args:
        names: The parts', the largest first.

    Returns:
        Such as "Pay / Parking / Training / 2 more".
    """
    rest = [f"{len(names) - NAMED_PARTS} more"] if len(names) > NAMED_PARTS else []
    return BETWEEN_NAMES.join([*names[:NAMED_PARTS], *rest])
