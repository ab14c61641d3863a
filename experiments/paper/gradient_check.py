"""Check the gradient of Eq. 5 in float64, against Eq. 7 and against finite differences.

python -m experiments.gradient_check
"""

from collections.abc import Callable
from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np
from absl import flags
from scipy.special import softmax

from experiments import launch
from jaxtopics import ntm

TOLERANCE = 1e-7  # on the largest error, relative to the largest entry of the gradient
STEP = 1e-5


def closed_form(beta: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """With a weight for each word: p_ki (w_ki p_ki - sum_j w_kj p_kj^2)."""
    p = softmax(beta, axis=1)
    return p * (weight * p - np.sum(weight * p**2, axis=1, keepdims=True))


def equation_7(beta: np.ndarray, w: float) -> np.ndarray:
    """As printed, for one constant w: w p_ki p_ki (1 - p_ki) + w sum_{j != i} p_kj (-p_kj p_ki)."""
    p, others = softmax(beta, axis=1), 1 - np.eye(beta.shape[1])
    return w * p * p * (1 - p) + w * np.einsum("kj,kj,ki,ij->ki", p, -p, p, others)


def finite_differences(loss: Callable[[jax.Array], jax.Array], beta: np.ndarray) -> np.ndarray:
    nudges = STEP * np.eye(beta.size).reshape(-1, *beta.shape)
    above, below = (jax.vmap(loss)(jnp.asarray(beta + sign * nudges)) for sign in (1, -1))
    return np.reshape((above - below) / (2 * STEP), beta.shape)


def errors(seed: int = 0, topics: int = 6, words: int = 40) -> dict[str, float]:
    """How far autodiff is from each of the three references."""
    random = np.random.default_rng(seed)
    beta, half = random.normal(size=(topics, words)), random.uniform(-0.5, 0.5, (words, words))
    with jax.enable_x64():
        npmi, at = jnp.asarray(np.where(np.eye(words), 1, half + half.T)), jnp.asarray(beta)
        weight = ntm.diversity_weight(at, npmi, top_n=8)
        whole = jax.grad(lambda beta: ntm.auxiliary_loss(beta, ntm.diversity_weight(beta, npmi, top_n=8)))(at)
        pairs = {
            "closed form, a weight for each word": (whole, closed_form(beta, np.asarray(weight))),
            "Eq. 7 as printed, one weight": (
                jax.grad(ntm.auxiliary_loss)(at, jnp.full_like(at, 0.3)),
                equation_7(beta, 0.3),
            ),
            "finite differences, W frozen": (
                whole,
                finite_differences(lambda beta: ntm.auxiliary_loss(beta, weight), beta),
            ),
        }
        return {
            name: float(np.abs(ours - theirs).max() / np.abs(theirs).max()) for name, (ours, theirs) in pairs.items()
        }


def errors_without_stop_gradient(seed: int = 0) -> dict[str, float]:
    with mock.patch.object(jax.lax, "stop_gradient", lambda x: x):
        return errors(seed)


def main() -> int:
    found, broken = errors(flags.FLAGS.seed), errors_without_stop_gradient(flags.FLAGS.seed)
    print(f"{'Relative error of autodiff against':<40}{'as built':>10}{'without stop_gradient':>24}")
    for name, error in found.items():
        print(f"{name:<40}{error:>10.1e}{broken[name]:>24.1e}")
    passed = all(error < TOLERANCE for error in found.values()) and max(broken.values()) > TOLERANCE
    print(f"{'Passed' if passed else 'FAILED'}: as built must be under {TOLERANCE:.0e}, and the other must not.")
    return int(not passed)


if __name__ == "__main__":
    flags.DEFINE_integer("seed", 0, "Seeds beta and N.")
    launch.run(main)
