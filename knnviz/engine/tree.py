"""The k-d tree search: fastest on few columns or clustered rows, and exact under every norm."""

import math

import numpy as np

from knnviz.engine.kernels import planting
from knnviz.engine.kernels.lanes import LANES
from knnviz.engine.kernels.records import SQUARES, Cuts, Found, Shortlist, Tree
from knnviz.engine.kernels.walking import walk
from knnviz.engine.request import Request
from knnviz.engine.threads import spread

_TRIAL_PLACES = 24


def shortlist(capacity: int) -> Shortlist:
    ranks, whole = np.empty((2, capacity)), np.empty((3, capacity), np.int32)
    return Shortlist(ranks[0], whole[0], ranks[1], whole[1], whole[2])


class TreeSearch:
    def __init__(self, points: np.ndarray) -> None:
        self.points, (size, width) = points, points.shape
        leaves = -(-size // LANES)
        levels = (leaves - 1).bit_length() + 1
        self.cuts = Cuts(np.zeros((2**levels, 2), np.int64), np.full(2**levels, -1), np.empty(2**levels))
        self.cuts.spans[1] = 0, leaves
        ids, keys = np.arange(size, dtype=np.int32), np.empty(size)
        blocks, corners = _aligned((leaves, width, LANES)), np.empty((leaves, width, 2))
        blocks[-1] = np.inf

        def grow(roots: slice, depth: int) -> None:
            splits = [np.arange(roots.start << level, roots.stop << level) for level in range(depth)]
            planting.split(points, ids, keys, self.cuts, np.concatenate(splits), blocks, corners)

        # Level by level while the parts are large; then each part to its leaves, while it is in the cache.
        top = max(0, levels - 10)
        for level in range(top + 1):
            first, depth = 2**level, 1 if level < top else levels - top
            spread(lambda part: grow(slice(first + part.start, first + part.stop), depth), first, 1)  # noqa: B023
        self.tree = Tree(*_nodes(corners), blocks, ids)

    def search(self, request: Request, chosen: np.ndarray) -> None:
        """Answer the chosen places, taken in tree order so that each starts where the last one ended."""
        places = request.places
        if places is self.points and len(chosen) == len(places):
            chosen = self.tree.ids.astype(np.int64)
        elif len(chosen) > 1:
            leaves = np.empty(len(places), np.int64)
            spread(lambda part: planting.locate(self.cuts, places[part], leaves[part]), len(places), 1 << 16)
            chosen = np.sort(leaves[chosen] << 32 | chosen) & 0xFFFFFFFF
        effort = (request.k + 10) * places.shape[1] ** 2
        spread(
            lambda part: self._walk(request, chosen[part]),
            len(chosen),
            max(32, 150_000 // effort, len(chosen) // 64),
        )

    def nodes_read(self, request: Request) -> float:
        """The mean over a few trial places, whose answers are thrown away."""
        chosen = np.arange(0, len(request.places), -(-len(request.places) // _TRIAL_PLACES))
        numbers = np.arange(len(chosen) + 1, dtype=np.int32)
        askers = request.askers._replace(starts=numbers, queries=numbers[:-1], own=np.full(len(chosen), -1))
        found = Found(*(np.zeros((len(chosen), *part.shape[1:]), part.dtype) for part in request.found))
        trial = request._replace(askers=askers, places=request.places[chosen], found=found)
        return self._walk(trial, np.arange(len(chosen))) / len(chosen)

    def _walk(self, request: Request, chosen: np.ndarray) -> int:
        copies, norm, askers, places, k, found = request
        width = places.shape[1]
        # Enough to hold k points nearly always. In many dimensions the k-th rank varies too much to guess.
        growth = (1 + 3 / k**0.5) ** ((2 if norm.fold == SQUARES else 1) / width) if width <= 6 else 1e30
        work, room = shortlist(len(self.points) + LANES), np.empty((3, 8 * LANES))
        return walk(
            self.tree, copies, norm, askers, chosen, places.take(chosen, axis=0), k, growth, work, room, found
        )


def _nodes(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Group the leaves' boxes, of shape (leaves, d, 2), level by level up to one root."""
    levels: list[np.ndarray] = []
    while not levels or len(corners) > 1:
        padded = np.empty((-(-len(corners) // LANES) * LANES, *corners.shape[1:]))
        padded[: len(corners)], padded[len(corners) :] = corners, (np.inf, -np.inf)
        levels.insert(0, padded.reshape(-1, LANES, *corners.shape[1:]))
        corners = np.stack([levels[0][..., 0].min(axis=1), levels[0][..., 1].max(axis=1)], axis=-1)
    ends = np.cumsum([len(level) for level in levels])
    children = np.concatenate(
        [end + LANES * np.arange(len(level)) for end, level in zip(ends, levels, strict=True)]
    )
    boxes = _aligned((len(children), *corners.shape[1:], LANES))
    boxes[:] = np.concatenate(levels).transpose(0, 2, 3, 1)
    return children, boxes


def _aligned(shape: tuple[int, ...]) -> np.ndarray:
    """An empty array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    room = np.empty(size + 8)
    return room[-room.ctypes.data % 64 // 8 :][:size].reshape(shape)
