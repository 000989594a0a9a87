"""Exact neighbour search over a matrix of prepared points."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from knnviz.engine.kernels.distinct import group_equal
from knnviz.engine.kernels.records import NeighborLists, Norm, PointGroups, QueryGroups
from knnviz.engine.metrics import careful_euclidean, squares_safely
from knnviz.engine.search import lists
from knnviz.engine.search.brute import BruteSearch
from knnviz.engine.search.cost import brute_wins, seconds_per_query
from knnviz.engine.search.kdtree import TreeSearch
from knnviz.engine.search.lists import Request
from knnviz.engine.target import Target
from knnviz.errors import InputError, require_whole
from knnviz.text import counted

# Queries times neighbours (or classes) that one batch may hold.
BATCH_CELLS = 4_000_000


def distinct_rows(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row at each distinct point, and each row's point."""
    size = len(points)
    points = np.require(points, float, ["C", "W"])
    groups = np.empty(size, np.int32)
    firsts = np.empty(size, np.int32)
    slots = np.full(2 << size.bit_length(), -1, np.int32)
    count = group_equal(points, points.view(np.uint64), slots, groups, firsts)
    return firsts[:count], groups


def require_k(k: int, rows: int, others: bool = False) -> None:
    require_whole("k", k, 1)
    if k <= rows - others:
        return
    if not others:
        there = "is only 1 training row" if rows == 1 else f"are only {rows:,} training rows"
        raise InputError(f"k is {k}, but there {there}. Choose k from 1 to {rows}.")
    way_out = f"Choose k from 1 to {rows - 1}." if rows > 1 else "Add more rows."
    raise InputError(f"k is {k}, but each row has only {counted(rows - 1, 'other row')}. {way_out}")


class Index:
    """Training points, each distinct one kept once. With a target, searches also sum it over long ties."""

    def __init__(self, points: np.ndarray, norm: Norm, target: Target | None = None) -> None:
        self.points = points
        self.norm = norm
        self.target = target
        firsts, self.groups = distinct_rows(points)
        self.distinct = points if len(firsts) == len(points) else points[firsts]
        self._point_groups = _point_groups(self.groups, len(firsts), target)
        self._squares_safely = squares_safely(self.distinct)

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def _tree(self) -> TreeSearch:
        return TreeSearch(self.distinct)

    @cached_property
    def _brute(self) -> BruteSearch:
        return BruteSearch(self.distinct)

    def search(self, queries: np.ndarray, k: int, own: np.ndarray | None = None) -> NeighborLists:
        """The k nearest rows to each query. `own` gives the training row that a query is, or -1."""
        count = len(queries)
        own = np.full(count, -1) if own is None else own.astype(np.int64)
        others = bool(count and own.max() >= 0)
        require_k(k, len(self), others)
        neighbors = lists.blank(count, k, self._point_groups.width)
        query_groups, places = self._places(queries, own)
        norm = self.norm
        points = min(int(k) + others, len(self.distinct))
        if norm.root and not (self._squares_safely and (places is self.distinct or squares_safely(places))):
            norm = careful_euclidean(norm)
        request = Request(self._point_groups, norm, query_groups, places, points, neighbors)
        by_brute = brute_wins(self.distinct, request, lambda: self._tree.nodes_read(request))
        left = self._brute.search(request) if by_brute else np.arange(len(places))
        if len(left):
            self._tree.search(request, left)
        if self.target and others:
            self._take_out_own(neighbors, own, self.target)
        return lists.packed(neighbors)

    def _take_out_own(self, neighbors: NeighborLists, own: np.ndarray, target: Target) -> None:
        """A long tie at distance 0 was summed with the query's own row in it."""
        at = np.flatnonzero((own >= 0) & (neighbors.edge_size > 0) & (neighbors.distances[:, -1] == 0))
        values = target.values[own[at]]
        first, last = neighbors.edge_spans[at].T
        neighbors.edge_classes[last] = target.classes[own[at]]
        neighbors.edge_sums[last] = -values
        neighbors.edge_spans[at, 1] += 1
        if target.is_regression and len(at):
            # Subtracting a huge target leaves only rounding error of the others in its tie, so sum them again.
            dwarfing = np.abs(values) > 1e6 * np.abs(neighbors.edge_sums[first] - values)
            for query in at[dwarfing & (np.abs(values) > 1e3 * np.median(np.abs(target.values)))]:
                rows = self.search(
                    self.points[own[[query]]], int(neighbors.edge_size[query]), own[[query]]
                ).rows
                neighbors.edge_sums[slice(*neighbors.edge_spans[query])] = target.values[rows].sum(), 0

    def _places(self, queries: np.ndarray, own: np.ndarray) -> tuple[QueryGroups, np.ndarray]:
        if queries is self.points:
            return QueryGroups(self._point_groups.starts, self._point_groups.rows, own), self.distinct
        if len(self.distinct) > 0.8 * len(self) or not len(queries):  # Then queries seldom repeat either.
            numbers = np.arange(len(queries) + 1, dtype=np.int32)
            return QueryGroups(numbers, numbers[:-1], own), queries
        firsts, groups = distinct_rows(queries)
        return QueryGroups(*_members(groups, len(firsts)), own), queries[firsts]

    def affordable(self, seconds: float, k: int) -> int:
        """About how many queries can be answered in this time. The same on every machine."""
        return max(1, int(seconds / seconds_per_query(self.distinct.shape, self.norm, int(k))))

    def batch_size(self, k: int, seconds: float = 0.5) -> int:
        """How many queries can be searched and tallied at once, in bounded memory and about this time."""
        by_time = max(round(2048 * seconds), self.affordable(seconds, k))
        return max(1, min(BATCH_CELLS // max(int(k), self._point_groups.width), by_time))

    def batches(self, count: int, k: int) -> Iterator[slice]:
        size = self.batch_size(k)
        return (slice(start, start + size) for start in range(0, count, size))


def _members(groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Where each group starts in a list of the rows by group, and that list."""
    numbers = np.arange(len(groups) + 1, dtype=np.int32)
    if count == len(groups):
        return numbers, numbers[:-1]
    members = csr_array((np.ones(len(groups), bool), (groups, numbers[:-1])))
    return members.indptr.astype(np.int32), members.indices.astype(np.int32)


def _point_groups(groups: np.ndarray, count: int, target: Target | None) -> PointGroups:
    starts, rows = _members(groups, count)
    if target is None:
        return PointGroups(starts, rows, np.zeros(count + 1, np.int32), np.empty(0, np.int32), np.empty(0), 0)
    if count == len(groups):
        return PointGroups(starts, rows, starts, target.classes, target.values, target.width)
    sums = csr_array((target.values, (groups, target.classes)), shape=(count, target.width))
    return PointGroups(
        starts, rows, sums.indptr.astype(np.int32), sums.indices.astype(np.int32), sums.data, target.width
    )
