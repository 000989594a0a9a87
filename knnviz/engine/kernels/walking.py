"""Searching the k-d tree, in float64, under any Minkowski norm."""

import numpy as np

from knnviz.engine.kernels.jit import kernel, step, vector_step
from knnviz.engine.kernels.ranking import MARGIN, emit, sort, trim
from knnviz.engine.kernels.records import LEAF, SQUARES, SUM, Copies, Found, Norm, Shortlist, Tree


@vector_step
def _to_box(boxes: np.ndarray, node: int, query: np.ndarray, fold: int) -> float:
    squares = total = largest = 0.0
    for axis in range(len(query)):
        gap = max(boxes[node, 0, axis] - query[axis], query[axis] - boxes[node, 1, axis], 0.0)
        squares, total, largest = squares + gap * gap, total + gap, max(largest, gap)
    return squares if fold == SQUARES else total if fold == SUM else largest


@vector_step
def _to_leaf(block: np.ndarray, query: np.ndarray, fold: int, limit: float, folds: np.ndarray) -> bool:
    """Fold the differences to every place in a leaf. Returns whether any is within `limit`."""
    for i in range(LEAF):
        folds[i] = 0.0
    for axis in range(len(query)):
        value, column = query[axis], block[axis]
        if fold == SQUARES:
            for i in range(LEAF):
                folds[i] += (column[i] - value) * (column[i] - value)
        elif fold == SUM:
            for i in range(LEAF):
                folds[i] += abs(column[i] - value)
        else:
            for i in range(LEAF):
                folds[i] = max(folds[i], abs(column[i] - value))
    within = 0
    for i in range(LEAF):
        within += folds[i] <= limit
    return within > 0


# largest * (sum of (difference / largest)^p)^(1/p), which neither overflows nor underflows
@step
def _minkowski(block: np.ndarray, place: int, query: np.ndarray, p: float) -> float:
    largest = total = 0.0
    for axis in range(len(query)):
        largest = max(largest, abs(block[axis, place] - query[axis]))
    if largest == 0:
        return 0.0
    whole = int(p) if p <= 64 and p == int(p) else 0
    for axis in range(len(query)):
        part = abs(block[axis, place] - query[axis]) / largest
        total += part**whole if whole else part**p
    return largest * total ** (1 / p)


@step
def _collect(
    tree: Tree, query: np.ndarray, k: int, bound: float, norm: Norm, work: Shortlist, room: np.ndarray
) -> int:
    """Shortlist the points within `bound`, nearer boxes first, tightening it towards the k-th."""
    folds, gaps, nodes, firsts, lasts = room[0], room[1], room[2], room[3], room[4]
    ranks, ids = work.ranks, work.ids
    gaps[0], nodes[0], firsts[0], lasts[0] = 0, 1, 0, len(tree.blocks)
    depth, size, full = 1, 0, 2 * k + 16
    while depth:
        depth -= 1
        gap, node, first, last = gaps[depth], int(nodes[depth]), int(firsts[depth]), int(lasts[depth])
        limit = bound * norm.reach
        while last - first > 1 and gap <= limit:
            left = _to_box(tree.boxes, 2 * node, query, norm.fold)
            right = _to_box(tree.boxes, 2 * node + 1, query, norm.fold)
            turn, middle = right < left, (first + last) // 2
            gaps[depth], nodes[depth] = max(left, right), 2 * node + 1 - turn
            firsts[depth], lasts[depth] = (first, middle) if turn else (middle, last)
            depth += max(left, right) <= limit
            gap, node = min(left, right), 2 * node + turn
            first, last = (middle, last) if turn else (first, middle)
        if gap > limit or not _to_leaf(tree.blocks[first], query, norm.fold, limit, folds):
            continue
        here = tree.ids[first * LEAF : min(last * LEAF, tree.size)]
        if norm.p:
            for i in range(len(here)):
                folds[i] = _minkowski(tree.blocks[first], i, query, norm.p) if folds[i] <= limit else np.inf
        for i in range(len(here)):
            ranks[np.uint32(size)], ids[np.uint32(size)] = folds[i], here[i]
            size += folds[i] <= bound
        if size >= full:
            size, tighter = trim(ranks, ids, size, k, norm.tie * MARGIN, norm.zero, work.counts)
            bound, full = min(bound, tighter), 2 * size + 16
    return size


@kernel
def walk(
    tree: Tree,
    copies: Copies,
    norm: Norm,
    queries: np.ndarray,
    own: np.ndarray,
    chosen: np.ndarray,
    k: int,
    work: Shortlist,
    room: np.ndarray,
    found: Found,
) -> None:
    """Fill `found` for the chosen queries, from the k nearest distinct points of each."""
    # Successive queries lie close together, so a little over the last one's k-th rank usually suffices.
    growth = (1 + 3.5 / np.sqrt(k)) ** ((2 if norm.fold == SQUARES else 1) / queries.shape[1])
    guess = np.inf
    for query in chosen:
        while True:
            size = _collect(tree, queries[query], k, guess, norm, work, room)
            if size >= k:
                sort(work, size)
                needed = work.sorted_ranks[k - 1] * norm.tie * MARGIN + norm.zero
                if needed <= guess:
                    break
            guess = np.inf
        emit(work, size, own[query], copies, norm, found, query)
        guess = needed * growth if guess == np.inf else (needed * growth + guess) / 2
