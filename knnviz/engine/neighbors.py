"""Neighbour lists, for people."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knnviz.engine.features import Features, code_features
from knnviz.engine.index import Index
from knnviz.engine.metrics import Distance
from knnviz.engine.space import Space


@dataclass(frozen=True, eq=False)
class Neighbors:
    """`indices` (row positions in X) and `distances`, both of shape (queries, k), nearest first."""

    indices: np.ndarray
    distances: np.ndarray
    space: Space = field(repr=False)
    training: Features = field(repr=False)
    queries: Features | None = field(repr=False)


def neighbors(
    X: Any,
    k: int = 5,
    *,
    queries: Any = None,
    metric: str = "euclidean",
    p: float = 2,
    scaling: str | None = None,
) -> Neighbors:
    """The k rows of X nearest to each query or, without queries, each row's k nearest *other* rows."""
    training = code_features(X)
    space = Space(training, Distance(metric, p, scaling))
    index = Index(space.points, space.norm)
    if queries is None:
        asked, found = None, index.search(space.points, k, own=training.rows)
    else:
        asked = code_features(queries, training.schema)
        found = index.search(space.place(asked), k)
    return Neighbors(found.rows, found.distances, space, training, asked)
