"""Building the k-d tree."""

import numpy as np

from knnviz.engine.kernels.jit import kernel, step
from knnviz.engine.kernels.lanes import LANES
from knnviz.engine.kernels.records import Cuts


@step
def _widest_axis(points: np.ndarray, ids: np.ndarray) -> int:
    """The column in which a sample of the rows varies most."""
    stride, widest, most = max(1, len(ids) // 64), 0, -1.0
    for axis in range(points.shape[1]):
        total = squares = count = 0.0
        for i in range(0, len(ids), stride):
            value = points[np.uint32(ids[i]), axis] - points[ids[0], axis]
            total, squares, count = total + value, squares + value * value, count + 1
        if squares - total * total / count > most:
            widest, most = axis, squares - total * total / count
    return widest


@step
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
                at, to = np.uint32(i), np.uint32(front)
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
    points: np.ndarray,
    order: np.ndarray,
    keys: np.ndarray,
    cuts: Cuts,
    splits: np.ndarray,
    blocks: np.ndarray,
    corners: np.ndarray,
) -> None:
    """Make these splits, parents first, across the widest column. At a leaf, fill its block and its box."""
    spans = cuts.spans
    for at in splits:
        first, last = spans[at, 0], spans[at, 1]
        start, end = first * LANES, min(last * LANES, len(order))
        ids = order[start:end]
        if last - first == 1:
            for axis in range(points.shape[1]):
                low, high = np.inf, -np.inf
                for i in range(len(ids)):
                    value = points[np.uint32(ids[i]), axis]
                    blocks[first, axis, i], low, high = value, min(low, value), max(high, value)
                corners[first, axis, 0], corners[first, axis, 1] = low, high
        elif last > first:
            unit = 1  # Cut between whole nodes, so that each node's children lie together.
            while unit * LANES < last - first:
                unit *= LANES
            middle, axis = first + (last - first + unit - 1) // unit // 2 * unit, _widest_axis(points, ids)
            for i in range(len(ids)):
                keys[start + i] = points[np.uint32(ids[i]), axis]
            _select(keys[start:end], ids, middle * LANES - start)
            cuts.axes[at], cuts.values[at] = axis, keys[middle * LANES]
            spans[2 * at, 0], spans[2 * at, 1], spans[2 * at + 1, 0], spans[2 * at + 1, 1] = (
                first,
                middle,
                middle,
                last,
            )


@kernel
def locate(cuts: Cuts, places: np.ndarray, leaves: np.ndarray) -> None:
    """Find the leaf that each place falls in."""
    for i in range(len(places)):
        at = 1
        while cuts.axes[at] >= 0:
            at = 2 * at + (places[i, cuts.axes[at]] >= cuts.values[at])
        leaves[i] = cuts.spans[at, 0]
