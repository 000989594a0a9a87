"""Brute-force search by blocked matrix product: fastest on many columns, for Euclidean distance."""

import threading

import numpy as np

from knnviz.engine.kernels.brute import CandidateBuffer, filter_tile, filter_tile_transposed, rerank
from knnviz.engine.kernels.shortlist import MARGIN
from knnviz.engine.kernels.simd import LANES
from knnviz.engine.search.kdtree import shortlist
from knnviz.engine.search.lists import Request
from knnviz.engine.threads import parallel_for, serial_blas

_FAR = 1e30
_TILE = 2**18
# Every row's shortlist is kept at once to use symmetry, up to this many entries.
_MOST_SHORTLISTED = 50_000_000


class BruteSearch:
    """Estimates squared distances in float32 as |q|^2 - 2 q.x + |x|^2, one tile at a time.

    With c = (d + 8) / 2^24, rounding moves an estimate by at most 2c(|q|^2 + |x|^2). A point at squared
    distance r has |x|^2 <= 2|q|^2 + 2r, so its estimate is within 6c|q|^2 + 4cr of r. Both the k-th
    estimate and a true neighbour's may be off by that much, and the shortlist allows for both.
    """

    def __init__(self, points: np.ndarray) -> None:
        self.points = points
        size, width = points.shape
        sample = np.sort(points[:: max(1, size // 32)], axis=0)
        self.centre = sample[len(sample) // 2]
        span = max(points.max() - self.centre.min(), self.centre.max() - points.min())
        self.scale = 1 / span if span else 1.0
        self.right = np.zeros((_round_up_to_lanes(size), width + 2), np.float32)
        parallel_for(lambda part: self._extend(points[part], self.right[part]), size, max(1, _TILE // width))
        self.right[size:, -1] = 1e37  # Padding lies beyond every bound.

    def _extend(self, rows: np.ndarray, out: np.ndarray) -> np.ndarray:
        """Write (x, 1, |x|^2) for each centred row x."""
        centred = out[:, :-2]
        with np.errstate(over="ignore"):
            np.multiply(rows - self.centre, self.scale, out=centred, casting="same_kind")
            out[:, -2] = 1
            out[:, -1] = np.einsum("ij,ij->i", centred, centred, dtype=float)
        return out

    def search(self, request: Request) -> np.ndarray:
        """Answer what float32 can tell apart. Returns the places that are left for the tree."""
        places = request.places
        unanswered = np.zeros(len(places), bool)

        def finish(part: slice, buffer: CandidateBuffer) -> None:
            work = shortlist(buffer.rdists.shape[1])
            rerank(
                self.points,
                request.point_groups,
                request.norm,
                request.query_groups,
                places,
                part.start,
                buffer,
                work,
                request.neighbors,
            )
            unanswered[part] = buffer.bounds[: len(buffer.sizes)] == -np.inf

        with serial_blas():
            if uses_symmetry(self.points, request):
                parts, buffers = self._filter_pairs(request)
                parallel_for(lambda at: finish(parts[at.start], buffers[at.start]), len(parts), 1)
            else:
                parallel_for(lambda part: finish(part, self._filter(request, part)), len(places), 256)
        return np.flatnonzero(unanswered)

    def _start(self, request: Request, extended: np.ndarray) -> tuple[np.ndarray, CandidateBuffer]:
        """The rows (-2q, |q|^2, 1) of a block of places, and their empty shortlists."""
        count = len(extended)
        norm = request.norm
        capacity = _capacity(request.k)
        near = extended[:, -1] < _FAR
        left = np.where(near[:, None], extended, 0)
        left[:, :-2] *= -2
        left[:, -2:] = left[:, :-3:-1].copy()
        c = (extended.shape[1] + 6) / 2**24
        slack = norm.tie * MARGIN * (1 + 10 * c)
        pads = 13 * c * slack * left[:, -2].astype(float) + 2 * (norm.zero**0.5 * self.scale) ** 2 + 1e-35
        bounds = np.full(_round_up_to_lanes(count), -np.inf, np.float32)
        bounds[:count][near] = 10 * _FAR
        lists = (
            np.empty((count, capacity)),
            np.empty((count, capacity), np.int32),
            np.empty(capacity, np.int32),
        )
        return left, CandidateBuffer(request.k, slack, pads, bounds, np.zeros(count, np.int64), *lists)

    def _filter(self, request: Request, part: slice) -> CandidateBuffer:
        places = request.places[part]
        left, buffer = self._start(
            request, self._extend(places, np.empty((len(places), self.right.shape[1]), np.float32))
        )
        step = _round_up_to_lanes(_TILE // len(left))
        for start in range(0, len(self.right), step):
            filter_tile(left @ self.right[start : start + step].T, start, buffer)
        return buffer

    def _filter_pairs(self, request: Request) -> tuple[list[slice], list[CandidateBuffer]]:
        """Where the places are the points, each tile serves its rows and its columns, which halves the work."""
        size = len(self.points)
        step = 512 if self.right.shape[1] < 100 else 1024
        parts = [slice(start, start + step) for start in range(0, size, step)]
        lefts, buffers = zip(*(self._start(request, self.right[:size][part]) for part in parts), strict=True)
        locks = [threading.Lock() for _ in parts]
        # By diagonals, so that tiles in hand at one time seldom share a block.
        pairs = [(i, i + offset) for offset in range(len(parts)) for i in range(len(parts) - offset)]

        def filter_pair(at: slice) -> None:
            i, j = pairs[at.start]
            tile = lefts[i] @ self.right[parts[j]].T
            with locks[i]:
                filter_tile(tile, parts[j].start, buffers[i])
            if i != j:
                with locks[j]:
                    filter_tile_transposed(tile, parts[i].start, buffers[j])

        parallel_for(filter_pair, len(pairs), 1)
        return parts, list(buffers)


def uses_symmetry(points: np.ndarray, request: Request) -> bool:
    return request.places is points and len(points) * _capacity(request.k) <= _MOST_SHORTLISTED


def _capacity(k: int) -> int:
    return 2 * k + 3 * LANES


def _round_up_to_lanes(count: int) -> int:
    return -(-count // LANES) * LANES
