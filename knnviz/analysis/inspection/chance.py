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
# A row that expects more matches than this is not called a copy for the sake of others that are.
_LIKELY = 0.002
_SAMPLE = 2000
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
    def _columns(self) -> list["_Column"]:
        """The features. A column that follows from another adds no evidence, and is left out."""
        # So that two missing values are equal.
        numbers = np.nan_to_num(self.features.numbers[self._rows], nan=np.inf)
        codes = self.features.codes[self._rows]
        columns = [*numbers.T.copy(), *codes.T.copy()]
        follows = np.zeros(len(columns), bool)
        if len(columns) <= _WIDEST_COMPARED:
            follows = _following(np.hstack([numbers[self._sample], codes[self._sample]]))
        return [_Column.of(columns[i], self._sample) for i in np.flatnonzero(~follows)]

    @cached_property
    def _target(self) -> list["_Column"]:
        return [] if self.target is None else [_Column.of(self.target.truth[self._rows], self._sample)]

    @cached_property
    def _of_sample(self) -> np.ndarray:
        return self._equal_matches(self._sample)

    def are_copies(self, points: np.ndarray, share_target: np.ndarray, significance: float) -> np.ndarray:
        """For points with several rows, whether chance is no fair explanation (Benjamini and Hochberg's rule)."""
        are_copies = np.zeros(len(points), bool)
        for chosen, by_target in ((share_target, True), (~share_target, False)):
            asked = points[chosen]
            matches, of_sample = self._equal_matches(asked), self._of_sample
            if by_target:
                matches = matches * self._chances(self._target, asked, asked)[0]
                of_sample = of_sample * self._chances(self._target, self._sample, self._sample)[0]
            expected = matches.sum(axis=1)
            limits = np.sort(expected)
            # Every point has at least its own chance, whatever the sample holds.
            by_chance = np.maximum(self._chance_pairs(limits, of_sample), np.cumsum(limits))
            found = np.arange(1, len(limits) + 1)
            is_fair = (by_chance <= FALSE_DISCOVERIES * found) & (pdtrc(found - 1, by_chance) <= significance)
            is_fair &= limits <= _LIKELY
            are_copies[chosen] = expected <= limits[is_fair].max(initial=-1)
        # Where nearly all are copies, the rest are too.
        return are_copies | (are_copies.mean() >= 0.95)

    def are_near_copies(self, points: np.ndarray, partners: np.ndarray, is_near: np.ndarray) -> np.ndarray:
        """The same for pairs of points. `is_near` marks the neighbours of each that may be copies too."""
        chances, _ = self._chances(self._columns + self._target, points, partners)
        expected = (chances * self.graph.sizes[self.graph.neighbors.rows[points]]).sum(axis=1, where=~is_near)
        are_copies = expected * len(self._rows) <= CHANCE_PAIRS
        if are_copies.any():  # Where chance makes such rows equal, it makes them near too.
            are_copies &= self._chance_pairs(expected, self._of_sample) < 1
        return are_copies

    def _chance_pairs(self, limits: np.ndarray, of_sample: np.ndarray) -> np.ndarray:
        """For each limit, how many equal pairs chance gives among points that expect no more matches than that."""
        # A point is judged without its copy, so the points that it is compared with go without their best match.
        others = np.sort(of_sample, axis=1)[:, :-1].sum(axis=1)
        order = np.argsort(others)
        pairs = np.minimum(of_sample.sum(axis=1), 1)[order] / 2 * len(self._rows) / len(self._sample)
        return np.r_[0, np.cumsum(pairs)][np.searchsorted(others[order], limits, "right")]

    def _equal_matches(self, points: np.ndarray) -> np.ndarray:
        """Shape (points, neighbours): how many rows like each neighbour would equal the point by chance."""
        chances, differing = self._chances(self._columns, points, points)
        # Among many columns, some rows differ in fewer than usual by luck alone, as there are many ways to do so.
        # Columns that go together leave fewer ways, so only a part of them is allowed for.
        counts = np.arange(len(self._columns) + 1)
        ways = np.minimum(binom(counts[-1], counts), factorial(counts))
        return chances * self.graph.sizes[self.graph.neighbors.rows[points]] / ways[differing]

    def _chances(
        self, columns: list["_Column"], points: np.ndarray, partners: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The chance that each neighbour would be as close as the partner in all columns, and in how many it is not."""
        neighbors = self.graph.neighbors.rows[points]
        chances, differing = np.ones(neighbors.shape), np.zeros(neighbors.shape, np.int32)
        for column in columns:
            at, of_column = column.chances(points, partners, neighbors)
            chances.ravel()[at] *= of_column
            differing.ravel()[at[of_column < 1]] += 1
        return chances, differing


@dataclass(frozen=True, eq=False)
class _Column:
    values: np.ndarray  # at each point: a number, infinity for a missing one, or the code of a category
    sample: np.ndarray  # sorted
    step: float  # the least by which two numbers differ

    @classmethod
    def of(cls, values: np.ndarray, sample: np.ndarray) -> "_Column":
        ordered = np.sort(values[sample])
        steps = np.diff(ordered[ordered < np.inf].astype(float))
        return cls(values, ordered, steps[steps > 0].min(initial=np.inf))

    def chances(
        self, points: np.ndarray, partners: np.ndarray, neighbors: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The neighbours that are further from their point than its partner is, and the chance that they were not."""
        own, partner, theirs = self.values[points], self.values[partners], self.values[neighbors]
        at = np.flatnonzero(theirs != own[:, None])
        line, is_category = at // max(neighbors.shape[1], 1), self.values.dtype.kind == "i"
        with np.errstate(invalid="ignore", over="ignore"):
            tolerance = np.where(own == partner, 0, np.inf if is_category else np.abs(own - partner))
            below = np.searchsorted(self.sample, own - tolerance)
            alike = np.searchsorted(self.sample, own + tolerance, "right") - below
            chances = ((alike - 1 - (tolerance > 0)) / len(self.sample))[line]
            apart = np.abs(theirs.ravel()[at] - own[line])
            least = np.full(len(at), 0.5 / len(self.sample))
            if not is_category:
                # A neighbour that is a few steps away could as well have landed on any step nearer.
                np.divide(np.maximum(tolerance, self.step / 2)[line], apart, out=least, where=apart < np.inf)
        return at, np.where(apart <= tolerance[line], 1.0, np.minimum(np.fmax(chances, least), 1))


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
            starts = np.searchsorted(ordered[:, column], ordered[:, column])
            ends = np.searchsorted(ordered[:, column], ordered[:, column], "right")
            opposite = starts + ends - 1 - np.arange(len(order))
            pairs = np.flatnonzero(opposite > np.arange(len(order)))[:: 1 + len(order) // 500]
            if len(pairs):
                agrees = (table[order[pairs]] == table[order[opposite[pairs]]]).mean(axis=0) >= 0.98
                agrees[column] = False
                follows |= agrees & varies
    return follows
