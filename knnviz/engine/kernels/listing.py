"""From sorted candidates to neighbour lists. Every search path ends here, so the tie rule stands once."""

import math

import numpy as np

from knnviz.engine.kernels.jit import inline, step, unsigned, whole
from knnviz.engine.kernels.records import NeighborLists, Norm, PointGroups, QueryGroups, Shortlist

_NO_ROW = 2**62


@inline
def emit(
    work: Shortlist,
    size: int,
    place: int,
    askers: QueryGroups,
    copies: PointGroups,
    norm: Norm,
    found: NeighborLists,
) -> None:
    """Write the list of each query at a place, a tie at a time: by distance, then row number."""
    ranks, ids, starts, k = work.sorted_ranks, work.sorted_ids, copies.starts, found.rows.shape[1]
    # Where nothing repeats, skipping the look-ups saves a cache miss each.
    lone_query, lone_row = len(askers.queries) < len(askers.starts), len(copies.rows) < len(starts)
    first, last = (place, place + 1) if lone_query else (askers.starts[place], askers.starts[place + 1])
    for asker in range(first, last):
        query = asker if lone_query else askers.queries[asker]
        rows, distances, tied = found.rows[query], found.distances[query], found.tied[query]
        own, filled, end = askers.own[query], whole(0), 0
        while filled < k:
            start, end, rank = end, end + 1, ranks[unsigned(end)]
            limit = norm.zero if rank <= norm.zero else rank * norm.tie
            while end < size and ranks[unsigned(end)] <= limit:
                end += 1
            if lone_row and end == start + 1:
                row, slot = ids[unsigned(start)], unsigned(filled)
                rows[slot], distances[slot], tied[slot] = row, _distance(rank, norm), False
                filled += row != own
                continue
            count = -1 if start == 0 and own >= 0 else 0  # A query's own row is in its first tie.
            for i in range(start, end):
                count += starts[ids[i] + 1] - starts[ids[i]]
            room = min(count, k - filled)
            for slot in range(filled, filled + room):
                rows[slot], tied[slot] = _NO_ROW, slot > filled
            _list_tie(work, start, end, own, copies, norm, rows, distances, filled, room)
            if count > room:
                found.edge_size[query] = count
                _sum_edge(ids, start, end, copies, found, query)
            filled += room


@inline
def _list_tie(
    work: Shortlist,
    start: int,
    end: int,
    own: int,
    copies: PointGroups,
    norm: Norm,
    rows: np.ndarray,
    distances: np.ndarray,
    first: int,
    room: int,
) -> None:
    """List a tie's lowest rows. Those at one point are in order; those at several are merged through a heap."""
    merging, slot = end > start + 1, first
    for i in range(start, end):
        point, distance = work.sorted_ids[i], _distance(work.sorted_ranks[i], norm)
        for member in range(copies.starts[point], copies.starts[point + 1]):
            row = whole(copies.rows[member])
            if row == own:  # Duplicates can outrank the row itself, so drop it by number.
                continue
            if slot == first + room or row > rows[slot]:
                break
            if merging:
                _replace_highest(rows, distances, first, room, row, distance)
            else:
                rows[slot], distances[slot], slot = row, distance, slot + 1
    for back in range(1, room * merging):
        slot = first + room - back
        row, distance = rows[slot], distances[slot]
        rows[slot], distances[slot] = rows[first], distances[first]
        _replace_highest(rows, distances, first, room - back, row, distance)


@inline
def _distance(rank: float, norm: Norm) -> float:
    return 0.0 if rank <= norm.zero else (math.sqrt(rank) if norm.root else rank) * norm.unit


@inline
def _sum_edge(
    ids: np.ndarray, start: int, end: int, copies: PointGroups, found: NeighborLists, query: int
) -> None:
    """Note these points' targets: one by one or, where that would take more room, summed by class."""
    first, width, entries = found.edge_spans[query, 0], copies.width, 0
    for i in range(start, end):
        entries += copies.sum_starts[ids[i] + 1] - copies.sum_starts[ids[i]]
    found.edge_spans[query, 1], slot = first + min(entries, width), first
    for label in range(min(entries, width)):
        found.edge_classes[first + label], found.edge_sums[first + label] = label, 0
    for i in range(start, end):
        for j in range(copies.sum_starts[ids[i]], copies.sum_starts[ids[i] + 1]):
            at, slot = slot if entries < width else first + copies.classes[j], slot + 1
            found.edge_classes[at] = copies.classes[j]
            found.edge_sums[at] += copies.sums[j]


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
        rows[slot], distances[slot] = rows[child], distances[child]
        slot, child = child, 2 * child - top + 1
    rows[slot], distances[slot] = row, distance
