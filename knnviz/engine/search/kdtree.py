"""The k-d tree search: fastest on few columns or clustered rows, and exact under every norm."""

import math
from itertools import accumulate, pairwise

import numpy as np

from knnviz.engine.kernels import kdtree
from knnviz.engine.kernels.records import SQUARES, Cuts, Shortlist, TraversalStack, Tree
from knnviz.engine.kernels.simd import LANES
from knnviz.engine.search.lists import Request, blank
from knnviz.engine.threads import CORES, parallel_for

_TRIAL_PLACES = 24


def shortlist(capacity: int) -> Shortlist:
    reals = np.empty((2, capacity))
    integers = np.empty((3, capacity), np.int32)
    return Shortlist(reals[0], integers[0], reals[1], integers[1], integers[2])


class TreeSearch:
    def __init__(self, points: np.ndarray) -> None:
        self.points = points
        self.tree, self.cuts = _build(points)

    def search(self, request: Request, chosen: np.ndarray) -> None:
        """Answer the chosen places, taken in tree order so that each starts where the last one ended."""
        places = request.places
        if places is self.points and len(chosen) == len(places):
            chosen = self.tree.ids.astype(np.int64)
        elif len(chosen) > 1:
            chosen = self.in_tree_order(places, chosen)
        worth_a_thread = max(32, 150_000 // ((request.k + 10) * places.shape[1] ** 2))
        parts = min(len(chosen) // worth_a_thread // CORES, 32) * CORES or 1
        parallel_for(
            lambda part: query_tree(self.tree, request, chosen[part]), len(chosen), -(-len(chosen) // parts)
        )

    def in_tree_order(self, places: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        leaves = np.empty(len(places), np.int64)
        parallel_for(lambda part: kdtree.locate(self.cuts, places[part], leaves[part]), len(places), 1 << 16)
        return np.sort(leaves[chosen] << 32 | chosen) & 0xFFFFFFFF

    def nodes_read(self, request: Request) -> float:
        """The mean over a few trial places, whose answers are thrown away."""
        chosen = np.arange(0, len(request.places), -(-len(request.places) // _TRIAL_PLACES))
        numbers = np.arange(len(chosen) + 1, dtype=np.int32)
        query_groups = request.query_groups._replace(
            starts=numbers, queries=numbers[:-1], own=np.full(len(chosen), -1)
        )
        neighbors = blank(len(chosen), request.neighbors.rows.shape[1], request.point_groups.width)
        trial = request._replace(
            query_groups=query_groups, places=request.places[chosen], neighbors=neighbors
        )
        return query_tree(self.tree, trial, np.arange(len(chosen))) / len(chosen)


def query_tree(tree: Tree, request: Request, chosen: np.ndarray) -> int:
    """Answer the chosen places, in order. Returns how many nodes that read."""
    point_groups, norm, query_groups, places, k, neighbors = request
    width = places.shape[1]
    # Enough to hold k points nearly always. In many dimensions the k-th rdist varies too much to guess.
    growth = (1 + 2.5 / k**0.5) ** ((2 if norm.reduction == SQUARES else 1) / width) if width <= 6 else 1e30
    work = shortlist(len(tree.ids) + LANES)
    stack = TraversalStack(np.empty(LANES), np.empty(8 * LANES), np.empty(8 * LANES, np.int64))
    return kdtree.query(
        tree,
        point_groups,
        norm,
        query_groups,
        chosen,
        places.take(chosen, 0),
        k,
        growth,
        work,
        stack,
        neighbors,
    )


def _build(points: np.ndarray) -> tuple[Tree, Cuts]:
    size, width = points.shape
    leaves = -(-size // LANES)
    counts = [-(-leaves // LANES)]  # The nodes on each level, from the root down.
    while counts[0] > 1:
        counts.insert(0, -(-counts[0] // LANES))
    levels = [slice(end - count, end) for count, end in zip(counts, accumulate(counts), strict=True)]
    children = [level.stop + LANES * i for level in levels for i in range(level.stop - level.start)]
    boxes = _aligned((len(children), width, 2, LANES))
    blocks = _aligned((leaves, width, LANES))
    boxes[:, :, 0] = np.inf
    boxes[:, :, 1] = -np.inf
    blocks[-1] = np.inf
    tree = Tree(np.array(children), boxes, blocks, np.arange(size, dtype=np.int32))
    cuts = _cut(points, tree)
    for upper, lower in reversed(list(pairwise(levels))):
        node, lane = np.divmod(np.arange(lower.stop - lower.start), LANES)
        boxes[upper][node, :, 0, lane] = boxes[lower, :, 0].min(axis=-1)
        boxes[upper][node, :, 1, lane] = boxes[lower, :, 1].max(axis=-1)
    return tree, cuts


def _cut(points: np.ndarray, tree: Tree) -> Cuts:
    """Fill the leaves and their boxes: a cut at a time while a part is large, then whole, while it is in the cache."""
    leaves, keys = len(tree.blocks), np.empty(len(points))
    integers = np.zeros((4, 2 * leaves), np.int64)
    cuts = Cuts(integers[:2].reshape(-1, 2), integers[2], integers[3], np.empty(2 * leaves))
    cuts.spans[1] = (0, leaves)
    small = min(max(leaves * 3 // 4, 200), 512)
    parts = [1]

    def cut_part(at: slice) -> None:
        first, last = cuts.spans[cutting[at.start]].tolist()
        stack = np.full(4 * LANES, cutting[at.start])
        kdtree.build(points, keys, tree, cuts, stack, last - first <= small)
        if last - first > small:
            parts.extend(stack[:2].tolist())

    while parts:
        cutting, parts = parts, []
        parallel_for(cut_part, len(cutting), 1)
    return cuts


def _aligned(shape: tuple[int, ...]) -> np.ndarray:
    """An empty array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    room = np.empty(size + 8)
    return room[-room.ctypes.data % 64 // 8 :][:size].reshape(shape)
