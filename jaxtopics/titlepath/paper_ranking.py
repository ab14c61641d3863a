"""The published rule: Figure 2's overlap, then section 2.4's de-duplication and five criteria."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from jaxtopics.titlepath.path import Candidate, TitlePath
from jaxtopics.titlepath.phrases import Phrase
from jaxtopics.titlepath.words import split_words

MAX_DISTANCE = 0.05  # the paper's, from its section 3.3
MAX_RANK = 15  # likewise: its distances flatten out around ranks 10 to 20
MIN_OVERLAP = 0.75  # of a phrase's letters, as in Figure 2


def deduplicate(phrases: Sequence[str]) -> list[str]:
    """Drop repeats, and phrases that have half or more of their words in a longer one.

    Args:
        phrases: They are split at white space, and compared ignoring case.

    Returns:
        The rest, in their order, each in its first spelling.
    """
    distinct: dict[tuple[str, ...], str] = {}
    for phrase in phrases:
        distinct.setdefault(tuple(phrase.lower().split()), phrase)
    sizes = {words: (len(words), len("".join(words)), words) for words in distinct}
    return [
        phrase
        for words, phrase in distinct.items()
        if not any(
            sizes[other] > sizes[words] and 2 * sum(w in other for w in words) >= len(words) for other in distinct
        )
    ]


def value(phrase: str, spans: Sequence[Candidate]) -> float:
    """Score a phrase by the five criteria. The paper gives their limits but no weights.

    Args:
        phrase: As the text spells it, since capitals count.
        spans: The candidates that share a word with it. There must be one or more.

    Returns:
        The mean of the five, each from 0 to 1.
    """
    words = phrase.split()
    return fmean(
        [
            1 - min(fmean(span.distance for span in spans), 0.4) / 0.4,
            1 - min(fmean(span.rank for span in spans), 4) / 4,
            min(len(spans), 4) / 4,
            min(len(words), 3) / 3,
            min(sum(word[0].isupper() for word in words), 3) / 3,
        ]
    )


def rank_as_paper(path: TitlePath, spans: Sequence[range], tags: Sequence[str]) -> list[Phrase]:
    """Rank the phrases that overlap the candidates near the path.

    Args:
        path: The document's.
        spans: Its noun phrases, as ranges of words.
        tags: Each word's part of speech. An overlap must hold a noun.

    Returns:
        All that pass and survive de-duplication, best first, scored by `value`.
    """
    holders: dict[str, list[Candidate]] = defaultdict(list)
    for window in range(len(path.windows)):
        for candidate in (candidate for step in path.steps(window, MAX_RANK) for candidate in step):
            if candidate.distance <= MAX_DISTANCE:
                for form in dict.fromkeys(split_words(candidate.text.lower()).forms):
                    holders[form].append(candidate)

    words = path.words
    found: dict[str, Phrase] = {}
    for span in spans:
        shared = [i for i in span if words.forms[i].lower() in holders]
        overlap = sum(len(words.forms[i]) for i in shared) / sum(len(words.forms[i]) for i in span)
        if overlap > MIN_OVERLAP and any(tags[i].startswith("NN") for i in shared):
            near = list(dict.fromkeys(candidate for i in shared for candidate in holders[words.forms[i].lower()]))
            phrase = Phrase.at(words, span, value(words.spelled(span.start, span.stop), near))
            found.setdefault(phrase.text, phrase)
    return sorted((found[text] for text in deduplicate(list(found))), key=lambda phrase: -phrase.score)
