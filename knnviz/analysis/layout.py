"""A picture of all rows that keeps neighbours near: t-SNE on the exact neighbour graph."""

import logging
from typing import Any

import numpy as np

from knnviz.analysis import progress
from knnviz.engine.features import encode_features
from knnviz.engine.kernels.records import NeighborLists, Norm
from knnviz.engine.metrics import Distance
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.search.index import Index, distinct_rows
from knnviz.errors import require_whole

# More distinct rows than this are not all laid out: the rest are placed by their neighbours.
MOST_LAID_OUT = 8000
# A low perplexity favours the very nearest, and needs few neighbours and few steps.
_PERPLEXITY, _NEIGHBORS = 10, 30
_EARLY_STEPS, _STEPS, _ANGLE = 50, 200, 0.8
_FEWEST_POINTS, _PLACING_NEIGHBORS = 5, 4


def layout(
    X: Any, *, metric: str = "euclidean", p: float = 2, scaling: str | None = None, random_state: int = 0
) -> np.ndarray:
    """Lay rows out in two dimensions so that neighbours stay near, by t-SNE.

    It works from the exact neighbour graph, so it follows the metric. Distances between clusters, and their
    sizes, mean little. Equal rows stand on one spot. Of more than 8,000 distinct rows, a sample is laid out,
    and each of the rest is placed among its neighbours.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n_rows, n_features)
        The rows. They may hold text and missing values.
    metric : str, default="euclidean"
        "euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "mahalanobis" or "gower".
    p : float, default=2
        The power of the "minkowski" metric: finite, and 1 or more. No other metric takes one.
    scaling : {None, "standard", "minmax"}, default=None
        How numeric columns are scaled. "gower" always scales by range.
    random_state : int, default=0
        The seed. The same rows and seed give the same layout.

    Returns
    -------
    ndarray of shape (n_rows, 2)
        Each row's place.

    Raises
    ------
    InputError
        If a value is infinite, or under "cosine" a row is all zeros.

    Examples
    --------
    >>> import knnviz as kv
    >>> wine = kv.load("wine")
    >>> kv.layout(wine.X, scaling="standard").shape
    (178, 2)
    """
    require_whole("random_state", random_state, 0)
    preprocessor = Preprocessor(encode_features(X), Distance(metric, p, scaling))
    return lay_out(preprocessor.points, preprocessor.norm, random_state)


def lay_out(points: np.ndarray, norm: Norm, seed: int = 0) -> np.ndarray:
    """`layout`, for rows that are already prepared."""
    firsts, groups = distinct_rows(points)
    random = np.random.default_rng(seed)
    order = random.permutation(len(firsts))
    sample, rest = np.sort(order[:MOST_LAID_OUT]), order[MOST_LAID_OUT:]
    index = Index(points[firsts[sample]], norm)
    places = np.empty((len(firsts), 2))
    places[sample] = _tsne(index, random)
    for part in index.batches(len(rest), _PLACING_NEIGHBORS):
        progress.report(part.start / len(rest))
        neighbors = index.search(points[firsts[rest[part]]], _PLACING_NEIGHBORS)
        places[rest[part]] = _among(places[sample], neighbors)
    return places[groups]


def _tsne(index: Index, random: np.random.Generator) -> np.ndarray:
    from openTSNE import TSNE, affinity, nearest_neighbors

    start = _principal_places(index.points, random)
    if len(index) < _FEWEST_POINTS:
        return start
    k = min(_NEIGHBORS, len(index) - 1)
    neighbors = index.search(index.points, k, np.arange(len(index)))
    # Cosine distance grows as the square of the angle, and t-SNE squares distances again.
    distances = (
        np.sqrt(neighbors.distances)
        if index.norm.unit == 0.5 and not index.norm.root
        else neighbors.distances
    )
    distances = np.minimum(distances / (np.median(distances[:, -1]) or 1), 1e6)
    graph = nearest_neighbors.PrecomputedNeighbors(neighbors.rows, distances)
    affinities = affinity.PerplexityBasedNN(perplexity=min(_PERPLEXITY, k / 3), knn_index=graph)
    logging.getLogger("openTSNE").setLevel(
        logging.ERROR
    )  # It remarks on what is given beside the affinities.
    tsne = TSNE(
        early_exaggeration_iter=_EARLY_STEPS, n_iter=_STEPS, theta=_ANGLE, negative_gradient_method="bh"
    )
    return np.asarray(tsne.fit(affinities=affinities, initialization=1e-4 * start))


def _principal_places(points: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Starting from principal components keeps the broad arrangement. The noise parts points that they would join."""
    from sklearn.decomposition import PCA

    places = np.zeros((len(points), 2))
    if len(points) > 1:
        count = min(2, *points.shape)
        shifted = points - points[0]
        places[:, :count] = PCA(count, random_state=0).fit_transform(shifted / np.abs(shifted).max())
        places = places / places[:, 0].std() + random.normal(0, 0.01, places.shape)
    return places


def _among(places: np.ndarray, neighbors: NeighborLists) -> np.ndarray:
    """A mean of the neighbours' places. One that lies in another cluster than the nearest hardly counts."""
    near = places[neighbors.rows]
    apart = np.square(near - near[:, :1]).sum(axis=2)
    closeness = np.divide(
        neighbors.distances[:, :1],
        neighbors.distances,
        out=np.ones(apart.shape),
        where=neighbors.distances > 0,
    )
    weights = closeness**4 / (1 + apart) ** 2
    return np.einsum("ij,ijk->ik", weights, near) / weights.sum(axis=1, keepdims=True)
