"""Count rows by topic. Where a row may have several topics, a merged topic's rows are fewer than its parts' sum."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from jaxtyping import Int
from scipy import sparse


class Tally(NamedTuple):
    """How many rows have each set of base topics. It does not say which rows."""

    sets: sparse.csc_array  # [sets, bases]. The empty set is that of the unclear rows
    rows: Int[np.ndarray, " sets"]

    @classmethod
    def of(cls, held: sparse.csr_array) -> Self:
        """Count the rows of a table.

        Args:
            held: [rows, bases]. 1 where a row has a base topic. Only the rows that shares are of.

        Returns:
            Their tally.
        """
        fingerprints = held.astype(np.int64) @ np.random.default_rng(0).integers(2**62, size=held.shape[1])
        _, firsts, rows = np.unique(fingerprints, return_index=True, return_counts=True)
        return cls(sparse.csc_array(held[firsts]), rows)

    @classmethod
    def of_sizes(cls, sizes: Sequence[int], total: int) -> Self:
        """Tally rows that have one topic at most.

        Args:
            sizes: Each base topic's rows; 0 for one that has been split.
            total: Those and the unclear ones.

        Returns:
            Their tally.
        """
        return cls(sparse.eye_array(len(sizes) + 1, len(sizes), format="csc"), np.array([*sizes, total - sum(sizes)]))

    @property
    def total(self) -> int:
        """How many rows the shares are of."""
        return int(self.rows.sum())

    def count(self, bases: Iterable[int]) -> int:
        """Count a topic's rows, or a group's.

        Args:
            bases: Its base topics.

        Returns:
            How many rows have any of them.
        """
        has_any = np.zeros(len(self.rows), bool)
        for base in bases:
            has_any[self.sets.indices[self.sets.indptr[base] : self.sets.indptr[base + 1]]] = True
        return int(self.rows[has_any].sum())

    def without(self, parents: Sequence[int]) -> "Tally":
        """Give the last base topics' rows back to those that they were split from.

        Args:
            parents: For each of the last, an earlier one.

        Returns:
            The same rows, with only the earlier base topics.
        """
        kept = self.sets.shape[1] - len(parents)
        joining = sparse.eye_array(kept, format="csr")[[*range(kept), *parents]]
        return Tally(sparse.csc_array((self.sets @ joining).sign()), self.rows)

    def widened(self, place: int, number: int) -> "Tally":
        """Make room for more base topics, which have no rows.

        Args:
            place: Where they are to stand.
            number: How many.

        Returns:
            The same rows.
        """
        pointers = np.insert(self.sets.indptr, place, [self.sets.indptr[place]] * number)
        shape = len(self.rows), self.sets.shape[1] + number
        return Tally(sparse.csc_array((self.sets.data, self.sets.indices, pointers), shape), self.rows)
