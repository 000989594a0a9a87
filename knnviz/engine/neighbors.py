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
    """The result of `neighbors`. Each list runs by distance, then by row position.

    Attributes
    ----------
    indices : ndarray of shape (n_queries, k)
        The neighbours' row positions in X, from 0, whatever a DataFrame's index is.
    distances : ndarray of shape (n_queries, k)
        Their distances from the query, after scaling.

    Examples
    --------
    >>> import knnviz as kv
    >>> near = kv.neighbors([[2], [-2], [1], [-1], [0]], k=3, queries=[[0]])
    >>> near.indices, near.distances
    (array([[4, 2, 3]]), array([[0., 1., 1.]]))
    """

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
    """Find the k nearest rows, exactly.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n_rows, n_features)
        The rows to search. Text columns are one-hot encoded, and a missing number becomes its column's median.
    k : int, default=5
        The number of neighbours of each query.
    queries : array-like or DataFrame of shape (n_queries, n_features), optional
        The rows whose neighbours are wanted. By default, each row of X gets its k nearest *other* rows.
    metric : str, default="euclidean"
        "euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "mahalanobis" or "gower".
    p : float, default=2
        The power of the "minkowski" metric: finite, and 1 or more. No other metric takes one.
    scaling : {None, "standard", "minmax"}, default=None
        How numeric columns are scaled, as learned from the training rows. "gower" always scales by range.

    Returns
    -------
    Neighbors
        `indices` and `distances`, both of shape (n_queries, k), nearest first.

    Raises
    ------
    InputError
        If there are too few rows for k, a value is infinite, or under "cosine" a row is all zeros.

    Examples
    --------
    >>> import knnviz as kv
    >>> points = kv.generate("uniform", n=10, random_state=42).X
    >>> near = kv.neighbors(points, k=2)
    >>> near.indices[0], near.distances[0].round(3)
    (array([3, 4]), array([0.328, 0.332]))
    """
    training = encode_features(X)
    preprocessor = Preprocessor(training, Distance(metric, p, scaling))
    index = Index(preprocessor.points, preprocessor.norm)
    if queries is None:
        asked = None
        lists = index.search(preprocessor.points, k, own=training.rows)
    else:
        asked = preprocessor.encode(queries)
        lists = index.search(preprocessor.transform(asked), k)
    return Neighbors(lists.rows, lists.distances, preprocessor, training, asked)
