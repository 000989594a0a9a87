"""The blocked matrix-product search: fastest on many columns, for Euclidean ranks."""

import numpy as np

from knnviz.engine.kernels.ranking import MARGIN
from knnviz.engine.kernels.sieving import RUN, settle, sieve
from knnviz.engine.request import Request
from knnviz.engine.threads import serial_blas, spread
from knnviz.engine.tree import shortlist

_QUERIES, _POINTS = 256, 1024
_FAR = 1e30


class Product:
    """Estimates squared distances in float32 as |q|^2 - 2 q.x + |x|^2, one tile at a time.

    With c = (d + 8) / 2^24, rounding moves an estimate by at most 2c(|q|^2 + |x|^2). A point at squared
    distance r has |x|^2 <= 2|q|^2 + 2r, so its estimate is within 6c|q|^2 + 4cr of r. Both the k-th
    estimate and a true neighbour's may be off by that much, and the shortlist allows for both.
    """

    def __init__(self, points: np.ndarray) -> None:
        self.points = points
        size, width = points.shape
        self.centre = np.median(points[:: max(1, size // 64)], axis=0)
        span = max(points.max() - self.centre.min(), self.centre.max() - points.min())
        self.scale = 1 / span if span else 1.0
        self.right = np.zeros((-(-size // RUN) * RUN, width + 2), np.float32)
        spread(lambda part: self._extend(points[part], -2, self.right[part]), size, 2048)
        self.right[:, [-2, -1]] = self.right[:, [-1, -2]]
        self.right[size:, -1] = 1e37  # Padding lies beyond every bound.

    def _extend(self, rows: np.ndarray, factor: int, out: np.ndarray) -> None:
        """Write (factor * x, |x|^2, 1) for each centred row x."""
        centred = out[:, :-2]
        with np.errstate(over="ignore"):
            np.multiply(rows - self.centre, self.scale * factor, out=centred, casting="same_kind")
            out[:, -2], out[:, -1] = np.einsum("ij,ij->i", centred, centred, dtype=float) / factor**2, 1

    def search(self, request: Request) -> np.ndarray:
        """Answer what float32 can tell apart. Returns the queries that are left for the tree."""
        count = len(request.queries)
        sizes = np.zeros(count, np.int64)
        with serial_blas():
            spread(lambda part: self._answer(request, part, sizes[part]), count, _QUERIES)
        return np.flatnonzero(sizes < 0)

    def _answer(self, request: Request, part: slice, sizes: np.ndarray) -> None:
        copies, norm, queries, own, k, found = request
        count, width = len(sizes), self.right.shape[1]
        left = np.empty((count, width), np.float32)
        self._extend(queries[part], 1, left)
        too_far = ~(left[:, -2] < _FAR)
        left[too_far], sizes[too_far] = 0, -1

        c = (width + 6) / 2**24
        slack = norm.tie * MARGIN * (1 + 10 * c)
        pads = 13 * c * slack * left[:, -2].astype(float) + 2 * norm.zero * self.scale**2 + 1e-35
        bounds, capacity = np.full(count, 10 * _FAR), 2 * k + 4 * RUN
        ranks, ids = np.empty((count, capacity)), np.empty((count, capacity), np.int32)
        work = shortlist(capacity)

        step = _POINTS * (_QUERIES // count)
        room = np.empty(count * step, np.float32)
        for start in range(0, len(self.right), step):
            right = self.right[start : start + step]
            tile = np.matmul(left, right.T, out=room[: count * len(right)].reshape(count, -1))
            sieve(tile, start, k, slack, pads, bounds, sizes, ranks, ids, work.counts)
        settle(
            self.points,
            copies,
            norm,
            queries,
            own,
            part.start,
            k,
            slack,
            pads,
            sizes,
            ranks,
            ids,
            work,
            found,
        )
