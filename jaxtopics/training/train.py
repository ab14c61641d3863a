"""Turn settings into a training run, and set aside seeds that diverge."""

import hashlib
import logging
import math
from pathlib import Path

import jax
import numpy as np
from scipy import sparse

from jaxtopics import __version__, cores, ntm
from jaxtopics.corpus.salience import salience
from jaxtopics.errors import require
from jaxtopics.features.documents import Documents
from jaxtopics.io.storage import Snapshots
from jaxtopics.settings import Settings
from jaxtopics.training.clusters import Clustering
from jaxtopics.training.ensemble import Ensemble
from jaxtopics.training.neighbours import Neighbourhood, neighbour_targets
from jaxtopics.training.own_loss import OwnLoss
from jaxtopics.training.parts import Parts
from jaxtopics.training.planning import Plan
from jaxtopics.training.runner import Guidance, train_seeds

logger = logging.getLogger(__name__)

STEPS = 600  # of the default schedule, or more to end an epoch


def _guidance(seeds: range, counts: sparse.csr_array, neighbourhood: Neighbourhood, topics: int) -> Guidance:
    """Each seed clusters the documents for itself. Its topics start as its clusters' salient words."""
    present = counts.sign()

    def cluster(seed: int) -> np.ndarray:
        return Clustering(neighbourhood.positions, seed, topics).labels(topics)

    with cores.serial_blas():
        anchors = np.stack(cores.in_threads(cluster, seeds))
    betas = np.sqrt([salience(present, labels, topics) for labels in anchors], dtype=np.float32)
    betas -= betas.mean(axis=1, keepdims=True)
    return Guidance(betas / betas.max(axis=2, keepdims=True).clip(1e-6), anchors)


def _identity(settings: Settings, parts: Parts, npmi: ntm.Npmi | None, own_loss: OwnLoss | None) -> str:
    """Differs whenever the run would."""
    run = __version__, settings, own_loss, len(parts), jax.default_backend(), jax.device_count()
    digest = hashlib.sha256(repr(run).encode())
    counts = parts.counts
    for array in jax.tree.leaves((counts.data, counts.indices, counts.indptr, parts.embeddings, npmi)):
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def _is_finite(network: ntm.Fitted) -> bool:
    return all(np.isfinite(leaf).all() for leaf in jax.tree.leaves(network))


def _without_diverged(ensemble: Ensemble, has_own_loss: bool) -> Ensemble:
    sound = ensemble.among([i for i, network in enumerate(ensemble.networks) if _is_finite(network)])
    diverged = ", ".join(str(seed) for seed in ensemble.seeds if seed not in sound.seeds)
    hint = " Check that auxiliary and its gradient are finite." if has_own_loss else ""
    require(sound.seeds, f"Training diverged for every seed ({diverged}). Lower --learning_rate or --lambda_a.{hint}")
    if diverged:
        logger.warning("Seed %s diverged and is left out. A lower --learning_rate may help.", diverged)
    return sound


def train(
    documents: Documents, plan: Plan, settings: Settings, resume_dir: Path | None, auxiliary: ntm.Auxiliary | None
) -> Ensemble:
    """Train every seed.

    Args:
        documents: The corpus.
        plan: The model, N and the neighbours.
        settings: The fit's.
        resume_dir: A folder for snapshots.
        auxiliary: The user's own loss.

    Returns:
        The networks, less any that diverged.
    """
    counts = documents.among_trained(documents.counts)
    topics, (rows, words) = plan.config.num_topics, counts.shape
    own_loss = None if auxiliary is None else OwnLoss.of(auxiliary, topics, plan.decoded)
    seeds = range(settings.seed, settings.seed + settings.num_seeds)

    decoded = counts if plan.decoded == words else counts[:, : plan.decoded]
    targets, guidance = None if decoded is counts else decoded, Guidance()
    if plan.neighbourhood is not None:
        targets = neighbour_targets(decoded, plan.neighbourhood.neighbours)
        guidance = _guidance(seeds, decoded, plan.neighbourhood, topics)
    parts = Parts(counts, documents.embeddings, settings.batch_size, targets, np.flatnonzero(documents.trained))

    epochs = settings.epochs or math.ceil(STEPS / math.ceil(rows / settings.batch_size))
    warmup = epochs / 2 if settings.warmup_epochs is None else settings.warmup_epochs
    hyper = ntm.Hyper(
        learning_rate=settings.learning_rate,
        beta1=settings.adam_beta1,
        lambda_a=settings.lambda_a,
        lambda_d=settings.balance,
        warmup_epochs=int(warmup * len(parts)),
        alpha=settings.alpha,
    )
    snapshots = Snapshots(resume_dir, _identity(settings, parts, plan.decoded_npmi, own_loss)) if resume_dir else None
    networks = train_seeds(seeds, parts, plan.config, hyper, plan.decoded_npmi, epochs, guidance, snapshots, own_loss)
    return _without_diverged(Ensemble(plan.config, list(seeds), networks), own_loss is not None)
