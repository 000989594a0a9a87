"""The engine, for lessons whose data are plain arrays."""

import numpy as np

from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.metrics import minkowski
from knnviz.engine.search.index import Index
from knnviz.engine.target import Target


def two_classes(classes: np.ndarray) -> Target:
    return Target(classes.astype(np.int32), np.ones(len(classes)), np.array(["A", "B"]))


def numbers(values: np.ndarray) -> Target:
    return Target(np.zeros(len(values), np.int32), values, None)


def search(
    points: np.ndarray, target: Target | None, queries: np.ndarray, k: int, own: np.ndarray | None = None
) -> NeighborLists:
    """Euclidean neighbours, unscaled."""
    index = Index(np.ascontiguousarray(points), minkowski(2, points.shape[1]), target)
    return index.search(np.ascontiguousarray(queries), k, own)
