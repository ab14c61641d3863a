"""A topic model as the arrays and JSON of format 2."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from jaxtopics import ntm
from jaxtopics.corpus.vocabulary import Vocabulary
from jaxtopics.features.encoder import Encoder, relocate
from jaxtopics.features.featurizer import Featurizer, Scaling
from jaxtopics.io import storage
from jaxtopics.metrics import Cooccurrence
from jaxtopics.result import Result
from jaxtopics.saved import format_1, rules_format
from jaxtopics.settings import Settings
from jaxtopics.topics.consensus import NO_SEEDS, Consensus
from jaxtopics.topics.pairs import WordPairs
from jaxtopics.topics.reach import Reach
from jaxtopics.topics.topics import Caption, Description, Split, Topic, Topics
from jaxtopics.training.ensemble import Ensemble, network_config

KIND = "topic model"
DESCRIPTION_SCORES = "npmi", "stability", "cohesion", "separation", "together"
DESCRIPTION_FACTS = "name", "documents", "words", "seed_words"


def _pack(topics: Topics) -> tuple[dict[str, Any], dict[str, Any]]:
    """The base topics' descriptions come first, and then those of the topics that are not just one of them."""
    descriptions, shown = list(topics.bases), []
    for number, (bases, description) in topics.by_number.items():
        is_base = description is topics.bases[bases[0]]
        shown.append({"number": number, "bases": bases, "description": bases[0] if is_base else len(descriptions)})
        descriptions += [] if is_base else [description]
    array_names = "word_scores", *DESCRIPTION_SCORES
    arrays: dict[str, Any] = {name: np.array([getattr(topic, name) for topic in descriptions]) for name in array_names}
    if topics.consensus.members:
        arrays["columns"] = topics.consensus.columns
    if topics.pairs:  # and so centres too
        arrays["centres"] = np.array([topic.centre for topic in descriptions], np.float32)
        pairs = topics.pairs.cooccurrence.counts.tocoo()
        arrays["pairs"] = np.pad([*pairs.coords, pairs.data], ((0, 0), (0, 1)))  # Orbax takes no empty array
    if topics.consensus.topic_of is not None:
        arrays["topic_of"] = topics.consensus.topic_of
    if topics.reach:
        arrays["reach"] = topics.reach.centres
    arrays |= {f"direction_{place}": split.direction for place, split in enumerate(topics.splits)}
    facts = {
        "members": topics.consensus.members,
        "descriptions": [{name: getattr(topic, name) for name in DESCRIPTION_FACTS} for topic in descriptions],
        "num_bases": len(topics.bases),
        "shown": shown,
        "splits": [{"base": split.base, "threshold": split.threshold} for split in topics.splits],
        "user_names": [{"bases": sorted(bases), "name": name} for bases, name in topics.user_names.items()],
        "captions": [{"bases": sorted(bases), "caption": caption} for bases, caption in topics.captions.items()],
        "threshold": topics.reach and topics.reach.threshold,
        "num_far": topics.num_far,
        "group_of": topics.group_of,
        "our_group_names": topics.our_group_names,
        "group_names": [{"group": group, "name": name} for group, name in topics.group_names.items()],
        "next_number": topics.next_number,
        "scores": topics.scores,
        "pairs": topics.pairs and {"words": topics.pairs.words, "windows": topics.pairs.cooccurrence.windows},
    }
    rule_arrays, rule_facts = rules_format.pack(topics)
    if topics.start:  # an update's rules are those that it started with
        arrays["start"], facts["start"] = _pack(replace(topics.start, themes=None, additions=None, reach=None))
    return arrays | rule_arrays, facts | rule_facts


def _unpack_pairs(entries: np.ndarray, words: list[str], windows: int) -> WordPairs:
    first, second, counts = entries[:, :-1]
    return WordPairs(
        words, Cooccurrence(sparse.csr_array((counts, (first, second)), (len(words), len(words))), windows)
    )


