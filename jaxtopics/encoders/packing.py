"""Pack token sequences side by side into a few fixed shapes, so that almost no work goes to padding."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Int

NARROWEST = 64  # tokens in a row of short sequences, whose attention then costs less than a whole window's
TOKENS_PER_SLOT = 4  # a row of width w holds at most w / 4 sequences, so that pooling has a fixed shape


class Packed(NamedTuple):
    """A batch whose rows each hold several sequences, end to end."""

    ids: Int[np.ndarray, "rows width"]
    positions: Int[np.ndarray, "rows width"]  # from 0 in each sequence
    slots: Int[np.ndarray, "rows width"]  # which of its row's sequences a token is in; -1 for padding
    owners: Int[np.ndarray, "rows slots"]  # the index of the sequence in each slot; -1 for none


def pack(sequences: Sequence[Sequence[int]], window: int, tokens: int, devices: int = 1) -> Iterator[Packed]:
    """Fill batches best-fit, from the longest sequence down.

    Attention costs a row's width for each token, so once only short sequences are left the rows are narrow.
    Each width is one more compilation, so there are two.

    Args:
        sequences: Token ids, special ones included. None may be longer than `window`.
        window: The width of the wide rows.
        tokens: About how many a batch has for each device, padding included.
        devices: How many share a batch. Its rows are a multiple of this.

    Yields:
        Batches that between them hold each sequence once.
    """
    waiting = sorted(range(len(sequences)), key=lambda index: len(sequences[index]))
    lengths = [len(sequences[index]) for index in waiting]
    while waiting:
        width = NARROWEST if lengths[-1] <= NARROWEST else window
        rows = max(1, tokens // width) * devices
        ids, positions = np.zeros((2, rows, width), np.int32)
        slots = np.full((rows, width), -1, np.int32)
        owners = np.full((rows, width // TOKENS_PER_SLOT), -1, np.int32)
        for row in range(rows):
            used = 0
            for slot in range(owners.shape[1]):
                fitting = bisect_right(lengths, width - used)
                if not fitting:
                    break
                index, length = waiting.pop(fitting - 1), lengths.pop(fitting - 1)
                place = np.s_[row, used : used + length]
                ids[place], positions[place], slots[place] = sequences[index], np.arange(length), slot
                owners[row, slot] = index
                used += length
        yield Packed(ids, positions, slots, owners)
