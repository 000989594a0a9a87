"""Brute-force search by matrix product: float32 estimates shortlist, and float64 differences decide."""

from typing import NamedTuple

import numpy as np

from knnviz.engine.kernels.jit import kernel, step, unsigned, vector_step
from knnviz.engine.kernels.records import NeighborLists, Norm, PointGroups, QueryGroups, Shortlist
from knnviz.engine.kernels.shortlist import sort, trim
from knnviz.engine.kernels.simd import LANES, load, lowest_bit
from knnviz.engine.kernels.ties import write_neighbors


class CandidateBuffer(NamedTuple):
    """The shortlists of a block of places. One that overflows, with ties or coarse estimates, is closed."""

    k: int
    slack: float  # an estimate up to the k-th * slack + pad may be a true neighbour
    pads: np.ndarray  # (places,)
    bounds: np.ndarray  # (places, padded to whole lanes) float32; -inf once closed
    sizes: np.ndarray  # (places,)
    rdists: np.ndarray  # (places, capacity)
    ids: np.ndarray  # (places, capacity)
    counts: np.ndarray  # working space


@step
def _tighten(buffer: CandidateBuffer, place: int) -> None:
    rdists, ids = buffer.rdists[place], buffer.ids[place]
    size, bound = trim(
        rdists, ids, buffer.sizes[place], buffer.k, buffer.slack, buffer.pads[place], buffer.counts
    )
    buffer.sizes[place] = size
    buffer.bounds[place] = bound if size <= len(rdists) - 2 * LANES else -np.inf


@kernel
def filter_tile(tile: np.ndarray, first_point: int, buffer: CandidateBuffer) -> None:
    """Shortlist from a tile with a row for each place and a column for each point."""
    width = tile.shape[1]
    room = buffer.rdists.shape[1] - LANES
    for place in range(len(buffer.sizes)):
        row = tile[place]
        rdists = buffer.rdists[place]
        ids = buffer.ids[place]
        for start in range(0, width, LANES):
            within = load(row, start) <= buffer.bounds[place]
            if within:
                size = buffer.sizes[place]
                while within:
                    column = start + lowest_bit(within)
                    within &= within - 1  # Clears the lowest bit.
                    rdists[unsigned(size)] = row[unsigned(column)]
                    ids[unsigned(size)] = first_point + column
                    size += 1
                buffer.sizes[place] = size
                if size > room:
                    _tighten(buffer, place)


@kernel
def filter_tile_transposed(tile: np.ndarray, first_point: int, buffer: CandidateBuffer) -> None:
    """Shortlist from a tile with a row for each point and a column for each place."""
    width = tile.shape[1]
    room = buffer.rdists.shape[1] - LANES
    for point in range(len(tile)):
        row = tile[point]
        for start in range(0, width, LANES):
            within = load(row, start) <= load(buffer.bounds, start)
            while within:
                place = start + lowest_bit(within)
                within &= within - 1  # Clears the lowest bit.
                size = unsigned(buffer.sizes[place])
                buffer.rdists[place, size] = row[place]
                buffer.ids[place, size] = first_point + point
                buffer.sizes[place] += 1
                if size >= room:
                    _tighten(buffer, place)


@vector_step
def _squared_distance(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for i in range(len(a)):
        total += (a[i] - b[i]) * (a[i] - b[i])
    return total


@kernel
def rerank(
    points: np.ndarray,
    point_groups: PointGroups,
    norm: Norm,
    query_groups: QueryGroups,
    places: np.ndarray,
    first: int,
    buffer: CandidateBuffer,
    work: Shortlist,
    neighbors: NeighborLists,
) -> None:
    """Measure each open shortlist exactly, and fill `neighbors` from place `first` on."""
    for i in range(len(buffer.sizes)):
        if buffer.bounds[i] > -np.inf:
            _tighten(buffer, i)
        if buffer.bounds[i] > -np.inf:
            size = buffer.sizes[i]
            for j in range(size):
                work.rdists[j] = _squared_distance(points[buffer.ids[i, j]], places[first + i])
                work.ids[j] = buffer.ids[i, j]
            sort(work, size)
            write_neighbors(work, size, first + i, query_groups, point_groups, norm, neighbors)
