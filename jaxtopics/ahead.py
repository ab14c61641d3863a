"""Compile the later stages' programs while the seeds train. XLA compiles on one core, and leaves the others idle."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import jax
import numpy as np

from jaxtopics.features.documents import Documents
from jaxtopics.settings import Settings
from jaxtopics.titlepath import Labeler
from jaxtopics.topics.words import refine_words
from jaxtopics.training.inference import compile_inference
from jaxtopics.training.planning import Plan


@contextmanager
def compiling_ahead(documents: Documents, plan: Plan, settings: Settings, labeler: Labeler | None) -> Iterator[None]:
    """While the block runs, another thread calls each program once on dummy values, so that JAX has it ready.

    Args:
        documents: Those that will be given topics.
        plan: Holds the model, and N for choosing words.
        settings: The fit's.
        labeler: The one that will name the topics, if any.

    Yields:
        Nothing. Leaving the block waits for that thread.
    """

    def rehearse() -> None:
        compile_inference(settings.num_seeds, plan.config, documents)
        if plan.npmi is not None and settings.topic_words == "salience":
            scores = np.zeros((plan.config.num_topics, documents.counts.shape[1]), np.float32)
            refine_words(scores, plan.npmi, settings.balance, 0.0)
        if labeler and jax.device_count() == 1:  # several devices must run their shared programs in one order
            list(labeler.paths(["Text"]))

    with ThreadPoolExecutor(1) as helper:
        rehearsal = helper.submit(rehearse)
        yield
        rehearsal.result()
