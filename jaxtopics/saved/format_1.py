"""The migration of a topic model of format 1, which answers as it always did."""

from dataclasses import replace
from pathlib import Path

from scipy.optimize import linear_sum_assignment

from jaxtopics.corpus.language import ENGLISH
from jaxtopics.corpus.words import FIRST_RULES, JOINER, split_text
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.saved.recovery import recover_names
from jaxtopics.settings import LATER_STAGES, PAPER_STAGES
from jaxtopics.topics.consensus import Consensus
from jaxtopics.topics.names import is_word_name
from jaxtopics.topics.topics import Description, Topics

STEM = 4  # letters at the start of a word, that its other forms mostly share


def complete_facts(facts: dict) -> None:
    """Add what format 2 records and format 1 left implied: the text rules, and the stages that its preset ran.

    Args:
        facts: The contents of model.json, which are changed in place.
    """
    vocabulary = facts["vocabulary"]
    stopped = set(vocabulary["phrases"]).difference(vocabulary["words"])  # it listed these with those that it joins
    vocabulary["phrases"] = [phrase for phrase in vocabulary["phrases"] if phrase not in stopped]
    vocabulary |= {"text_rules": FIRST_RULES, "stopped": sorted(stopped)}
    if facts["encoder"]:
        facts["encoder"] |= {"revision": None, "recipe": None}
    facts["settings"] |= PAPER_STAGES if facts["settings"]["preset"] == "paper" else LATER_STAGES


def _topics(arrays: dict, facts: dict, documents: int, featurizer: Featurizer) -> Topics:
    words = featurizer.vocabulary.top_words(arrays["word_scores"])
    descriptions = [
        Description(
            name=name,
            documents=round(arrays["shares"][topic] * documents),
            words=words[topic],
            word_scores=arrays["word_scores"][topic],
            seed_words=[words[topic]],
            npmi=float(arrays["npmi"][topic]),
            stability=float(arrays["stability"][topic]),
        )
        for topic, name in enumerate(facts["names"])
    ]
    return Topics.unedited(Consensus(facts["members"], arrays["columns"]), descriptions)


def _with_seed_words(topics: Topics, seeds: list[Topics]) -> list[Description]:
    """Format 1 does not say which of a seed's topics is which of the model's, so their words say it."""
    versions = []
    for seed in seeds:
        shared = [[len(set(ours.words) & set(theirs.words)) for theirs in seed.fitted] for ours in topics.fitted]
        versions.append([seed.fitted[match].words for match in linear_sum_assignment(shared, maximize=True)[1]])
    return [replace(topic, seed_words=list(words)) for topic, *words in zip(topics.fitted, *versions, strict=True)]


def _could_be_ours(topic: Description, featurizer: Featurizer) -> bool:
    if is_word_name(topic.name, topic.words) or topic.name.startswith("No content"):
        return True
    stems = {part[:STEM] for word in topic.words for part in word.split(JOINER)}
    had_phrases = featurizer.settings.topic_names == "phrases" and featurizer.vocabulary.languages == [ENGLISH]
    return had_phrases and any(word[:STEM] in stems for word in split_text(topic.name, FIRST_RULES))


def _with_user_names(topics: Topics, featurizer: Featurizer, folder: Path) -> Topics:
    """Format 1 does not record which names the user gave, but a rename left the fit's report alone.

    So they are those that differ from it; or, with no report, those that do not look like ours.
    """
    on_page = recover_names(folder.resolve().parent) if folder.resolve().name == "model" else {}
    descriptions, user_names = [], {}
    for number, topic in enumerate(topics.fitted):
        as_fitted = replace(topic, name=on_page.get(number, topic.name))
        if as_fitted.name != topic.name or not (number in on_page or _could_be_ours(topic, featurizer)):
            user_names[frozenset([number])] = topic.name
        descriptions.append(as_fitted if _could_be_ours(as_fitted, featurizer) else topic)
    return replace(Topics.unedited(topics.consensus, descriptions), user_names=user_names)


def read_topics(packed: list[tuple[dict, dict]], documents: int, featurizer: Featurizer, folder: Path) -> list[Topics]:
    """Make editable topics. They have no centres or word pairs until an edit has the texts at hand.

    Args:
        packed: The arrays and the facts of the model's topics, and then of each seed's.
        documents: How many the shares are of.
        featurizer: The model's.
        folder: The model's own.

    Returns:
        The model's topics, and then each seed's.
    """
    model, *seeds = (_topics(arrays, facts, documents, featurizer) for arrays, facts in packed)
    model = _with_user_names(Topics.unedited(model.consensus, _with_seed_words(model, seeds)), featurizer, folder)
    return [replace(topics, scores=facts["scores"]) for topics, (_, facts) in zip([model, *seeds], packed, strict=True)]
