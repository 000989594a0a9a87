"""Cutting down and sorting a query's candidates."""

import numpy as np

from knnviz.engine.kernels.jit import inline, unsigned, vector_step
from knnviz.engine.kernels.records import Shortlist
from knnviz.engine.kernels.simd import LANES, count_bits, load

# Covers the rounding by which a bound and the rdist it is compared with may differ.
MARGIN = 1 + 1e-12


@vector_step
def _spread(rdists: np.ndarray, size: int, counts: np.ndarray) -> tuple[float, float]:
    """Count rdists into `size` even buckets. Returns the lowest rdist and the buckets per unit."""
    low = high = rdists[0]
    for i in range(size):
        low, high = min(low, rdists[i]), max(high, rdists[i])
        counts[i] = 0
    density = (size - 0.5) / max(high - low, 1e-299)
    for i in range(size):
        counts[unsigned((rdists[i] - low) * density)] += 1
    return low, density


@inline
def trim(
    rdists: np.ndarray, ids: np.ndarray, size: int, k: int, slack: float, pad: float, counts: np.ndarray
) -> tuple[int, float]:
    """Drop candidates well past the k-th. Returns how many are left, and a bound for later ones."""
    while True:
        low, density = _spread(rdists, size, counts)
        bucket = seen = 0
        while seen < k:
            seen += counts[bucket]
            bucket += 1
        bound = (low + (bucket + 0.001) / density) * slack + pad
        remaining = 0
        for i in range(size):
            rdist = rdists[i]
            rdists[remaining], ids[remaining] = rdist, ids[i]
            remaining += rdist <= bound
        if remaining == size or remaining <= k + k // 2 + 4:
            return remaining, bound
        size = remaining


@inline
def sort(work: Shortlist, size: int) -> None:
    """Sort the candidates by rdist: into buckets, then within them."""
    rdists = work.sorted_rdists
    ids = work.sorted_ids
    counts = work.counts
    if size <= LANES:  # Few enough to place each by counting those at or below it, with no branch.
        for i in range(LANES):
            counts[i] = 0
        every, used = load(work.rdists, 0), (1 << size) - 1
        for i in range(size):
            last = count_bits((every <= work.rdists[i]) & used) - 1
            place = unsigned(last - counts[last])
            rdists[place] = work.rdists[i]
            ids[place] = work.ids[i]
            counts[last] += 1
        return
    low, density = _spread(work.rdists, size, counts)
    before = fullest = 0
    for i in range(size):
        fullest = max(fullest, counts[i])
        counts[i], before = before, before + counts[i]
    for i in range(size):
        bucket = unsigned((work.rdists[i] - low) * density)
        place = unsigned(counts[bucket])
        rdists[place] = work.rdists[i]
        ids[place] = work.ids[i]
        counts[bucket] += 1
    for _ in range(2):  # Bubbling, with no branch to guess wrong, settles the many buckets of two or three.
        rdist, point = rdists[0], ids[0]
        for i in range(1, size):
            other = rdists[unsigned(i)]
            other_point = ids[unsigned(i)]
            swap = (point ^ other_point) * (rdist > other)
            rdists[unsigned(i - 1)] = min(rdist, other)
            ids[unsigned(i - 1)] = point ^ swap
            rdist, point = max(rdist, other), other_point ^ swap
        rdists[size - 1], ids[size - 1] = rdist, point
    gap = fullest // 16 | 1  # Shell's gaps keep a crowded bucket from taking quadratic time.
    while True:
        for i in range(gap, size):
            rdist = rdists[i]
            point = ids[i]
            j = i
            while j >= gap and rdists[j - gap] > rdist:
                rdists[j], ids[j] = rdists[j - gap], ids[j - gap]
                j -= gap
            rdists[j], ids[j] = rdist, point
        if gap == 1:
            return
        gap = gap // 3 | 1
