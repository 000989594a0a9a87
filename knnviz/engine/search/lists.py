"""Neighbour lists: the request to fill them, and how they are made, cut and packed."""

from typing import NamedTuple

import numpy as np

from knnviz.engine.kernels.records import NeighborLists, Norm, PointGroups, QueryGroups


class Request(NamedTuple):
    """What a search path is asked to do."""

    point_groups: PointGroups
    norm: Norm
    query_groups: QueryGroups
    places: np.ndarray  # (places, d) where the queries stand
    k: int  # how many distinct points are sure to fill a list
    neighbors: NeighborLists  # filled in place


def blank(count: int, k: int, classes: int) -> NeighborLists:
    """Lists for a search to fill. Each query's tie has room for every class and its own row, and seldom touches it."""
    room = classes + 1 if classes else 0
    starts = np.arange(0, count * room, room).repeat(2) if room else np.zeros(2 * count, np.int64)
    return NeighborLists(
        rows=np.empty((count, k), np.int64),
        distances=np.empty((count, k)),
        tied=np.empty((count, k), bool),
        edge_size=np.zeros(count, np.int64),
        edge_spans=starts.reshape(-1, 2),
        edge_classes=np.empty(count * room, np.int32),
        edge_sums=np.empty(count * room),
    )


def packed(neighbors: NeighborLists) -> NeighborLists:
    """The same lists without the unused room, where that is more than the lists themselves."""
    if len(neighbors.edge_sums) <= neighbors.rows.size:
        return neighbors
    starts = neighbors.edge_spans[:, 0]
    lengths = np.diff(neighbors.edge_spans)[:, 0]
    ends = lengths.cumsum()
    used = np.arange(ends[-1]) + (starts - ends + lengths).repeat(lengths)
    spans = np.column_stack([ends - lengths, ends])
    return neighbors._replace(
        edge_spans=spans, edge_classes=neighbors.edge_classes[used], edge_sums=neighbors.edge_sums[used]
    )


def some(neighbors: NeighborLists, queries: slice) -> NeighborLists:
    *by_query, classes, sums = neighbors
    return NeighborLists(*(part[queries] for part in by_query), classes, sums)  # type: ignore[call-arg]
