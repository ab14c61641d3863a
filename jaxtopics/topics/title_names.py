"""Name a fit's topics with phrases from the title paths of their most typical documents."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, islice

from jaxtopics.corpus.language import stemmer, stop_words
from jaxtopics.corpus.private import is_safe_to_quote
from jaxtopics.corpus.repeats import independent_rows
from jaxtopics.corpus.tokens import JOINER, as_term, split_text
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.features.learning import Learned
from jaxtopics.titlepath import Labeler
from jaxtopics.titlepath.phrases import Phrase
from jaxtopics.topics.assignment import Inferred, assign
from jaxtopics.topics.examples import find_examples
from jaxtopics.topics.phrase_names import Candidate, NameChooser
from jaxtopics.topics.topics import Topics

DOCUMENTS = 600  # that are labelled in all, which takes about two seconds on two cores
FEWEST, MOST = 5, 20  # of them for each topic: enough to vote, and no more than are still typical
PHRASES = 6  # from each document
MAX_WORDS = 4  # a longer name does not fit a table or a chart
LEADING = 3  # of a topic's words, that may be taken out of a phrase


def naming_labeler(featurizer: Featurizer) -> Labeler | None:
    """Load the labeler that names topics.

    Args:
        featurizer: Has the settings and the corpus's languages.

    Returns:
        The labeler; or None if topics are named by their words, as they are unless the text is English.
    """
    return Labeler.load() if featurizer.names_are_phrases else None


def _candidates(
    phrases: Iterable[Phrase], words: list[str], banned: set[str], stem: Callable[[str], str]
) -> dict[str, Candidate]:
    """One topic's candidates, by term."""
    candidates: dict[str, Candidate] = defaultdict(Candidate)
    leading = set(map(stem, words[:LEADING]))
    for phrase in phrases:
        # "energy" may name a topic better than "energy bill" does.
        parts = [part for part in phrase.text.split() if stem(part.lower()) in leading]
        for spelling in dict.fromkeys([" ".join(phrase.text.split()), *parts]):
            tokens = split_text(spelling)
            term = JOINER.join(tokens)
            is_apt = len(tokens) <= MAX_WORDS and not stop_words("en").issuperset(tokens)
            if is_apt and is_safe_to_quote(spelling) and banned.isdisjoint([*tokens, term]):
                candidates[term].votes += phrase.score
                candidates[term].spellings[spelling] += 1
    return candidates


def name_topics(topics: Topics, inferred: Inferred, learned: Learned, labeler: Labeler | None) -> Topics:
    """Give a fit's topics better names than their words, where there are any.

    Args:
        topics: Not yet edited.
        inferred: The fitted texts.
        learned: Has those less their boilerplate, and the user's stop words.
        labeler: From `naming_labeler`.

    Returns:
        The same topics, each named by a phrase if one is found.
    """
    if labeler is None:
        return topics
    texts, assignment = inferred.documents.texts, assign(topics, inferred)
    words = {number: topic.words for number, topic in enumerate(topics.fitted) if topic.words}
    each = min(MOST, max(FEWEST, DOCUMENTS // len(topics.fitted)))
    examples = find_examples(topics, inferred.documents, assignment, each)
    openings = [labeler.opening(example.text) for number in words for example in examples[number]]
    labelled = iter(labeler.label(openings, PHRASES))
    stem, banned = stemmer(["en"]), set(map(as_term, learned.featurizer.settings.stop_words))
    candidates = {
        number: _candidates(chain(*islice(labelled, len(examples[number]))), words[number], banned, stem)
        for number in words
    }
    names = NameChooser(learned.content, assignment.main, independent_rows(texts), stem).choose(candidates, words)
    named = [replace(topic, name=names.get(number) or topic.name) for number, topic in enumerate(topics.fitted)]
    return topics.reset(named)
