"""Which matrices are held dense on this device, and which sparse."""

from typing import NamedTuple

from jaxtopics import devices

# The widest vocabularies that are held dense.
ACCELERATOR_COUNTS = 50_000  # a batch of 200 is then 40 MB for each seed; a bound on memory, not a measured crossing
ACCELERATOR_NPMI = 12_000  # 576 MB, which covers the default vocabulary and the paper's three
CPU_NPMI = 3000  # 36 MB


class Layout(NamedTuple):
    """Whether a batch's counts, and the NPMI matrix N, are plain arrays."""

    dense_counts: bool
    dense_npmi: bool


def choose_layout(words: int) -> Layout:
    """The faster layout that memory allows. Both give the same results, but for rounding.

    Sparse products add into scattered places. A CPU does that well. A GPU does it well only in an order that
    varies from run to run, and multiplying by the zeros costs it less than fixing the order.

    Args:
        words: The size of the vocabulary.

    Returns:
        The layout for JAX's default device.
    """
    if devices.on_cpu():
        return Layout(dense_counts=False, dense_npmi=words <= CPU_NPMI)
    return Layout(dense_counts=words <= ACCELERATOR_COUNTS, dense_npmi=words <= ACCELERATOR_NPMI)