def _unpack(arrays: dict[str, Any], facts: dict[str, Any]) -> Topics:
    descriptions = [
        Description(
            **topic | {name: float(arrays[name][place]) for name in DESCRIPTION_SCORES},
            word_scores=arrays["word_scores"][place],
            centre=arrays["centres"][place] if "centres" in arrays else None,
        )
        for place, topic in enumerate(facts["descriptions"])
    ]
    consensus = Consensus(facts["members"], arrays["columns"], arrays.get("topic_of")) if facts["members"] else NO_SEEDS
    topics = Topics(
        consensus=consensus,
        bases=descriptions[: facts["num_bases"]],
        by_number={
            row["number"]: Topic(tuple(row["bases"]), descriptions[row["description"]]) for row in facts["shown"]
        },
        next_number=facts["next_number"],
        scores=facts["scores"],
        pairs=facts["pairs"] and _unpack_pairs(arrays["pairs"], **facts["pairs"]),
        splits=[Split(**split, direction=arrays[f"direction_{place}"]) for place, split in enumerate(facts["splits"])],
        user_names={frozenset(named["bases"]): named["name"] for named in facts["user_names"]},
        captions={frozenset(row["bases"]): Caption(*row["caption"]) for row in facts["captions"]},
        reach=Reach(arrays["reach"], facts["threshold"]) if "reach" in arrays else None,
        num_far=facts["num_far"],
        group_of=facts["group_of"],
        our_group_names=facts["our_group_names"],
        group_names={named["group"]: named["name"] for named in facts["group_names"]},
        **rules_format.unpack(arrays, facts),
    )
    if "start" not in facts:
        return topics
    start = _unpack(arrays["start"], facts["start"])
    return replace(topics, start=replace(start, themes=topics.themes, additions=topics.additions, reach=topics.reach))


def save_model(folder: Path, result: Result) -> None:
    """Save a topic model, atomically.

    Args:
        folder: The model's own.
        result: The model.
    """
    featurizer = result.featurizer
    topic_arrays, topic_facts = zip(*map(_pack, [result.topics, *result.seed_topics]), strict=True)
    networks = {str(place): network._asdict() for place, network in enumerate(result.ensemble.networks)}
    arrays = {
        **({"networks": networks} if networks else {}),
        "topics": {str(place): packed for place, packed in enumerate(topic_arrays)},
        **({"scaling": featurizer.scaling._asdict()} if featurizer.scaling else {}),
    }
    facts = {
        "arguments": result.arguments,
        "settings": asdict(featurizer.settings),
        "encoder": featurizer.encoder and featurizer.encoder._asdict(),
        "seeds": result.ensemble.seeds,
        "topics": topic_facts,
        "record": result.record,
        "vocabulary": asdict(featurizer.vocabulary),
    }
    storage.save(folder, KIND, arrays, facts)


def load_model(path: Path, encoder: str | Path | None = None) -> Result:
    """Open a saved topic model of any released format.

    Args:
        path: The model's folder, or the one that `fit` wrote.
        encoder: Where the model's encoder is now, if it has moved.

    Returns:
        The model.
    """
    folder = storage.model_folder(path)
    arrays, facts, _ = storage.load(folder, KIND)
    is_format_1 = facts["format_version"] == 1
    if is_format_1:
        format_1.complete_facts(facts)
    known_encoder = facts["encoder"] and Encoder(**facts["encoder"])
    if encoder is not None:
        known_encoder = relocate(known_encoder, encoder)
        facts["settings"]["encoder"] = facts["arguments"]["encoder"] = known_encoder.name
    scaling = Scaling(**arrays["scaling"]) if "scaling" in arrays else None
    featurizer = Featurizer(Settings(**facts["settings"]), Vocabulary(**facts["vocabulary"]), known_encoder, scaling)

    packed = [(arrays["topics"][str(place)], topics) for place, topics in enumerate(facts["topics"])]
    if is_format_1:
        topics, *seed_topics = format_1.read_topics(packed, facts["record"]["usable_rows"], featurizer, folder)
    else:
        topics, *seed_topics = (_unpack(*both) for both in packed)
    networks = [ntm.Fitted(**arrays["networks"][str(place)]) for place in range(len(facts["seeds"]))]
    config = network_config(featurizer.settings, topics.consensus.columns.shape[1])
    ensemble = Ensemble(config, facts["seeds"], networks)
    arguments = {name: tuple(value) if isinstance(value, list) else value for name, value in facts["arguments"].items()}
    return Result(featurizer, ensemble, topics, seed_topics, facts["record"], arguments)
