"""The k-d tree: `build` makes it, and `query` searches it in float64 under any Minkowski norm."""

from typing import Any

import numpy as np

from knnviz.engine.kernels.jit import inline, kernel, unsigned
from knnviz.engine.kernels.records import (
    SQUARES,
    SUM,
    Cuts,
    NeighborLists,
    Norm,
    PointGroups,
    QueryGroups,
    Shortlist,
    TraversalStack,
    Tree,
)
from knnviz.engine.kernels.shortlist import MARGIN, sort, trim
from knnviz.engine.kernels.simd import LANES, load, lowest_bit, splat, store
from knnviz.engine.kernels.ties import write_neighbors

# Beyond every distance, but short of the padding's.
UNBOUNDED = 1.7e308


@inline
def _widest_axis(points: np.ndarray, ids: np.ndarray) -> tuple[int, float]:
    """The column in which a sample of the rows spreads most, and the share of them below the middle of it."""
    sample = range(0, len(ids), max(3, len(ids) // 48))
    widest = 0
    most = -1.0
    middle = 0.0
    for axis in range(points.shape[1]):
        low = high = points[ids[0], axis]
        for i in sample:
            value = points[unsigned(ids[i]), axis]
            low, high = min(low, value), max(high, value)
        if high - low > most:
            widest = axis
            most = high - low
            middle = (low + high) / 2
    below = 0
    for i in sample:
        below += points[unsigned(ids[i]), widest] < middle
    return widest, below / len(sample)


@inline
def _select(keys: np.ndarray, ids: np.ndarray, middle: int) -> None:
    """Move the `middle` lowest keys to the front: quickselect, with no branch in the inner loop."""
    low = 0
    high = len(keys)
    seed = len(keys)
    while high - low > 1:
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        a = keys[low + seed % (high - low)]
        b = keys[low]
        c = keys[high - 1]
        pivot = max(min(a, b), min(max(a, b), c))
        for equal_too in range(2):  # The second pass is needed only where the pivot is the lowest key.
            front = low
            for i in range(low, high):
                at, to = unsigned(i), unsigned(front)
                key, point = keys[at], ids[at]
                keys[at], ids[at] = keys[to], ids[to]
                keys[to], ids[to] = key, point
                front += key <= pivot if equal_too else key < pivot
            if front > low:
                break
        if middle >= front:
            low = front
        elif equal_too:
            return
        else:
            high = front


@kernel
def build(
    points: np.ndarray, keys: np.ndarray, tree: Tree, cuts: Cuts, stack: np.ndarray, to_leaves: bool
) -> None:
    """Cut the part that `stack` starts with, once or all the way. At a leaf, fill its block and its box."""
    spans = cuts.spans
    order = tree.ids
    blocks = tree.blocks
    depth = 1
    while depth:
        depth -= 1
        at = stack[depth]
        first, last = spans[at, 0], spans[at, 1]
        start = first * LANES
        end = min(last * LANES, len(order))
        ids = order[start:end]
        if last - first == 1:
            node = len(tree.boxes) - 1 - (len(blocks) - 1) // LANES + first // LANES
            lane = first % LANES
            for axis in range(points.shape[1]):
                low, high = np.inf, -np.inf
                for i in range(len(ids)):
                    value = points[unsigned(ids[i]), axis]
                    blocks[first, axis, i] = value
                    low = min(low, value)
                    high = max(high, value)
                tree.boxes[node, axis, 0, lane] = low
                tree.boxes[node, axis, 1, lane] = high
            continue
        unit = 1  # Cut between whole nodes, so that each node's children lie together.
        while unit * LANES < last - first:
            unit *= LANES
        nodes = (last - first + unit - 1) // unit
        axis, share = _widest_axis(points, ids)
        # Near the middle of the range, not the median, so that a long tail gets boxes of its own.
        middle = first + max(1, min(int(min(max(share, 0.125), 0.875) * nodes + 0.5), nodes - 1)) * unit
        for i in range(len(ids)):
            keys[start + i] = points[unsigned(ids[i]), axis]
        _select(keys[start:end], ids, middle * LANES - start)
        cuts.middles[at] = middle
        cuts.axes[at] = axis
        cuts.values[at] = keys[middle * LANES]
        spans[2 * middle, 0] = first
        spans[2 * middle, 1] = middle
        spans[2 * middle + 1, 0] = middle
        spans[2 * middle + 1, 1] = last
        stack[depth] = 2 * middle + 1
        stack[depth + 1] = 2 * middle
        depth += 2 * to_leaves


@kernel
def locate(cuts: Cuts, places: np.ndarray, leaves: np.ndarray) -> None:
    """Find the leaf that each place falls in."""
    for i in range(len(places)):
        at = 1
        while cuts.middles[at]:
            at = 2 * cuts.middles[at] + (places[i, cuts.axes[at]] >= cuts.values[at])
        leaves[i] = cuts.spans[at, 0]


@inline
def _to_boxes(boxes: np.ndarray, place: np.ndarray, reduction: int) -> Any:
    """Reduce the gaps to each box. A loop for each reduction keeps the total in registers."""
    total = splat(0.0)
    if reduction == SQUARES:
        for axis in range(len(place)):
            gap = _gap(boxes, axis, place[axis])
            total = total + gap * gap
    elif reduction == SUM:
        for axis in range(len(place)):
            total = total + abs(_gap(boxes, axis, place[axis]))
    else:
        for axis in range(len(place)):
            total = max(total, abs(_gap(boxes, axis, place[axis])))
    return total


@inline
def _gap(boxes: np.ndarray, axis: int, value: float) -> Any:
    return max(min(load(boxes, (2 * axis + 1) * LANES), value), load(boxes, 2 * axis * LANES)) - value


@inline
def _to_points(block: np.ndarray, place: np.ndarray, reduction: int) -> Any:
    total = splat(0.0)
    if reduction == SQUARES:
        for axis in range(len(place)):
            gap = load(block, axis * LANES) - place[axis]
            total = total + gap * gap
    elif reduction == SUM:
        for axis in range(len(place)):
            total = total + abs(load(block, axis * LANES) - place[axis])
    else:
        for axis in range(len(place)):
            total = max(total, abs(load(block, axis * LANES) - place[axis]))
    return total


# largest * (sum of (difference / largest)^p)^(1/p), which neither overflows nor underflows
@inline
def _minkowski(block: np.ndarray, lane: int, place: np.ndarray, p: float) -> float:
    largest = total = 0.0
    for axis in range(len(place)):
        largest = max(largest, abs(block[axis, lane] - place[axis]))
    if largest == 0:
        return 0.0
    integer_power = int(p) if p <= 16 and p == int(p) else 0
    for axis in range(len(place)):
        part = abs(block[axis, lane] - place[axis]) / largest
        term = part if integer_power else part**p
        for _ in range(1, integer_power):
            term *= part
        total += term
    return largest * total ** (1 / p)


@inline
def _push(stack: TraversalStack, depth: int, within: int, first_child: int) -> int:
    """Stack the children whose bits are set. The nearest goes on top, and tightens the bound for the rest."""
    reduced, gaps, nodes = stack
    nearest, least = depth, np.inf
    while within:
        lane = lowest_bit(within)
        within &= within - 1  # Clears the lowest bit.
        gaps[depth] = reduced[lane]
        nodes[depth] = first_child + lane
        nearest = depth if reduced[lane] < least else nearest
        least = min(least, reduced[lane])
        depth += 1
    gaps[depth - 1], gaps[nearest] = least, gaps[depth - 1]
    nodes[depth - 1], nodes[nearest] = nodes[nearest], nodes[depth - 1]
    return depth


@inline
def _collect(
    tree: Tree, place: np.ndarray, k: int, bound: float, norm: Norm, work: Shortlist, stack: TraversalStack
) -> tuple[int, int]:
    """Shortlist the points within `bound`, tightening it towards the k-th. Returns how many, and the nodes read."""
    rdists = work.rdists
    ids = work.ids
    reduction = norm.reduction
    stack.gaps[0], stack.nodes[0] = 0, 0
    depth = 1
    size = 0
    trim_at = 2 * k + 8
    read = 0
    limit = min(bound * norm.screen_ratio, UNBOUNDED)
    while depth:
        depth -= 1
        if stack.gaps[unsigned(depth)] > limit:
            continue
        node = stack.nodes[unsigned(depth)]
        leaf = node - len(tree.children)  # Negative at an inner node.
        read += 1
        total = (
            _to_boxes(tree.boxes[node], place, reduction)
            if leaf < 0
            else _to_points(tree.blocks[leaf], place, reduction)
        )
        within = total <= limit
        if not within:
            continue
        store(stack.reduced, 0, total)
        if leaf < 0:
            depth = _push(stack, depth, within, tree.children[node])
            continue
        while within:
            lane = lowest_bit(within)
            within &= within - 1  # Clears the lowest bit.
            rdist = _minkowski(tree.blocks[leaf], lane, place, norm.p) if norm.p else stack.reduced[lane]
            rdists[unsigned(size)] = rdist
            ids[unsigned(size)] = tree.ids[unsigned(leaf * LANES + lane)]
            size += rdist <= bound
        if size >= trim_at:
            size, tighter = trim(rdists, ids, size, k, norm.tie * MARGIN, norm.zero, work.counts)
            bound = min(bound, tighter)
            trim_at = size + size // 2 + 8
            limit = min(bound * norm.screen_ratio, UNBOUNDED)
    return size, read


@kernel
def query(
    tree: Tree,
    point_groups: PointGroups,
    norm: Norm,
    query_groups: QueryGroups,
    chosen: np.ndarray,
    places: np.ndarray,
    k: int,
    growth: float,
    work: Shortlist,
    stack: TraversalStack,
    neighbors: NeighborLists,
) -> int:
    """Fill `neighbors` from the k nearest distinct points of each chosen place. Returns how many nodes that read.

    Successive places lie close together, so `growth` times the last k-th rdist is tried as a bound first.
    """
    guess, read = UNBOUNDED, 0
    for i in range(len(chosen)):
        bound = guess
        while True:
            size, nodes = _collect(tree, places[i], k, bound, norm, work, stack)
            read += nodes
            if size >= k:
                sort(work, size)
                needed = work.sorted_rdists[k - 1] * norm.tie * MARGIN + norm.zero
                if needed <= bound:
                    break
            bound = min(guess * growth * growth, UNBOUNDED) if bound == guess > 0 else UNBOUNDED
        write_neighbors(work, size, chosen[i], query_groups, point_groups, norm, neighbors)
        guess = min(needed * growth if bound == UNBOUNDED else needed * growth / 2 + guess / 2, UNBOUNDED)
    return read
