"""Matrix products with narrow operands and float32 sums."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from jaxtopics import devices
from jaxtopics.errors import require

AMD_BFLOAT16 = ("gfx90a", "gfx94", "gfx95", "gfx11", "gfx12")


def _has_bfloat16(device: Any) -> bool:
    if device.platform == "cpu":
        cpu = Path("/proc/cpuinfo")
        return cpu.exists() and "avx512_bf16" in cpu.read_text()
    capability = str(getattr(device, "compute_capability", 8))  # a TPU has none
    return capability.startswith(AMD_BFLOAT16) if capability.startswith("gfx") else float(capability) >= 8


@cache
def product_dtype(precision: str = "auto") -> str:
    """Resolve `auto` to bfloat16 where every device multiplies it natively, and to float32 elsewhere."""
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
    """`x @ w`, with the operands rounded to `dtype` and the sums kept in float32."""
    precision = "highest" if dtype == "float32" else None
    return jnp.matmul(x.astype(dtype), w.astype(dtype), precision=precision, preferred_element_type=jnp.float32)


@matmul.defjvp
def _unrounded_derivative(dtype: str, operands: tuple, tangents: tuple) -> tuple[Array, Array]:
    """XLA widens transposed bfloat16 operands on a CPU, so rounding gradients would only cost time."""
    (x, w), (dx, dw) = operands, tangents
    return matmul(x, w, dtype), dx @ w + x @ dw
