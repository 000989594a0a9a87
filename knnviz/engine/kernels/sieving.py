"""Searching by matrix product: float32 estimates shortlist, and float64 differences decide."""

from typing import NamedTuple

import numpy as np

from knnviz.engine.kernels.jit import kernel, step, unsigned, vector_step
from knnviz.engine.kernels.lanes import LANES, load, lowest_bit
from knnviz.engine.kernels.listing import emit
from knnviz.engine.kernels.ranking import sort, trim
from knnviz.engine.kernels.records import NeighborLists, Norm, PointGroups, QueryGroups, Shortlist


class Sieve(NamedTuple):
    """The shortlists of a block of places. One that overflows, with ties or coarse estimates, is closed."""

    k: int
    slack: float  # an estimate up to the k-th * slack + pad may be a true neighbour
    pads: np.ndarray  # (places,)
    bounds: np.ndarray  # (places, padded to whole lanes) float32; -inf once closed
    sizes: np.ndarray  # (places,)
    ranks: np.ndarray  # (places, capacity)
    ids: np.ndarray  # (places, capacity)
    counts: np.ndarray  # working space


@step
def _tighten(sieve: Sieve, place: int) -> None:
    ranks, ids = sieve.ranks[place], sieve.ids[place]
    size, bound = trim(ranks, ids, sieve.sizes[place], sieve.k, sieve.slack, sieve.pads[place], sieve.counts)
    sieve.sizes[place], sieve.bounds[place] = size, bound if size <= len(ranks) - 2 * LANES else -np.inf


@kernel
def sift_rows(tile: np.ndarray, first_point: int, sieve: Sieve) -> None:
    """Shortlist from a tile with a row for each place and a column for each point."""
    width, room = tile.shape[1], sieve.ranks.shape[1] - LANES
    for place in range(len(sieve.sizes)):
        row, ranks, ids = tile[place], sieve.ranks[place], sieve.ids[place]
        for start in range(0, width, LANES):
            within = load(row, start) <= sieve.bounds[place]
            if within:
                size = sieve.sizes[place]
                while within:
                    column, within = start + lowest_bit(within), within & (within - 1)
                    ranks[unsigned(size)], ids[unsigned(size)] = (
                        row[unsigned(column)],
                        first_point + column,
                    )
                    size += 1
                sieve.sizes[place] = size
                if size > room:
                    _tighten(sieve, place)


@kernel
def sift_columns(tile: np.ndarray, first_point: int, sieve: Sieve) -> None:
    """Shortlist from a tile with a row for each point and a column for each place."""
    width, room = tile.shape[1], sieve.ranks.shape[1] - LANES
    for point in range(len(tile)):
        row = tile[point]
        for start in range(0, width, LANES):
            within = load(row, start) <= load(sieve.bounds, start)
            while within:
                place, within = start + lowest_bit(within), within & (within - 1)
                size = unsigned(sieve.sizes[place])
                sieve.ranks[place, size], sieve.ids[place, size] = row[place], first_point + point
                sieve.sizes[place] += 1
                if size >= room:
                    _tighten(sieve, place)


@vector_step
def _squared_distance(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for i in range(len(a)):
        total += (a[i] - b[i]) * (a[i] - b[i])
    return total


@kernel
def settle(
    points: np.ndarray,
    copies: PointGroups,
    norm: Norm,
    askers: QueryGroups,
    places: np.ndarray,
    first: int,
    sieve: Sieve,
    work: Shortlist,
    found: NeighborLists,
) -> None:
    """Measure each open shortlist exactly, and fill `found` from place `first` on."""
    for i in range(len(sieve.sizes)):
        if sieve.bounds[i] > -np.inf:
            _tighten(sieve, i)
        if sieve.bounds[i] > -np.inf:
            size = sieve.sizes[i]
            for j in range(size):
                work.ranks[j], work.ids[j] = (
                    _squared_distance(points[sieve.ids[i, j]], places[first + i]),
                    sieve.ids[i, j],
                )
            sort(work, size)
            emit(work, size, first + i, askers, copies, norm, found)
