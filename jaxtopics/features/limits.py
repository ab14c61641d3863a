"""Refuse a fit that cannot work, before any long work."""

import math
from itertools import compress, pairwise

from jaxtopics import devices
from jaxtopics.errors import require
from jaxtopics.features.documents import Documents
from jaxtopics.settings import Settings

USUAL_WIDTH = 384  # the default encoders', to estimate memory before there are any embeddings
FLOAT_BYTES = 4
PARAMETER_COPIES = 6  # themselves, their gradient, Adam's two moments, and room for a step and a snapshot


def check_texts(texts: list[str]) -> None:
    """Refuse a corpus with under two distinct texts.

    Args:
        texts: One for each row.
    """
    require(any(map(str.strip, texts)), "There is no text: every document is blank. Check the text column.")
    require(len(set(filter(str.strip, texts))) > 1, "There is 1 distinct document, and topics need at least 2.")


def check_answers(answers: list[str]) -> None:
    """Refuse a corpus that is all but all non-answers.

    Args:
        answers: The texts that have content.
    """
    require(
        len(set(answers)) > 1,
        "Under 2 distinct texts say anything: the others are numbers, or non-answers such as N/A. "
        "Check the text column.",
    )


def check_size(documents: Documents, settings: Settings, width: int | None) -> None:
    """Refuse more topics than documents, and a model that memory cannot hold.

    Args:
        documents: Counted, and not yet embedded.
        settings: The fit's.
        width: Of the embeddings, if that is known yet.
    """
    distinct = len(set(compress(documents.texts, documents.usable)))
    topics = settings.given_topics or 2
    require(
        distinct >= topics,
        f"{topics} topics need as many distinct usable documents; there are {distinct}. Lower --num_topics.",
    )
    rows, words = documents.counts.shape
    width = 0 if settings.model == "prodlda" else width or USUAL_WIDTH
    layers = [words * (settings.model != "zeroshot") + width, *settings.hidden_sizes, 2 * topics]
    parameters = words * (topics + (settings.model == "combined") * width) + sum(map(math.prod, pairwise(layers)))
    for_seeds = PARAMETER_COPIES * parameters * settings.num_seeds
    for_rows = rows * (3 * topics + width)
    for_batch = 4 * min(rows, settings.batch_size) * words
    needed = FLOAT_BYTES * (for_seeds + for_rows + for_batch)
    require(
        needed < devices.host_memory(),
        f"This needs about {needed / 1e9:.0f} GB, more than the machine has, or lets this process use. "
        "Lower --vocabulary_size, --num_topics, --num_seeds or --hidden_sizes.",
    )
