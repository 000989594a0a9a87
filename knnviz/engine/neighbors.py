"""Neighbour lists, for people."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knnviz.engine.features import Features, encode_features
from knnviz.engine.metrics import Distance
from knnviz.engine.model import fit
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.search.index import Index
from knnviz.errors import InputError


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
    among: Any = None,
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
    among : array-like of bool of shape (n_rows,), optional
        Marks the rows of X that may be neighbours, as in ``table["district"] == "North"``. Scaling is still
        learned from all of X.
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
    distance = Distance(metric, p, scaling)
    if among is not None:
        return _neighbors_among(training, distance, k, queries, np.asarray(among))
    preprocessor = Preprocessor(training, distance)
    index = Index(preprocessor.points, preprocessor.norm)
    if queries is None:
        asked = None
        lists = index.search(preprocessor.points, k, own=training.rows)
    else:
        asked = preprocessor.encode(queries)
        lists = index.search(preprocessor.transform(asked), k)
    return Neighbors(lists.rows, lists.distances, preprocessor, training, asked)


def _neighbors_among(
    training: Features, distance: Distance, k: int, queries: Any, among: np.ndarray
) -> Neighbors:
    if among.dtype != bool or among.shape != (len(training),) or not among.any():
        raise InputError(
            f"among must be True or False for each of the {len(training):,} rows, and True for some."
        )
    model = fit(training, None, distance).among(among)
    asked = None if queries is None else model.preprocessor.encode(queries)
    lists = model.search(training, k, own=training.rows) if asked is None else model.search(asked, k)
    return Neighbors(model.rows[lists.rows], lists.distances, model.preprocessor, training, asked)
