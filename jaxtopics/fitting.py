"""The stages of a fit. Only a fit imports this, since it loads scikit-learn and the labeler."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from jaxtopics import ntm
from jaxtopics.ahead import compiling_ahead
from jaxtopics.codebook.joining import left_to_find, with_codebook
from jaxtopics.codebook.matching import match_themes
from jaxtopics.features.learning import learn_featurizer
from jaxtopics.features.mixtures import suggest_passages
from jaxtopics.features.units import Units
from jaxtopics.io.readers.codebooks import Theme
from jaxtopics.naming.choosing import name_topics, naming_labeler
from jaxtopics.progress import timed
from jaxtopics.result import Result
from jaxtopics.settings import Settings
from jaxtopics.topics.assignment import Inferred
from jaxtopics.topics.describing import describe
from jaxtopics.topics.landmarks import find_landmarks
from jaxtopics.training.ensemble import Ensemble, network_config
from jaxtopics.training.planning import make_plan
from jaxtopics.training.record import run_record
from jaxtopics.training.train import train


def fit_units(
    units: Units,
    codebook: Sequence[Theme],
    settings: Settings,
    resume_dir: Path | None,
    auxiliary: ntm.Auxiliary | None,
) -> tuple[Result, Inferred]:
    """Fit a topic model.

    Args:
        units: The documents.
        codebook: The user's own themes, if any. The networks learn from the texts that raise none.
        settings: Every option, resolved.
        resume_dir: A folder for snapshots of training.
        auxiliary: The user's own loss.

    Returns:
        The model, and the documents as it reads them, in the order of `units`.
    """
    seconds: dict[str, float] = {}
    learned = learn_featurizer(units.texts, units.vectors, settings, seconds)
    featurizer, left, wanted = learned.featurizer, learned.documents, settings.given_topics
    if codebook:
        with timed(seconds, "codebook"):
            themes = match_themes(list(codebook), learned.documents, featurizer)
            claims = themes.claims(featurizer, learned.documents)
            left, wanted = left_to_find(learned.documents, claims, settings)
    plan = None if wanted == 0 else make_plan(left, learned.cooccurrence, settings, wanted and max(2, wanted), seconds)
    learned = learned._replace(cooccurrence=None)  # it is as large as N, which has taken its place
    with timed(seconds, "names"):
        labeler = naming_labeler(featurizer)

    ensemble, described = Ensemble(network_config(settings, 0), [], []), None
    if plan:
        with timed(seconds, "training"), compiling_ahead(left, plan, settings, labeler):
            ensemble = train(left, plan, settings, resume_dir, auxiliary)
        with timed(seconds, "topics"):
            described = describe(ensemble, learned._replace(documents=left), plan.npmi, len(codebook))
    if codebook:
        with timed(seconds, "codebook"):
            described = with_codebook(described, ensemble, themes, claims, learned)
    assert described
    topics, seed_topics, inferred = described
    with timed(seconds, "topics"):
        topics = replace(topics, landmarks=find_landmarks(featurizer, inferred))
        suggest_passages(learned.documents, featurizer)
    with timed(seconds, "names"):
        topics = name_topics(topics, inferred, learned, labeler)
    record = run_record(learned, plan, ensemble, auxiliary, seconds)
    # Examples are as a rule texts of the corpus, and a saved model holds none.
    recorded = [theme._replace(examples=())._asdict() for theme in codebook] or None
    return Result(
        featurizer, ensemble, topics, seed_topics, record, settings.as_arguments() | {"codebook": recorded}
    ), inferred
