"""What a search costs. Nothing here is timed, so the same input always takes the same path and the same sample."""

from collections.abc import Callable

import numpy as np

from knnviz.engine.kernels.records import SQUARES, Norm
from knnviz.engine.kernels.simd import LANES
from knnviz.engine.search.brute import uses_symmetry
from knnviz.engine.search.lists import Request

# Up to this many columns the tree always wins, and past that many its boxes are too loose to try.
_TREE_WIDTH, _BRUTE_WIDTH = 6, 64
# Building and trying a tree takes as long as brute force does for about a quarter of this many queries.
_WORTH_A_TRIAL = 1500


def _brute_seconds(size: int, width: int, k: int) -> float:
    return size * (width + 12) * 1.7e-11 + k * 6e-8


def _node_seconds(size: int, width: int) -> float:
    beyond_the_cache = min(size * width / 8e6, 1)
    return (width + 4) * 2.7e-9 * (1 + beyond_the_cache)


def brute_wins(points: np.ndarray, request: Request, nodes_read: Callable[[], float]) -> bool:
    """Whether brute force will beat the tree. How well a tree prunes depends on the data, so it may be tried."""
    size, width = points.shape
    if request.norm.reduction != SQUARES or width <= _TREE_WIDTH:
        return False
    if width > _BRUTE_WIDTH or len(request.places) < _WORTH_A_TRIAL:
        return True
    each = _brute_seconds(size, width, request.k) / (1.7 if uses_symmetry(points, request) else 1)
    return each < nodes_read() * _node_seconds(size, width)


def seconds_per_query(shape: tuple[int, ...], norm: Norm, k: int) -> float:
    """A rough figure for Gaussian data on two cores."""
    size, width = shape
    leaves = min(size, 2 * (k + 64) * 2 ** (0.8 * min(width, 64))) / LANES
    search = leaves * _node_seconds(size, width) * (10 if norm.p else 1)
    if norm.reduction == SQUARES and width > _TREE_WIDTH:
        search = min(search, _brute_seconds(size, width, k))
    return 5e-7 + 4e-8 * k + search
