"""What fixes a compiled program, and what can change without compiling again. Defaults are the paper's."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
from jax.typing import ArrayLike


@jax.tree_util.register_static
@dataclass(frozen=True)
class Config:
    """Static: it passes through `jit` and `vmap` as an ordinary argument, and a new value compiles anew.

    Attributes:
        num_topics: K.
        model: What the encoder reads: counts for `prodlda`, embeddings for `zeroshot`, both for `combined`.
        hidden_sizes: The widths of the encoder's layers.
        dropout: The rate on the encoder's last layer, and on theta.
        loss_top_n: n in Eq. 3 and 4: how many of each topic's words W_D looks at.
        refresh_every: Steps between updates of W_D within `epoch`. It drifts slowly; the authors' program has 1.
    """

    num_topics: int
    model: str = "prodlda"
    hidden_sizes: tuple[int, ...] = (100, 100)
    dropout: float = 0.2
    loss_top_n: int = 20
    refresh_every: int = 20


class Hyper(NamedTuple):
    """Traced: a sweep over these compiles once, and `vmap` can run over them.

    Attributes:
        learning_rate: Adam's. This and the two betas are not read if you pass an `optimizer`.
        beta1: The decay of Adam's first moment.
        beta2: The decay of its second.
        lambda_a: The weight in Eq. 6. It is what the authors' program uses: the paper's 100 has no effect.
        lambda_d: The balance in Eq. 4. 0.5 gives W_C alone.
        warmup_epochs: Epochs over which lambda_a rises from 0. The paper's is half of its 100: shorten it with the run.
        alpha: The Dirichlet that the learned prior starts from: one value, or one for each topic.
    """

    learning_rate: ArrayLike = 0.002
    beta1: ArrayLike = 0.99
    beta2: ArrayLike = 0.99
    lambda_a: ArrayLike = 40_000.0
    lambda_d: ArrayLike = 0.7
    warmup_epochs: ArrayLike = 50.0
    alpha: ArrayLike = 1.0


PAPER = Hyper()
