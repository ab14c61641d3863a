"""What fixes a compiled program, and what can change without compiling again. Defaults are the paper's."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
from jax.typing import ArrayLike


@jax.tree_util.register_static
@dataclass(frozen=True)
class Config:
    """Static: it passes through `jit` and `vmap` as an ordinary argument, and a new value compiles anew."""

    num_topics: int
    model: str = "prodlda"  # or "combined" or "zeroshot"
    hidden_sizes: tuple[int, ...] = (100, 100)
    dropout: float = 0.2
    loss_top_n: int = 20
    refresh_every: int = 20  # steps between updates of W_D, which drifts slowly


class Hyper(NamedTuple):
    """Traced: a sweep over these compiles once, and `vmap` can run over them."""

    learning_rate: ArrayLike = 0.002
    beta1: ArrayLike = 0.99
    beta2: ArrayLike = 0.99
    lambda_a: ArrayLike = 40_000.0  # multiplies Eq. 5 as printed; the paper's 100 has no effect
    lambda_d: ArrayLike = 0.7  # 0.5 gives W_C alone
    warmup_epochs: ArrayLike = 50.0
    alpha: ArrayLike = 1.0  # the Dirichlet that the prior starts from: one value, or one for each topic
