"""Have any function name and describe the topics. What it is shown is masked, and what it says is only text."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from jaxtopics.corpus.private import masked, without_controls
from jaxtopics.corpus.words import JOINER, normalize
from jaxtopics.errors import require
from jaxtopics.progress import progress_bar
from jaxtopics.topics.assignment import Inferred, assign
from jaxtopics.topics.examples import find_examples
from jaxtopics.topics.topics import Caption, Topics

logger = logging.getLogger(__name__)

EXAMPLES, EXAMPLE_LENGTH = 5, 400  # texts of each topic that a namer sees, and characters of each
NAME_LENGTH, SENTENCE_LENGTH = 60, 300

# From a topic's words and examples, to a name, or a name and a sentence.
Namer = Callable[[list[str], list[str]], str | tuple[str, str] | None]


class NamerError(Exception):
    """A namer has no answer for one topic. The message says why."""


class NamerUnavailableError(NamerError):
    """Nor will it have one for any other."""


def _one_line(text: str, length: int) -> str:
    """A longer text is cut after a word, if it has spaces."""
    line = " ".join(without_controls(text).split())
    return line if len(line) <= length else line[:length].rsplit(" ", 1)[0][: length - 1].rstrip(",;:") + "…"


def _ask(namer: Namer, words: list[str], examples: Sequence[str]) -> Caption:
    shown_words = [masked(word.replace(JOINER, " ")) for word in words]
    answer = namer(shown_words, [_one_line(masked(example), EXAMPLE_LENGTH) for example in examples])
    parts = answer if isinstance(answer, tuple | list) else (answer or "", "")
    require(
        len(parts) == 2 and all(isinstance(part, str) for part in parts),
        f"A namer returns a name, or a name and a sentence, not {answer!r}.",
    )
    caption = Caption(_one_line(parts[0], NAME_LENGTH), _one_line(parts[1], SENTENCE_LENGTH))
    if not any(map(str.isalnum, caption.name)):
        raise NamerError("the reply was empty")
    return caption


def ask_namer(topics: Topics, namer: Namer, inferred: Inferred | None) -> Topics:
    """Name and describe each topic. One that the user has named keeps that name, and gains the sentence.

    Args:
        topics: The model's.
        namer: It is called once for each topic, in order.
        inferred: The texts to take examples from, if any are at hand.

    Returns:
        The same topics. Where the namer fails, or repeats another topic's name, the old name stays, with a warning.
    """
    examples = find_examples(topics, inferred, assign(topics, inferred), EXAMPLES) if inferred else None
    numbers = list(topics.by_number)
    failures: dict[str, list[int]] = defaultdict(list)
    with progress_bar("Naming", len(numbers)) as advance:
        for place, (number, topic) in enumerate(topics.by_number.items()):
            quoted = [example.text for example in examples[place]] if examples else []
            try:
                caption = _ask(namer, topic.description.words, quoted)
            except NamerUnavailableError as error:
                failures[str(error)] += numbers[place:]
                break
            except Exception as error:  # the user's own function may raise anything, and earlier answers must stay
                failures[str(error) if isinstance(error, NamerError) else repr(error)].append(number)
            else:
                others = [name for other, name in zip(numbers, topics.names, strict=True) if other != number]
                if normalize(caption.name) in map(normalize, others):
                    failures["the new one was another topic's"].append(number)
                    caption = caption._replace(name=topics.our_name(number))
                topics = replace(topics, captions=topics.captions | {frozenset(topic.bases): caption})
            advance(1)
    for cause, failed in failures.items():
        logger.warning("Topic(s) %s kept the old name: %s.", ", ".join(map(str, failed)), cause)
    logger.info(
        "The namer answered for %d of %d topics.", len(numbers) - sum(map(len, failures.values())), len(numbers)
    )
    return topics
