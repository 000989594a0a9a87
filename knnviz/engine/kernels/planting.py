"""Building the k-d tree."""

import numpy as np

from knnviz.engine.kernels.jit import kernel, step
from knnviz.engine.kernels.records import LEAF, Tree


@step
def _widest_axis(points: np.ndarray, ids: np.ndarray) -> int:
    """The column in which a sample of the rows varies most."""
    stride, widest, most = max(1, len(ids) // 32), 0, -1.0
    for axis in range(points.shape[1]):
        variation = 0.0
        for i in range(stride, len(ids), stride):
            variation += abs(points[ids[i], axis] - points[ids[i - stride], axis])
        if variation > most:
            widest, most = axis, variation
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
def split(points: np.ndarray, tree: Tree, keys: np.ndarray, spans: np.ndarray, nodes: np.ndarray) -> None:
    """Split each node, parents first, at the median of its widest column. `spans` are ranges of leaves."""
    for node in nodes:
        first, last = spans[node, 0], spans[node, 1]
        start, end = first * LEAF, min(last * LEAF, tree.size)
        ids = tree.ids[start:end]
        if last - first == 1:
            for axis in range(points.shape[1]):
                low = high = points[ids[0], axis]
                for i in range(LEAF):
                    value = points[ids[min(i, len(ids) - 1)], axis]
                    tree.blocks[first, axis, i], low, high = value, min(low, value), max(high, value)
                tree.boxes[node, 0, axis], tree.boxes[node, 1, axis] = low, high
        elif last > first:
            middle, axis = (first + last) // 2, _widest_axis(points, ids)
            for i in range(len(ids)):
                keys[start + i] = points[ids[i], axis]
            _select(keys[start:end], ids, middle * LEAF - start)
            tree.axes[node], tree.cuts[node] = axis, keys[middle * LEAF]
            spans[2 * node, 0], spans[2 * node, 1] = first, middle
            spans[2 * node + 1, 0], spans[2 * node + 1, 1] = middle, last


@kernel
def enclose(tree: Tree) -> None:
    """Give each inner node the box around its children's boxes."""
    boxes = tree.boxes
    for node in range(len(boxes) // 2 - 1, 0, -1):
        if tree.axes[node] >= 0:
            for axis in range(boxes.shape[2]):
                boxes[node, 0, axis] = min(boxes[2 * node, 0, axis], boxes[2 * node + 1, 0, axis])
                boxes[node, 1, axis] = max(boxes[2 * node, 1, axis], boxes[2 * node + 1, 1, axis])


@kernel
def locate(tree: Tree, queries: np.ndarray, leaves: np.ndarray) -> None:
    """Find the leaf that each query falls in."""
    for query in range(len(queries)):
        node, first, last = 1, 0, len(tree.blocks)
        while last - first > 1:
            right, middle = queries[query, tree.axes[node]] >= tree.cuts[node], (first + last) // 2
            node, first, last = 2 * node + right, middle if right else first, last if right else middle
        leaves[query] = first
