"""A researcher's own loss, known by what it computes and not by its name."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import Literal, jaxprs_in_params
from jaxtyping import Array, Float

from jaxtopics import ntm
from jaxtopics.errors import require


def loss_name(function: ntm.Auxiliary) -> str:
    """What a saved model records of a loss.

    Args:
        function: A function, a `partial` of one or a callable object.

    Returns:
        The function's name, or that of the object's class.
    """
    function = getattr(function, "func", function)
    return getattr(function, "__name__", type(function).__name__)


def _constants(jaxpr: Any) -> Iterator[Any]:
    """The values that a program closes over, at any depth. JAX may leave large ones out of its text."""
    yield from getattr(jaxpr, "consts", ())
    for equation in jaxpr.eqns:
        yield from (operand.val for operand in equation.invars if isinstance(operand, Literal))
        for inner in jaxprs_in_params(equation.params):
            yield from _constants(inner)


@jax.tree_util.register_static
@dataclass(frozen=True)
class OwnLoss:
    """A user's loss as a static argument. Two are equal if they compile to the same program.

    The same function can change, when a notebook sets a variable that it reads. It must then reuse neither the old
    compiled epoch nor the old snapshot.
    """

    function: ntm.Auxiliary = field(compare=False, repr=False)
    digest: str

    @classmethod
    def of(cls, function: ntm.Auxiliary, topics: int, words: int) -> Self:
        """Check a loss, and take its digest.

        Args:
            function: From beta to a scalar.
            topics: beta's number of rows.
            words: And of columns.

        Returns:
            The loss, to be called like the function.
        """

        def loss(beta: Array) -> Array:  # new at each call, so that JAX has no trace of it cached
            value = function(beta)
            require(
                isinstance(value, jax.Array) and value.shape == () and jnp.issubdtype(value.dtype, jnp.floating),
                f"auxiliary must turn beta, [{topics}, {words}], into one float with JAX's operations. "
                "Sum what it returns, if that is an array.",
            )
            return value

        traced = jax.jit(jax.value_and_grad(loss)).trace(jax.ShapeDtypeStruct((topics, words), np.float32))
        digest = hashlib.sha256(traced.lower().as_text().encode())
        for constant in _constants(traced.jaxpr):
            is_key = jax.dtypes.issubdtype(jax.typeof(constant).dtype, jax.dtypes.prng_key)
            digest.update(np.asarray(jax.random.key_data(constant) if is_key else constant).tobytes())
        return cls(function, digest.hexdigest())

    def __call__(self, beta: Float[Array, "topics words"]) -> Float[Array, ""]:
        return self.function(beta)
