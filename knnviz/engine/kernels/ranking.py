"""Cutting down and sorting a query's candidates."""

import numpy as np

from knnviz.engine.kernels.jit import inline, unsigned, vector_step
from knnviz.engine.kernels.lanes import LANES, count_bits, load
from knnviz.engine.kernels.records import Shortlist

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
        counts[unsigned((ranks[i] - low) * density)] += 1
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
            place = unsigned(last - counts[last])
            ranks[place], ids[place] = work.ranks[i], work.ids[i]
            counts[last] += 1
        return
    low, density = _spread(work.ranks, size, counts)
    before = fullest = 0
    for i in range(size):
        fullest = max(fullest, counts[i])
        counts[i], before = before, before + counts[i]
    for i in range(size):
        bucket = unsigned((work.ranks[i] - low) * density)
        place = unsigned(counts[bucket])
        ranks[place], ids[place] = work.ranks[i], work.ids[i]
        counts[bucket] += 1
    for _ in range(2):  # Bubbling, with no branch to guess wrong, settles the many buckets of two or three.
        rank, point = ranks[0], ids[0]
        for i in range(1, size):
            other, other_point = ranks[unsigned(i)], ids[unsigned(i)]
            swap = (point ^ other_point) * (rank > other)
            ranks[unsigned(i - 1)], ids[unsigned(i - 1)] = min(rank, other), point ^ swap
            rank, point = max(rank, other), other_point ^ swap
        ranks[size - 1], ids[size - 1] = rank, point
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
