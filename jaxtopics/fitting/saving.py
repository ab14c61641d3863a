"""A result as the arrays and JSON of a saved topic model."""

from dataclasses import asdict
from pathlib import Path

from jaxtopics import ntm
from jaxtopics.corpus.vocabulary import Vocabulary
from jaxtopics.fitting.embeddings import Encoder, Scaling, relocate
from jaxtopics.fitting.result import Result, Topics
from jaxtopics.io import storage
from jaxtopics.settings import Settings

KIND = "topic model"
TOPIC_ARRAYS = ("columns", "word_scores", "shares", "npmi", "stability")
TOPIC_FACTS = ("members", "names", "scores")


def save_result(folder: Path, result: Result, arguments: dict) -> None:
    """`arguments` are the estimator's own, as opposed to the settings that they resolved to."""
    topics = [result.topics, *result.seed_topics]
    arrays = {
        "networks": {str(i): network._asdict() for i, network in enumerate(result.networks)},
        "topics": {str(i): {name: getattr(own, name) for name in TOPIC_ARRAYS} for i, own in enumerate(topics)},
        **({"scaling": result.scaling._asdict()} if result.scaling else {}),
    }
    facts = {
        "arguments": arguments,
        "settings": asdict(result.settings),
        "encoder": result.encoder and result.encoder._asdict(),
        "seeds": result.seeds,
        "topics": [{name: getattr(own, name) for name in TOPIC_FACTS} for own in topics],
        "record": result.record,
        "vocabulary": asdict(result.vocabulary),
    }
    storage.save(storage.model_folder(folder), KIND, arrays, facts)


def _from_format_1(facts: dict) -> None:
    """Format 2 records the text rules, and the encoder's revision and recipe."""
    facts["vocabulary"]["text_rules"] = 1
    if facts["encoder"]:
        facts["encoder"] |= {"revision": None, "recipe": None}


def load_result(folder: Path, encoder: str | Path | None = None) -> tuple[Result, dict]:
    """Open a saved topic model of any released format.

    Args:
        folder: The model's, or the one that `fit` wrote.
        encoder: Where the model's encoder is now, if it has moved.

    Returns:
        The result, and the estimator's arguments.
    """
    arrays, facts, _ = storage.load(storage.model_folder(folder), KIND)
    if facts["format_version"] == 1:
        _from_format_1(facts)
    known_encoder = facts["encoder"] and Encoder(**facts["encoder"])
    if encoder is not None:
        known_encoder = relocate(known_encoder, encoder)
        facts["settings"]["encoder"] = facts["arguments"]["encoder"] = known_encoder.name
    topics = [Topics(**own, **arrays["topics"][str(i)]) for i, own in enumerate(facts["topics"])]
    result = Result(
        settings=Settings(**facts["settings"]),
        vocabulary=Vocabulary(**facts["vocabulary"]),
        encoder=known_encoder,
        scaling=Scaling(**arrays["scaling"]) if "scaling" in arrays else None,
        seeds=facts["seeds"],
        networks=[ntm.Fitted(**arrays["networks"][str(i)]) for i in range(len(facts["seeds"]))],
        seed_topics=topics[1:],
        topics=topics[0],
        record=facts["record"],
    )
    return result, {
        name: tuple(value) if isinstance(value, list) else value for name, value in facts["arguments"].items()
    }
