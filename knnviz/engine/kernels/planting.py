"""Building the k-d tree."""

import numpy as np

from knnviz.engine.kernels.jit import inline, kernel, unsigned
from knnviz.engine.kernels.lanes import LANES
from knnviz.engine.kernels.records import Cuts, Tree


@inline
def _widest_axis(points: np.ndarray, ids: np.ndarray) -> tuple[int, float]:
    """The column in which a sample of the rows spreads most, and the share of them below the middle of it."""
    sample, widest, most, middle = range(0, len(ids), max(3, len(ids) // 48)), 0, -1.0, 0.0
    for axis in range(points.shape[1]):
        low = high = points[ids[0], axis]
        for i in sample:
            value = points[unsigned(ids[i]), axis]
            low, high = min(low, value), max(high, value)
        if high - low > most:
            widest, most, middle = axis, high - low, (low + high) / 2
    below = 0
    for i in sample:
        below += points[unsigned(ids[i]), widest] < middle
    return widest, below / len(sample)


@inline
def _select(keys: np.ndarray, ids: np.ndarray, middle: int) -> None:
    """Move the `middle` lowest keys to the front: quickselect, with no branch in the inner loop."""
    low, high, seed = 0, len(keys), len(keys)
    while high - low > 1:
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        a, b, c = keys[low + seed % (high - low)], keys[low], keys[high - 1]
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
def split(
    points: np.ndarray, keys: np.ndarray, tree: Tree, cuts: Cuts, stack: np.ndarray, to_leaves: bool
) -> None:
    """Cut the part that `stack` starts with, once or all the way. At a leaf, fill its block and its box."""
    spans, order, blocks, depth = cuts.spans, tree.ids, tree.blocks, 1
    while depth:
        depth -= 1
        at = stack[depth]
        first, last = spans[at, 0], spans[at, 1]
        start, end = first * LANES, min(last * LANES, len(order))
        ids = order[start:end]
        if last - first == 1:
            node, lane = len(tree.boxes) - 1 - (len(blocks) - 1) // LANES + first // LANES, first % LANES
            for axis in range(points.shape[1]):
                low, high = np.inf, -np.inf
                for i in range(len(ids)):
                    value = points[unsigned(ids[i]), axis]
                    blocks[first, axis, i], low, high = value, min(low, value), max(high, value)
                tree.boxes[node, axis, 0, lane], tree.boxes[node, axis, 1, lane] = low, high
            continue
        unit = 1  # Cut between whole nodes, so that each node's children lie together.
        while unit * LANES < last - first:
            unit *= LANES
        nodes, (axis, share) = (last - first + unit - 1) // unit, _widest_axis(points, ids)
        # Near the middle of the range, not the median, so that a long tail gets boxes of its own.
        middle = first + max(1, min(int(min(max(share, 0.125), 0.875) * nodes + 0.5), nodes - 1)) * unit
        for i in range(len(ids)):
            keys[start + i] = points[unsigned(ids[i]), axis]
        _select(keys[start:end], ids, middle * LANES - start)
        cuts.middles[at], cuts.axes[at], cuts.values[at] = middle, axis, keys[middle * LANES]
        spans[2 * middle, 0], spans[2 * middle, 1] = first, middle
        spans[2 * middle + 1, 0], spans[2 * middle + 1, 1] = middle, last
        stack[depth], stack[depth + 1] = 2 * middle + 1, 2 * middle
        depth += 2 * to_leaves


@kernel
def locate(cuts: Cuts, places: np.ndarray, leaves: np.ndarray) -> None:
    """Find the leaf that each place falls in."""
    for i in range(len(places)):
        at = 1
        while cuts.middles[at]:
            at = 2 * cuts.middles[at] + (places[i, cuts.axes[at]] >= cuts.values[at])
        leaves[i] = cuts.spans[at, 0]
