"""Neural topic models with the diversity-aware coherence loss (Li et al., ACL 2023), as pure functions.

Everything here takes and returns arrays, and works under the caller's own `jit`, `grad` and `vmap`.
To read it beside the paper:

    prior.py       p(theta | alpha), and the KL term of Eq. 2
    encoder.py     q(theta | w)
    decoder.py     p(w | theta, beta), the reconstruction term of Eq. 2
    objective.py   Eq. 2
    coherence.py   Eq. 3 to 5
    training.py    Eq. 6, and the loop that minimises it

`support/` holds what makes them fast, and none of the model.
"""

from jaxtopics.ntm.coherence import auxiliary_loss, coherence_weight, diversity_weight
from jaxtopics.ntm.config import Config, Hyper
from jaxtopics.ntm.decoder import decode
from jaxtopics.ntm.encoder import encode, infer, statistics
from jaxtopics.ntm.objective import elbo
from jaxtopics.ntm.prior import Gaussian, kl_divergence, laplace_prior
from jaxtopics.ntm.support.batches import Batch, Data, make_data
from jaxtopics.ntm.support.counts import SparseCounts
from jaxtopics.ntm.support.noise import Noise
from jaxtopics.ntm.support.npmi import Npmi, SparseNpmi, npmi_operand
from jaxtopics.ntm.training import Auxiliary, Fitted, State, epoch, fit, init, step, warm_up

__all__ = [
    "Auxiliary", "Batch", "Config", "Data", "Fitted", "Gaussian", "Hyper", "Noise", "Npmi", "SparseCounts",
    "SparseNpmi", "State", "auxiliary_loss", "coherence_weight", "decode", "diversity_weight", "elbo", "encode",
    "epoch", "fit", "infer", "init", "kl_divergence", "laplace_prior", "make_data", "npmi_operand", "statistics",
    "step", "warm_up",
]  # fmt: skip
