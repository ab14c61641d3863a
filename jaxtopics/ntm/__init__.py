"""Neural topic models with the diversity-aware coherence loss (Li et al., ACL 2023), as pure functions.

Everything here takes and returns arrays, and works under the caller's own `jit`, `grad` and `vmap`.
"""

from jaxtopics.ntm.coherence import (
    SparseNpmi,
    auxiliary_loss,
    coherence_weight,
    diversity_weight,
    npmi_operand,
    warm_up,
)
from jaxtopics.ntm.config import Config, Hyper
from jaxtopics.ntm.data import Batch, Data, SparseCounts, make_data
from jaxtopics.ntm.decoder import decode
from jaxtopics.ntm.encoder import encode, infer, statistics
from jaxtopics.ntm.noise import Noise
from jaxtopics.ntm.objective import elbo
from jaxtopics.ntm.prior import Gaussian, kl_divergence, laplace_prior
from jaxtopics.ntm.training import Fitted, State, epoch, fit, init, step

__all__ = [
    "Batch", "Config", "Data", "Fitted", "Gaussian", "Hyper", "Noise", "SparseNpmi", "SparseCounts", "State",
    "auxiliary_loss", "coherence_weight", "decode", "diversity_weight", "elbo", "encode", "epoch", "fit",
    "infer", "init", "kl_divergence", "laplace_prior", "make_data", "npmi_operand", "statistics", "step",
    "warm_up",
]  # fmt: skip
