"""Searching the k-d tree, in float64, under any Minkowski norm."""

from typing import Any

import numpy as np

from knnviz.engine.kernels.jit import inline, kernel, unsigned
from knnviz.engine.kernels.lanes import LANES, load, lowest_bit, splat, store
from knnviz.engine.kernels.listing import emit
from knnviz.engine.kernels.ranking import MARGIN, sort, trim
from knnviz.engine.kernels.records import (
    SQUARES,
    SUM,
    NeighborLists,
    Norm,
    PointGroups,
    QueryGroups,
    Shortlist,
    TraversalStack,
    Tree,
)

# Beyond every distance, but short of the padding's.
UNBOUNDED = 1.7e308


@inline
def _to_boxes(boxes: np.ndarray, query: np.ndarray, fold: int) -> Any:
    """Fold the gaps to each box. A loop for each fold keeps the total in registers."""
    total = splat(0.0)
    if fold == SQUARES:
        for axis in range(len(query)):
            gap = _gap(boxes, axis, query[axis])
            total = total + gap * gap
    elif fold == SUM:
        for axis in range(len(query)):
            total = total + abs(_gap(boxes, axis, query[axis]))
    else:
        for axis in range(len(query)):
            total = max(total, abs(_gap(boxes, axis, query[axis])))
    return total


@inline
def _gap(boxes: np.ndarray, axis: int, value: float) -> Any:
    return max(min(load(boxes, (2 * axis + 1) * LANES), value), load(boxes, 2 * axis * LANES)) - value


@inline
def _to_points(block: np.ndarray, query: np.ndarray, fold: int) -> Any:
    total = splat(0.0)
    if fold == SQUARES:
        for axis in range(len(query)):
            gap = load(block, axis * LANES) - query[axis]
            total = total + gap * gap
    elif fold == SUM:
        for axis in range(len(query)):
            total = total + abs(load(block, axis * LANES) - query[axis])
    else:
        for axis in range(len(query)):
            total = max(total, abs(load(block, axis * LANES) - query[axis]))
    return total


# largest * (sum of (difference / largest)^p)^(1/p), which neither overflows nor underflows
@inline
def _minkowski(block: np.ndarray, place: int, query: np.ndarray, p: float) -> float:
    largest = total = 0.0
    for axis in range(len(query)):
        largest = max(largest, abs(block[axis, place] - query[axis]))
    if largest == 0:
        return 0.0
    whole = int(p) if p <= 16 and p == int(p) else 0
    for axis in range(len(query)):
        part = abs(block[axis, place] - query[axis]) / largest
        term = part if whole else part**p
        for _ in range(1, whole):
            term *= part
        total += term
    return largest * total ** (1 / p)


@inline
def _push(trail: TraversalStack, depth: int, within: int, first_child: int) -> int:
    """Stack the children whose bits are set. The nearest goes on top, and tightens the bound for the rest."""
    folds, gaps, nodes = trail
    nearest, least = depth, np.inf
    while within:
        lane, within = lowest_bit(within), within & (within - 1)
        gaps[depth], nodes[depth] = folds[lane], first_child + lane
        nearest, least = depth if folds[lane] < least else nearest, min(least, folds[lane])
        depth += 1
    gaps[depth - 1], gaps[nearest] = least, gaps[depth - 1]
    nodes[depth - 1], nodes[nearest] = nodes[nearest], nodes[depth - 1]
    return depth


@inline
def _collect(
    tree: Tree, query: np.ndarray, k: int, bound: float, norm: Norm, work: Shortlist, trail: TraversalStack
) -> tuple[int, int]:
    """Shortlist the points within `bound`, tightening it towards the k-th. Returns how many, and the nodes read."""
    ranks, ids, fold = work.ranks, work.ids, norm.fold
    trail.gaps[0], trail.nodes[0] = 0, 0
    depth, size, full, read = 1, 0, 2 * k + 8, 0
    limit = min(bound * norm.reach, UNBOUNDED)
    while depth:
        depth -= 1
        if trail.gaps[unsigned(depth)] > limit:
            continue
        node = trail.nodes[unsigned(depth)]
        leaf, read = node - len(tree.children), read + 1
        total = (
            _to_boxes(tree.boxes[node], query, fold)
            if leaf < 0
            else _to_points(tree.blocks[leaf], query, fold)
        )
        within = total <= limit
        if not within:
            continue
        store(trail.folds, 0, total)
        if leaf < 0:
            depth = _push(trail, depth, within, tree.children[node])
            continue
        while within:
            lane, within = lowest_bit(within), within & (within - 1)
            rank = _minkowski(tree.blocks[leaf], lane, query, norm.p) if norm.p else trail.folds[lane]
            ranks[unsigned(size)], ids[unsigned(size)] = rank, tree.ids[unsigned(leaf * LANES + lane)]
            size += rank <= bound
        if size >= full:
            size, tighter = trim(ranks, ids, size, k, norm.tie * MARGIN, norm.zero, work.counts)
            bound, full = min(bound, tighter), size + size // 2 + 8
            limit = min(bound * norm.reach, UNBOUNDED)
    return size, read


@kernel
def walk(
    tree: Tree,
    copies: PointGroups,
    norm: Norm,
    askers: QueryGroups,
    chosen: np.ndarray,
    places: np.ndarray,
    k: int,
    growth: float,
    work: Shortlist,
    trail: TraversalStack,
    found: NeighborLists,
) -> int:
    """Fill `found` from the k nearest distinct points of each chosen place. Returns how many nodes that read.

    Successive places lie close together, so `growth` times the last k-th rank is tried as a bound first.
    """
    guess, read = UNBOUNDED, 0
    for i in range(len(chosen)):
        bound = guess
        while True:
            size, nodes = _collect(tree, places[i], k, bound, norm, work, trail)
            read += nodes
            if size >= k:
                sort(work, size)
                needed = work.sorted_ranks[k - 1] * norm.tie * MARGIN + norm.zero
                if needed <= bound:
                    break
            bound = min(guess * growth * growth, UNBOUNDED) if bound == guess > 0 else UNBOUNDED
        emit(work, size, chosen[i], askers, copies, norm, found)
        guess = min(needed * growth if bound == UNBOUNDED else needed * growth / 2 + guess / 2, UNBOUNDED)
    return read
