"""Neighbour lists, for people."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knnviz.engine.features import Features, encode_features
from knnviz.engine.metrics import Distance
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.search.index import Index


@dataclass(frozen=True, eq=False)
class Neighbors:
    """`indices` (row positions in X) and `distances`, both of shape (queries, k), nearest first."""

    indices: np.ndarray
    distances: np.ndarray
    preprocessor: Preprocessor = field(repr=False)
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
    training = encode_features(X)
    preprocessor = Preprocessor(training, Distance(metric, p, scaling))
    index = Index(preprocessor.points, preprocessor.norm)
    if queries is None:
        asked = None
        lists = index.search(preprocessor.points, k, own=training.rows)
    else:
        asked = encode_features(queries, training.schema)
        lists = index.search(preprocessor.transform(asked), k)
    return Neighbors(lists.rows, lists.distances, preprocessor, training, asked)
