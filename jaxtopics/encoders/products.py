"""Matrix products with narrow operands and float32 sums."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from jaxtopics import devices
from jaxtopics.errors import require

AMD_BFLOAT16 = ("gfx90a", "gfx94", "gfx95", "gfx11", "gfx12")  # AMD's architectures that multiply it natively


def _has_bfloat16(device: Any) -> bool:
    if device.platform == "cpu":
        cpu = Path("/proc/cpuinfo")
        return cpu.exists() and "avx512_bf16" in cpu.read_text()
    capability = str(getattr(device, "compute_capability", 8))  # a TPU has none; NVIDIA has bfloat16 from 8
    return capability.startswith(AMD_BFLOAT16) if capability.startswith("gfx") else float(capability) >= 8


@cache
def product_dtype(precision: str = "auto") -> str:
    """Choose what the operands of matrix products are rounded to.

    Args:
        precision: `float32`, `bfloat16`, or `auto` for bfloat16 only where every device multiplies it natively.

    Returns:
        `float32` or `bfloat16`.
    """
    require(
        precision in ("auto", "float32", "bfloat16"), f"precision must be auto, float32 or bfloat16, not {precision!r}."
    )
    if precision != "auto":
        return precision
    return "bfloat16" if devices.least(all(map(_has_bfloat16, jax.local_devices()))) else "float32"


@partial(jax.custom_jvp, nondiff_argnums=(2,))
def matmul(
    x: Float[Array, "*batch inner"], w: Float[Array, "inner out"], dtype: str = "float32"
) -> Float[Array, "*batch out"]:
    """`x @ w`, with the operands rounded to `dtype` and the sums kept in float32.

    Args:
        x: [..., inner].
        w: [inner, out].
        dtype: From `product_dtype`. With `float32`, not even a GPU rounds the operands.

    Returns:
        [..., out]. In float32. Its derivative ignores the rounding.
    """
    precision = "highest" if dtype == "float32" else None
    return jnp.matmul(x.astype(dtype), w.astype(dtype), precision=precision, preferred_element_type=jnp.float32)


@matmul.defjvp
def _unrounded_derivative(dtype: str, operands: tuple, tangents: tuple) -> tuple[Array, Array]:
    """XLA widens transposed bfloat16 operands on a CPU, so rounding gradients would only cost time."""
    (x, w), (dx, dw) = operands, tangents
    return matmul(x, w, dtype), dx @ w + x @ dw
