"""The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000), evened out across numbers of columns."""

from collections.abc import Iterator

import numpy as np

from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.search.index import Index
from knnviz.engine.target import Target
from knnviz.engine.votes import tie_span

OUTLIER_NEIGHBORS = 20
# A row is an outlier when its neighbours stand about this many times more densely than it does.
OUTLIER_FACTOR = 2.5
# It must also be this many times as far from them as nine rows in ten are from theirs. Beside a dense clump,
# an ordinary row has a high factor.
OUTLIER_DISTANCE = 1.5
# In a few columns, a tenth of ordinary rows have a factor at least this far above 1.
_FEW_COLUMNS, _USUAL_EXCESS = 4, 0.25
_LONE_COLUMN_STRETCH, _MOST_STRETCH = 0.7, 2.0


def find_far_rows(index: Index) -> np.ndarray:
    """Marks the outliers, by features alone. Equal rows count as one, as copies would make a density infinite."""
    points = Index(index.distinct, index.norm)
    k = min(OUTLIER_NEIGHBORS, len(points) - 1)
    if k < 1:
        return np.zeros(len(index), bool)
    neighbors = points.search(points.points, k, own=np.arange(len(points)))
    return outliers_among(points, neighbors)[1][index.groups]


def in_distant_class(is_far: np.ndarray, target: Target | None) -> np.ndarray:
    """Marks the rows of each class of which over half are far. The class lies there, so they are no outliers."""
    if target is None or target.is_regression:
        return np.zeros(len(is_far), bool)
    classes = target.classes + 1  # Rows without a target come first.
    is_distant = 2 * np.bincount(classes, is_far) > np.bincount(classes)
    is_distant[0] = False
    return is_distant[classes]


def deciding_rows(rows: np.ndarray, far: np.ndarray, target: Target) -> Iterator[np.ndarray]:
    """For each class on the verge of being distant, the rows of which any one tips it by leaving."""
    for label in np.unique(target.classes[far]):
        members = rows[target.classes[rows] == label]
        is_far = np.isin(members, far)
        lead = 2 * is_far.sum() - len(members)
        if len(members) > 1 and lead in (0, 1):
            yield members[is_far == (lead == 1)]


def outliers_among(points: Index, neighbors: NeighborLists) -> tuple[np.ndarray, np.ndarray]:
    """The factors of distinct points, given each one's nearest others, and which of them are outliers."""
    if not neighbors.rows.size:
        return np.ones(1), np.zeros(1, bool)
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
        factors = np.where(factors > 1, 1 + (factors - 1) * stretch, factors)
    is_distant = reachability / OUTLIER_DISTANCE > np.quantile(reachability, 0.9, method="lower")
    return factors, (factors > OUTLIER_FACTOR) & is_distant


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
