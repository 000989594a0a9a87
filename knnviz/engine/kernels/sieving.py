"""Searching by matrix product: float32 estimates shortlist, and float64 differences decide."""

import numpy as np

from knnviz.engine.kernels.jit import kernel, vector_step
from knnviz.engine.kernels.ranking import emit, sort, trim
from knnviz.engine.kernels.records import Copies, Found, Norm, Shortlist

RUN = 32


@kernel
def sieve(
    tile: np.ndarray,
    offset: int,
    k: int,
    slack: float,
    pads: np.ndarray,
    bounds: np.ndarray,
    sizes: np.ndarray,
    ranks: np.ndarray,
    ids: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Add a tile's estimates that are under each query's bound to its row of `ranks` and `ids`.

    A query whose row overflows, with ties or with estimates too coarse to tell apart, gets size -1.
    """
    for query in range(len(tile)):
        size, bound = sizes[query], np.float32(bounds[query])
        kept_ranks, kept_ids = ranks[query], ids[query]
        if size < 0:
            continue
        for start in range(0, tile.shape[1], RUN):
            run, under = tile[query, start:], False
            for i in range(RUN):
                under |= run[i] <= bound
            if not under:
                continue
            for i in range(RUN):
                kept_ranks[np.uint32(size)], kept_ids[np.uint32(size)] = run[i], offset + start + i
                size += run[i] <= bound
            if size > len(kept_ranks) - RUN:
                size, bounds[query] = trim(kept_ranks, kept_ids, size, k, slack, pads[query], counts)
                bound = np.float32(bounds[query])
                if size > len(kept_ranks) - 2 * RUN:
                    size = -1
                    break
        sizes[query] = size


@vector_step
def _squared_distance(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for i in range(len(a)):
        total += (a[i] - b[i]) * (a[i] - b[i])
    return total


@kernel
def settle(
    points: np.ndarray,
    copies: Copies,
    norm: Norm,
    queries: np.ndarray,
    own: np.ndarray,
    first: int,
    k: int,
    slack: float,
    pads: np.ndarray,
    sizes: np.ndarray,
    ranks: np.ndarray,
    ids: np.ndarray,
    work: Shortlist,
    found: Found,
) -> None:
    """Measure each shortlist exactly, and fill `found` from query `first` on."""
    for i in range(len(sizes)):
        if sizes[i] >= 0:
            size, _ = trim(ranks[i], ids[i], sizes[i], k, slack, pads[i], work.counts)
            for j in range(size):
                work.ranks[j] = _squared_distance(points[ids[i, j]], queries[first + i])
                work.ids[j] = ids[i, j]
            sort(work, size)
            emit(work, size, own[first + i], copies, norm, found, first + i)
