"""Turn settings into a training run, and set aside seeds that diverge."""

import hashlib
import logging
import math
from pathlib import Path

import jax
import numpy as np
from scipy import sparse

from jaxtopics import __version__, cores, guide, ntm
from jaxtopics.errors import require
from jaxtopics.fitting.documents import Documents
from jaxtopics.fitting.planning import Plan
from jaxtopics.io.storage import Snapshots
from jaxtopics.ntm import Npmi
from jaxtopics.settings import Settings
from jaxtopics.training.own_loss import OwnLoss
from jaxtopics.training.parts import Parts
from jaxtopics.training.runner import Guidance, train_seeds

logger = logging.getLogger(__name__)

STEPS = 600  # of the default schedule, or more to end an epoch


def _guidance(seeds: range, counts: sparse.csr_array, neighbourhood: guide.Neighbourhood, topics: int) -> Guidance:
    """Each seed clusters the documents for itself. Its topics start as its clusters' salient words."""
    present = counts.sign()

    def cluster(seed: int) -> np.ndarray:
        return guide.Clustering(neighbourhood.positions, seed, topics).labels(topics)

    with cores.serial_blas():
        anchors = np.stack(cores.in_threads(cluster, seeds))
    betas = np.sqrt([guide.salience(present, labels, topics) for labels in anchors], dtype=np.float32)
    betas -= betas.mean(axis=1, keepdims=True)
    return Guidance(betas / betas.max(axis=2, keepdims=True).clip(1e-6), anchors)


def _identity(settings: Settings, documents: Documents, npmi: Npmi | None, own_loss: OwnLoss | None, parts: int) -> str:
    """Differs whenever the run would."""
    run = __version__, settings, own_loss, parts, jax.default_backend(), jax.device_count()
    digest = hashlib.sha256(repr(run).encode())
    counts = documents.counts
    for array in jax.tree.leaves((counts.data, counts.indices, counts.indptr, documents.embeddings, npmi)):
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def train(
    documents: Documents,
    plan: Plan,
    config: ntm.Config,
    settings: Settings,
    resume_dir: Path | None,
    auxiliary: ntm.Auxiliary | None,
) -> dict[int, ntm.Fitted]:
    """Train every seed.

    Args:
        documents: Those to learn from.
        plan: N, the neighbours, and how many words are decoded.
        config: The model.
        settings: The fit's.
        resume_dir: A folder for snapshots.
        auxiliary: The user's own loss.

    Returns:
        The networks by seed, less any that diverged.
    """
    own_loss = None if auxiliary is None else OwnLoss.of(auxiliary, config.num_topics, plan.decoded)
    seeds = range(settings.seed, settings.seed + settings.num_seeds)
    neighbourhood, npmi = plan.neighbourhood, plan.decoded_npmi
    targets, guidance = None, Guidance()
    if neighbourhood is not None:
        decoded = documents.counts[:, : plan.decoded]
        targets = guide.neighbour_targets(decoded, neighbourhood.neighbours)
        guidance = _guidance(seeds, decoded, neighbourhood, config.num_topics)
    parts = Parts(documents.counts, documents.embeddings, settings.batch_size, targets)
    epochs = settings.epochs or math.ceil(STEPS / math.ceil(documents.counts.shape[0] / settings.batch_size))
    warmup = epochs / 2 if settings.warmup_epochs is None else settings.warmup_epochs
    hyper = ntm.Hyper(
        learning_rate=settings.learning_rate,
        beta1=ntm.Hyper().beta1 if neighbourhood is None else 0.9,
        lambda_a=settings.lambda_a,
        lambda_d=settings.balance,
        warmup_epochs=int(warmup * len(parts)),
        alpha=settings.alpha,
    )
    snapshots = (
        Snapshots(resume_dir, _identity(settings, documents, npmi, own_loss, len(parts))) if resume_dir else None
    )
    networks = dict(
        zip(seeds, train_seeds(seeds, parts, config, hyper, npmi, epochs, guidance, snapshots, own_loss), strict=True)
    )

    sound = {seed: own for seed, own in networks.items() if all(np.isfinite(x).all() for x in jax.tree.leaves(own))}
    diverged = ", ".join(str(seed) for seed in networks if seed not in sound)
    suspect = "" if own_loss is None else " Check that auxiliary and its gradient are finite."
    require(sound, f"Training diverged for every seed ({diverged}). Lower --learning_rate or --lambda_a.{suspect}")
    if diverged:
        logger.warning("Seed %s diverged and is left out. A lower --learning_rate may help.", diverged)
    return sound
