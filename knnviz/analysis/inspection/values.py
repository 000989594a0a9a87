"""A numeric column's distinct values, seen from one of its ends."""

from dataclasses import dataclass

import numpy as np

# How many values at an end show how closely values lie there.
_EDGE = 5


@dataclass(frozen=True, eq=False)
class Values:
    distinct: np.ndarray  # in order, from the end that is looked at
    counts: np.ndarray

    @classmethod
    def of(cls, column: np.ndarray) -> "Values":
        """From the low end, without the missing values."""
        return cls(*np.unique(column[~np.isnan(column)], return_counts=True))

    def __len__(self) -> int:
        return len(self.distinct)

    def __getitem__(self, chosen: slice | np.ndarray) -> "Values":
        return Values(self.distinct[chosen], self.counts[chosen])

    @property
    def from_both_ends(self) -> tuple["Values", "Values"]:
        return self, self[::-1]

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    @property
    def span(self) -> float:
        return float(abs(self.distinct[-1] - self.distinct[0]))

    @property
    def edge_step(self) -> float:
        """The usual step from one value to the next, at this end."""
        steps = np.sort(np.abs(np.diff(self.distinct[: _EDGE + 1])))
        return float(steps[(len(steps) - 1) // 2]) if len(steps) else 0.0

    @property
    def edge_count(self) -> int:
        """The most rows that a value has, at this end."""
        return int(self.counts[:_EDGE].max())

    def gap_after(self, count: int) -> float:
        """From the first `count` values to the rest."""
        return float(abs(self.distinct[count] - self.distinct[count - 1]))

    def at_rank(self, rank: float) -> float:
        """The value of the row that is this many rows from the end."""
        return float(self.distinct[np.searchsorted(np.cumsum(self.counts[: int(rank) + 1]), rank, "right")])
