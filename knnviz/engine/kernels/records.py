"""The records that kernels read and fill."""

from typing import NamedTuple

import numpy as np

SQUARES = 0
SUM = 1
LARGEST = 2


class Norm(NamedTuple):
    """How differences become a distance. Kernels order rows by *rdist*.

    As in scikit-learn, that is the reduced distance: the distance before its root is taken and its unit applied.
    """

    reduction: int  # SQUARES, SUM or LARGEST of the absolute differences
    p: float  # if not 0, the reduction only screens rows, and the rdist is their Minkowski distance of this power
    screen_ratio: float  # the reduction is at most this many times the rdist
    root: bool
    unit: float
    tie: float  # rdists up to this many times the smallest of them are tied
    zero: float  # rdists up to this are rounding noise, and count as 0


class PointGroups(NamedTuple):
    """The training rows that stand at each distinct point, and the sum of their targets by class."""

    starts: np.ndarray  # (points + 1,) into rows
    rows: np.ndarray  # (n,) ascending within a point
    sum_starts: np.ndarray  # (points + 1,) into classes and sums
    classes: np.ndarray
    sums: np.ndarray
    width: int  # how many classes there are


class Tree(NamedTuple):
    """A k-d tree, searched five levels at a step: a node holds the boxes of LANES children, a leaf LANES points.

    Nodes are numbered from the root, and leaves follow them. Values lie column by column, padded with infinity.
    """

    children: np.ndarray  # (nodes,) the number of each node's first child
    boxes: np.ndarray  # (nodes, d, 2, LANES) lowest and highest corner
    blocks: np.ndarray  # (leaves, d, LANES)
    ids: np.ndarray  # (points,) the point in each place


class Cuts(NamedTuple):
    """The splits that made a tree. Part 1 is all the points, and a cut before leaf m leaves parts 2m and 2m + 1."""

    spans: np.ndarray  # (parts, 2) a range of leaves
    middles: np.ndarray  # (parts,) the leaf that it is cut before; 0 in a leaf
    axes: np.ndarray  # (parts,)
    values: np.ndarray  # (parts,)


class QueryGroups(NamedTuple):
    """The queries that stand at each distinct place, so that it is searched once."""

    starts: np.ndarray  # (places + 1,) into queries
    queries: np.ndarray
    own: np.ndarray  # (queries,) the row that each leaves out, or -1


class Shortlist(NamedTuple):
    """Working space for one query's candidates."""

    rdists: np.ndarray
    ids: np.ndarray
    sorted_rdists: np.ndarray
    sorted_ids: np.ndarray
    counts: np.ndarray


class TraversalStack(NamedTuple):
    """Working space for one query's way through the tree."""

    reduced: np.ndarray  # (LANES,) to the children or points of the node in hand
    gaps: np.ndarray  # a stack: the reduction to each node that is still to be read
    nodes: np.ndarray


class NeighborLists(NamedTuple):
    """Each query's k nearest rows, and what a vote needs to know of rows tied with the last of them."""

    rows: np.ndarray  # (queries, k)
    distances: np.ndarray  # (queries, k)
    tied: np.ndarray  # (queries, k) true where a row ties with the one before it
    edge_size: np.ndarray  # (queries,) rows in the last tie if it runs past the list, else 0
    edge_spans: np.ndarray  # (queries, 2) the stretch of the next two that holds the targets of those rows
    edge_classes: np.ndarray
    edge_sums: np.ndarray  # each to be added to its class, which may come more than once
