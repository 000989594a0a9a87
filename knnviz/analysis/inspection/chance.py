"""Whether rows agree by chance, as respondents to a short survey do, or because one is a copy.

Where rows agree by chance, many more agree in all but a column or two. So each neighbour of a row counts for the
chance that it would have agreed in the columns where it differs. The sum is the number of matches to be expected.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import binom, factorial, pdtrc

from knnviz.analysis.inspection.graph import Graph
from knnviz.engine.features import Features
from knnviz.engine.target import Target

# Of the equal rows that are called duplicates, chance may account for about this share,
FALSE_DISCOVERIES = 0.2
# and it would give as many in no more than this share of tables. It takes more where identifiers differ.
SIGNIFICANCE, SIGNIFICANCE_IF_NAMED = 0.05, 0.002
# Near duplicates are so close that chance would give such a pair in about one table of a hundred.
CHANCE_PAIRS = 0.01
_LIKELY = 0.002
_SAMPLE = 3000
_WIDEST_COMPARED = 200


@dataclass(frozen=True, eq=False)
class Agreement:
    graph: Graph
    features: Features
    target: Target | None

    @cached_property
    def _rows(self) -> np.ndarray:
        """A row for each point."""
        return np.unique(self.graph.places, return_index=True)[1]

    @cached_property
    def _sample(self) -> np.ndarray:
        """Points that stand for all. The graph orders them by position, so these are spread evenly."""
        count = len(self._rows)
        return np.linspace(0, count - 1, min(count, _SAMPLE)).astype(int)

    @cached_property
    def _columns(self) -> list[np.ndarray]:
        """Each feature's value at each point. A column that follows from another adds no evidence, and is left out."""
        numbers = np.nan_to_num(
            self.features.numbers[self._rows], nan=np.inf
        )  # Two missing values are equal.
        columns = [
            np.ascontiguousarray(column) for column in (*numbers.T, *self.features.codes[self._rows].T)
        ]
        if len(columns) > _WIDEST_COMPARED:
            return columns
        follows = _following(np.column_stack([column[self._sample] for column in columns]))
        return [column for column, is_left_out in zip(columns, follows, strict=True) if not is_left_out]

    @cached_property
    def _of_sample(self) -> np.ndarray:
        return self._in_features(self._sample, self._sample)

    def are_copies(self, points: np.ndarray, share_target: np.ndarray, significance: float) -> np.ndarray:
        """For points with several rows, whether chance is no fair explanation (Benjamini and Hochberg's rule)."""
        are_copies = np.zeros(len(points), bool)
        for chosen, by_target in ((share_target, True), (~share_target, False)):
            asked = points[chosen]
            matches, of_sample = self._in_features(asked, asked), self._of_sample
            if by_target:
                matches = matches * self._in_target(asked, asked)
                of_sample = of_sample * self._in_target(self._sample, self._sample)
            expected = matches.sum(axis=1)
            limits = np.sort(expected)
            # Every point has at least its own chance, whatever the sample holds.
            by_chance = np.maximum(self._chance_pairs(limits, of_sample), np.cumsum(limits))
            found = np.arange(1, len(limits) + 1)
            is_fair = (by_chance <= FALSE_DISCOVERIES * found) & (pdtrc(found - 1, by_chance) <= significance)
            is_fair &= limits <= _LIKELY  # No likely match rides along with the unlikely ones.
            are_copies[chosen] = expected <= limits[is_fair].max(initial=-1)
        return are_copies

    def are_near_copies(self, points: np.ndarray, partners: np.ndarray, is_near: np.ndarray) -> np.ndarray:
        """The same for pairs of points. `is_near` marks the neighbours of each that may be copies too."""
        matches = self._in_features(points, partners) * self._in_target(points, partners)
        expected = matches.sum(axis=1, where=~is_near)
        # Where chance makes such rows equal, it makes them near too.
        return (expected * len(self._rows) <= CHANCE_PAIRS) & (
            self._chance_pairs(expected, self._of_sample) < 1
        )

    def _chance_pairs(self, limits: np.ndarray, of_sample: np.ndarray) -> np.ndarray:
        """For each limit, how many equal pairs chance gives among points that expect no more matches than that."""
        # A point is judged without its copy, so the points that it is compared with go without their best match.
        others = np.sort(of_sample, axis=1)[:, :-1].sum(axis=1)
        order = np.argsort(others)
        pairs = np.minimum(of_sample.sum(axis=1), 1)[order] / 2 * len(self._rows) / len(self._sample)
        return np.r_[0, np.cumsum(pairs)][np.searchsorted(others[order], limits, "right")]

    def _in_features(self, points: np.ndarray, partners: np.ndarray) -> np.ndarray:
        """Shape (points, neighbours): how many rows like each neighbour would agree with the point by chance."""
        matches = self.graph.sizes[self.graph.neighbors.rows[points]].astype(float)
        differing = np.zeros(matches.shape, int)
        for column in self._columns:
            chances = self._in_column(column, points, partners)
            matches *= chances
            differing += chances < 1
        # Among many columns, some rows differ in fewer than usual by luck alone, as there are many ways to do so.
        # Columns that go together leave fewer ways, so only a part of them is allowed for.
        counts = np.arange(len(self._columns) + 1)
        if partners is not points:  # Closeness is only estimated, so it gets no such benefit.
            return matches
        return matches / np.minimum(binom(counts[-1], counts), factorial(counts))[differing]

    def _in_target(self, points: np.ndarray, partners: np.ndarray) -> np.ndarray | float:
        if self.target is None:
            return 1.0
        return self._in_column(self.target.truth[self._rows], points, partners)

    def _in_column(self, column: np.ndarray, points: np.ndarray, partners: np.ndarray) -> np.ndarray:
        """The chance that each neighbour would be as close to the point as its partner is, in one column."""
        is_category = column.dtype.kind == "i"
        own, partner = column[points], column[partners]
        theirs, sample = column[self.graph.neighbors.rows[points]], np.sort(column[self._sample])
        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            tolerance = np.where(own == partner, 0, np.inf if is_category else np.abs(own - partner))
            apart = np.where(theirs == own[:, None], 0, np.abs(theirs - own[:, None]))
            alike = np.searchsorted(sample, own + tolerance, "right") - np.searchsorted(
                sample, own - tolerance
            )
            others = np.maximum(alike - 1 - (tolerance > 0), 0.5 if is_category else 0)
            chance = (others / len(sample))[:, None]
            if not is_category:
                # A neighbour that is a few steps away could as well have landed on any step nearer.
                steps = np.diff(sample)
                width = np.maximum(2 * tolerance, steps[steps > 0].min(initial=np.inf))
                chance = np.fmax(
                    chance, np.where(apart < np.inf, width[:, None] / (2 * apart), 0.5 / len(sample))
                )
        return np.where(apart <= tolerance[:, None], 1.0, np.minimum(chance, 1))


def _following(table: np.ndarray) -> np.ndarray:
    """Marks the columns that are fixed by an unmarked one, as a latitude is by its district."""
    ordered = np.sort(table, axis=0)
    repeats = (ordered[1:] == ordered[:-1]).sum(axis=0)
    # A column of nearly one value would seem to follow from any other.
    varies = (table == ordered[len(table) // 2]).mean(axis=0) < 0.9
    follows = np.zeros(table.shape[1], bool)
    for column in np.argsort(repeats, kind="stable"):
        if not follows[column] and repeats[column] >= max(30, 0.3 * len(table)):
            # Rows that share this column's value, from opposite ends of the sample, so that they share little else.
            order = np.argsort(table[:, column], kind="stable")
            values = ordered[:, column]
            opposite = (
                np.searchsorted(values, values)
                + np.searchsorted(values, values, "right")
                - 1
                - np.arange(len(order))
            )
            pairs = np.flatnonzero(opposite > np.arange(len(order)))[:: 1 + len(order) // 500]
            if len(pairs):
                agrees = (table[order[pairs]] == table[order[opposite[pairs]]]).mean(axis=0) >= 0.98
                agrees[column] = False
                follows |= agrees & varies
    return follows
