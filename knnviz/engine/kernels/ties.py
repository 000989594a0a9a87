"""From sorted candidates to neighbour lists. Every search path ends here, so the tie rule stands once."""

import math

import numpy as np

from knnviz.engine.kernels.jit import inline, int64, step, unsigned
from knnviz.engine.kernels.records import NeighborLists, Norm, PointGroups, QueryGroups, Shortlist

_NO_ROW = 2**62


@inline
def write_neighbors(
    work: Shortlist,
    size: int,
    place: int,
    query_groups: QueryGroups,
    point_groups: PointGroups,
    norm: Norm,
    neighbors: NeighborLists,
) -> None:
    """Write the list of each query at a place, a tie at a time: by distance, then row number."""
    rdists = work.sorted_rdists
    ids = work.sorted_ids
    starts = point_groups.starts
    k = neighbors.rows.shape[1]
    # Where nothing repeats, skipping the look-ups saves a cache miss each.
    queries_distinct = len(query_groups.queries) < len(query_groups.starts)
    rows_distinct = len(point_groups.rows) < len(starts)
    first, last = (
        (place, place + 1)
        if queries_distinct
        else (query_groups.starts[place], query_groups.starts[place + 1])
    )
    for position in range(first, last):
        query = position if queries_distinct else query_groups.queries[position]
        rows = neighbors.rows[query]
        distances = neighbors.distances[query]
        tied = neighbors.tied[query]
        own = query_groups.own[query]
        filled = int64(0)
        end = 0
        while filled < k:
            start = end
            rdist = rdists[unsigned(start)]
            end += 1
            limit = norm.zero if rdist <= norm.zero else rdist * norm.tie
            while end < size and rdists[unsigned(end)] <= limit:
                end += 1
            if rows_distinct and end == start + 1:
                row, slot = ids[unsigned(start)], unsigned(filled)
                rows[slot] = row
                distances[slot] = _distance(rdist, norm)
                tied[slot] = False
                filled += row != own
                continue
            count = -1 if start == 0 and own >= 0 else 0  # A query's own row is in its first tie.
            for i in range(start, end):
                count += starts[ids[i] + 1] - starts[ids[i]]
            room = min(count, k - filled)
            for slot in range(filled, filled + room):
                rows[slot], tied[slot] = _NO_ROW, slot > filled
            _list_tie(work, start, end, own, point_groups, norm, rows, distances, filled, room)
            if count > room:
                neighbors.edge_size[query] = count
                _sum_edge(ids, start, end, point_groups, neighbors, query)
            filled += room


@inline
def _list_tie(
    work: Shortlist,
    start: int,
    end: int,
    own: int,
    point_groups: PointGroups,
    norm: Norm,
    rows: np.ndarray,
    distances: np.ndarray,
    first: int,
    room: int,
) -> None:
    """List a tie's lowest rows. Those at one point are in order; those at several are merged through a heap."""
    merging, slot = end > start + 1, first
    for i in range(start, end):
        point = work.sorted_ids[i]
        distance = _distance(work.sorted_rdists[i], norm)
        for member in range(point_groups.starts[point], point_groups.starts[point + 1]):
            row = int64(point_groups.rows[member])
            if row == own:  # Duplicates can outrank the row itself, so drop it by number.
                continue
            if slot == first + room or row > rows[slot]:
                break
            if merging:
                _replace_highest(rows, distances, first, room, row, distance)
            else:
                rows[slot], distances[slot] = row, distance
                slot += 1
    for back in range(1, room * merging):
        slot = first + room - back
        row, distance = rows[slot], distances[slot]
        rows[slot] = rows[first]
        distances[slot] = distances[first]
        _replace_highest(rows, distances, first, room - back, row, distance)


@inline
def _distance(rdist: float, norm: Norm) -> float:
    return 0.0 if rdist <= norm.zero else (math.sqrt(rdist) if norm.root else rdist) * norm.unit


@inline
def _sum_edge(
    ids: np.ndarray, start: int, end: int, point_groups: PointGroups, neighbors: NeighborLists, query: int
) -> None:
    """Note these points' targets: one by one or, where that would take more room, summed by class."""
    first = neighbors.edge_spans[query, 0]
    width = point_groups.width
    entries = 0
    for i in range(start, end):
        entries += point_groups.sum_starts[ids[i] + 1] - point_groups.sum_starts[ids[i]]
    neighbors.edge_spans[query, 1] = first + min(entries, width)
    slot = first
    for label in range(min(entries, width)):
        neighbors.edge_classes[first + label] = label
        neighbors.edge_sums[first + label] = 0
    for i in range(start, end):
        for j in range(point_groups.sum_starts[ids[i]], point_groups.sum_starts[ids[i] + 1]):
            at = slot if entries < width else first + point_groups.classes[j]
            slot += 1
            neighbors.edge_classes[at] = point_groups.classes[j]
            neighbors.edge_sums[at] += point_groups.sums[j]


@step
def _replace_highest(
    rows: np.ndarray, distances: np.ndarray, top: int, size: int, row: int, distance: float
) -> None:
    """The `size` rows from `top` on are a heap, with the highest first."""
    slot, child = top, top + 1
    while child < top + size:
        child += child + 1 < top + size and rows[child + 1] > rows[child]
        if rows[child] < row:
            break
        rows[slot] = rows[child]
        distances[slot] = distances[child]
        slot, child = child, 2 * child - top + 1
    rows[slot], distances[slot] = row, distance
