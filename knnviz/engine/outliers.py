"""The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000), evened out across numbers of columns."""

from collections.abc import Iterator

import numpy as np

from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.search.index import Index
from knnviz.engine.votes import tie_span

OUTLIER_NEIGHBORS = 20
# A row is an outlier when its neighbours stand about this many times more densely than it does.
OUTLIER_FACTOR = 2.5
# In a few columns, a tenth of ordinary rows have a factor at least this far above 1.
_FEW_COLUMNS, _USUAL_EXCESS = 4, 0.25
_LONE_COLUMN_STRETCH, _MOST_STRETCH = 0.7, 2.0


def outlier_factors(index: Index) -> np.ndarray:
    """Each row's factor. Equal rows count as one point, as copies would make a density infinite."""
    points = Index(index.distinct, index.norm)
    k = min(OUTLIER_NEIGHBORS, len(points) - 1)
    if k < 1:
        return np.ones(len(index))
    neighbors = points.search(points.points, k, own=np.arange(len(points)))
    return factors_from(points, neighbors)[index.groups]


def factors_from(points: Index, neighbors: NeighborLists) -> np.ndarray:
    """The factors of distinct points, given each one's nearest others."""
    radius = neighbors.distances[:, -1]
    reachability = np.empty(len(points))
    factors = np.empty(len(points))
    for at, near, member in _neighborhoods(points, neighbors):
        reachability[at] = np.mean(np.maximum(near.distances, radius[near.rows]), axis=1, where=member)
    # Distinct rows can still be at distance 0, under cosine for one.
    reachability[reachability == 0] = (
        reachability[reachability > 0].min(initial=np.inf) if reachability.any() else 1.0
    )
    with np.errstate(over="ignore"):
        for at, near, member in _neighborhoods(points, neighbors):
            factors[at] = np.mean(reachability[at, None] / reachability[near.rows], axis=1, where=member)
        stretch = _stretch(factors, points.points.shape[1])
        return factors if stretch == 1 else np.where(factors > 1, 1 + (factors - 1) * stretch, factors)


def _stretch(factors: np.ndarray, width: int) -> float:
    """What the excess over 1 is multiplied by, so that one threshold serves any number of columns.

    In one column the factors of ordinary rows scatter widely. In many they crowd near 1, as all distances
    grow alike, and even a wild cell would pass.
    """
    if width <= _FEW_COLUMNS:
        return _LONE_COLUMN_STRETCH if width == 1 else 1.0
    excess = float(np.quantile(factors, 0.9, method="lower")) - 1
    return max(1.0, _USUAL_EXCESS / max(excess, _USUAL_EXCESS / _MOST_STRETCH))


def _neighborhoods(
    points: Index, neighbors: NeighborLists
) -> Iterator[tuple[np.ndarray, NeighborLists, np.ndarray]]:
    """Lists that hold every row tied at the last place, so that no factor depends on the order of rows."""
    yield np.arange(len(points)), neighbors, np.array(True)
    cut_short = np.flatnonzero(neighbors.edge_size)
    sizes = tie_span(neighbors)[cut_short]
    for part in points.batches(len(cut_short), sizes.max(initial=1)):
        at, most = cut_short[part], int(sizes[part].max())
        yield at, points.search(points.points[at], most, own=at), np.arange(most) < sizes[part, None]
