"""From candidates to a neighbour list. Every search path ends here, so the tie rule stands once."""

import math

import numpy as np

from knnviz.engine.kernels.jit import inline, vector_step
from knnviz.engine.kernels.lanes import LANES, count_bits, load
from knnviz.engine.kernels.records import Askers, Copies, Found, Norm, Shortlist

# Covers the rounding by which a bound and the rank it is compared with may differ.
MARGIN = 1 + 1e-12


@vector_step
def _spread(ranks: np.ndarray, size: int, counts: np.ndarray) -> tuple[float, float]:
    """Count ranks into `size` even buckets. Returns the lowest rank and the buckets per unit."""
    low = high = ranks[0]
    for i in range(size):
        low, high = min(low, ranks[i]), max(high, ranks[i])
        counts[i] = 0
    density = (size - 0.5) / max(high - low, 1e-299)
    for i in range(size):
        counts[np.uint32((ranks[i] - low) * density)] += 1
    return low, density


@inline
def trim(
    ranks: np.ndarray, ids: np.ndarray, size: int, k: int, slack: float, pad: float, counts: np.ndarray
) -> tuple[int, float]:
    """Drop candidates well past the k-th. Returns how many are left, and a bound for later ones."""
    while True:
        low, density = _spread(ranks, size, counts)
        bucket = seen = 0
        while seen < k:
            seen += counts[bucket]
            bucket += 1
        bound = (low + (bucket + 0.001) / density) * slack + pad
        kept = 0
        for i in range(size):
            rank = ranks[i]
            ranks[kept], ids[kept] = rank, ids[i]
            kept += rank <= bound
        if kept == size or kept <= k + k // 2 + 4:
            return kept, bound
        size = kept


@inline
def sort(work: Shortlist, size: int) -> None:
    """Sort the candidates by rank: into buckets, then within them."""
    ranks, ids, counts = work.sorted_ranks, work.sorted_ids, work.counts
    if size <= LANES:  # Few enough to place each by counting those at or below it, with no branch.
        for i in range(LANES):
            counts[i] = 0
        every, used = load(work.ranks, 0), (1 << size) - 1
        for i in range(size):
            last = count_bits((every <= work.ranks[i]) & used) - 1
            place = np.uint32(last - counts[last])
            ranks[place], ids[place] = work.ranks[i], work.ids[i]
            counts[last] += 1
        return
    low, density = _spread(work.ranks, size, counts)
    before = fullest = 0
    for i in range(size):
        fullest = max(fullest, counts[i])
        counts[i], before = before, before + counts[i]
    for i in range(size):
        bucket = np.uint32((work.ranks[i] - low) * density)
        place = np.uint32(counts[bucket])
        ranks[place], ids[place] = work.ranks[i], work.ids[i]
        counts[bucket] += 1
    gap = fullest // 16 | 1  # Shell's gaps keep a crowded bucket from taking quadratic time.
    while True:
        for i in range(gap, size):
            rank, point, j = ranks[i], ids[i], i
            while j >= gap and ranks[j - gap] > rank:
                ranks[j], ids[j] = ranks[j - gap], ids[j - gap]
                j -= gap
            ranks[j], ids[j] = rank, point
        if gap == 1:
            return
        gap = gap // 3 | 1


@inline
def emit(
    work: Shortlist, size: int, place: int, askers: Askers, copies: Copies, norm: Norm, found: Found
) -> None:
    """Write the list of each query at a place, from the sorted candidates: by distance, then row number."""
    lone = len(askers.queries) < len(askers.starts)  # Then skipping the look-ups saves a cache miss each.
    first, last = (place, place + 1) if lone else (askers.starts[place], askers.starts[place + 1])
    for asker in range(first, last):
        query = asker if lone else askers.queries[asker]
        _write(work, size, askers.own[query], copies, norm, found, query)


@inline
def _write(
    work: Shortlist, size: int, own: int, copies: Copies, norm: Norm, found: Found, query: int
) -> None:
    """One query's list, a tie at a time, without row `own`."""
    ranks, ids, lone = work.sorted_ranks, work.sorted_ids, len(copies.rows) < len(copies.starts)
    rows, distances, tied, k = (
        found.rows[query],
        found.distances[query],
        found.tied[query],
        found.rows.shape[1],
    )
    filled = end = 0
    while filled < k:
        start, first = end, filled
        limit = norm.zero if ranks[start] <= norm.zero else ranks[start] * norm.tie
        tie_size = -1 if start == 0 and own >= 0 else 0
        while end < size and ranks[end] <= limit:
            rank, point = ranks[end], np.int64(ids[end])
            distance = 0.0 if rank <= norm.zero else (math.sqrt(rank) if norm.root else rank) * norm.unit
            member, last = (point, point + 1) if lone else (copies.starts[point], copies.starts[point + 1])
            tie_size += last - member
            while member < last:
                row = member if lone else copies.rows[member]
                member += 1
                if row == own:  # Duplicates can outrank the row itself, so drop it by number.
                    continue
                if filled < k:
                    tied[filled] = filled > first
                    filled += 1
                elif row > rows[k - 1]:
                    break
                slot = filled - 1
                while slot > first and rows[slot - 1] > row:
                    rows[slot], distances[slot] = rows[slot - 1], distances[slot - 1]
                    slot -= 1
                rows[slot], distances[slot] = row, distance
            end += 1
        if tie_size > filled - first:
            found.edge_size[query] = tie_size
            for i in range(start, end):
                for j in range(copies.sum_starts[ids[i]], copies.sum_starts[ids[i] + 1]):
                    found.edge_sums[query, copies.classes[j]] += copies.sums[j]
