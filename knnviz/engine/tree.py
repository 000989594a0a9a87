"""The k-d tree search: fastest on few columns, and exact under every norm."""

import numpy as np

from knnviz.engine.kernels import planting
from knnviz.engine.kernels.records import LEAF, Shortlist, Tree
from knnviz.engine.kernels.walking import walk
from knnviz.engine.request import Request
from knnviz.engine.threads import spread

_SERIAL_LEVELS = 2


def plant(points: np.ndarray) -> Tree:
    size, width = points.shape
    leaves = -(-size // LEAF)
    levels = (leaves - 1).bit_length() + 1
    nodes = 2**levels
    tree = Tree(
        size=size,
        ids=np.arange(size, dtype=np.int32),
        blocks=np.empty((leaves, width, LEAF)),
        boxes=np.empty((nodes, 2, width)),
        axes=np.full(nodes, -1),
        cuts=np.empty(nodes),
    )
    keys, spans = np.empty(size), np.zeros((nodes, 2), np.int64)
    spans[1] = 0, leaves
    top = _SERIAL_LEVELS if leaves > 128 else levels
    planting.split(points, tree, keys, spans, np.arange(1, 2**top))

    def grow(part: slice) -> None:
        root = 2**top + part.start
        below = [np.arange(root << level, (root + 1) << level) for level in range(levels - top)]
        planting.split(points, tree, keys, spans, np.concatenate(below))

    spread(grow, 2**top if top < levels else 0, 1)
    planting.enclose(tree)
    return tree


def shortlist(capacity: int) -> Shortlist:
    ranks, whole = np.empty((2, capacity)), np.empty((3, capacity), np.int32)
    return Shortlist(ranks[0], whole[0], ranks[1], whole[1], whole[2])


def search(tree: Tree, request: Request, chosen: np.ndarray) -> None:
    """Answer the chosen queries, taken in tree order so that each starts where the last one ended."""
    queries = request.queries
    if len(chosen) > 1:
        leaves = np.empty(len(queries), np.int64)
        spread(lambda part: planting.locate(tree, queries[part], leaves[part]), len(queries), 1 << 16)
        chosen = np.sort(leaves[chosen] << 32 | chosen) & 0xFFFFFFFF

    def answer(part: slice) -> None:
        work, room = shortlist(tree.size + 1), np.empty((5, LEAF))
        copies, norm, _, own, k, found = request
        walk(tree, copies, norm, queries, own, chosen[part], k, work, room, found)

    spread(answer, len(chosen), max(256 if queries.shape[1] > 8 else 1024, len(chosen) // 64))
