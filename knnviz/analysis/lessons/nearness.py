"""One query's neighbours under different metrics and units."""

from dataclasses import dataclass

import numpy as np

from knnviz.analysis.projection import column_projection
from knnviz.analysis.regions import unit_ball
from knnviz.engine.neighbors import neighbors

ROWS = 40
MOST_K = 15
SEED = 370
QUERY = np.zeros(2)


@dataclass(frozen=True, eq=False)
class Neighborhood:
    rows: np.ndarray  # (k,)
    outline: np.ndarray  # (points, 2) the places as far away as the k-th, in the original units
    seen: np.ndarray  # (n, 2) the rows less the query, as the distance sees them

    def gained(self, before: "Neighborhood") -> np.ndarray:
        return np.setdiff1d(self.rows, before.rows)

    @property
    def first_column_share(self) -> float:
        """The first column's share of the squared Euclidean distance from the query to all rows."""
        return float((self.seen[:, 0] ** 2).sum() / (self.seen**2).sum())


def scattered() -> np.ndarray:
    """Points around the query. Both columns have the same spread, so standardising favours neither."""
    points = np.random.default_rng(SEED).uniform(-1, 1, (ROWS, 2))
    points /= points.std(axis=0)
    return points / np.abs(points).max()


def neighborhood(
    points: np.ndarray,
    k: int,
    metric: str = "euclidean",
    p: float = 2,
    stretch: float = 1,
    scaling: str | None = None,
) -> Neighborhood:
    """The query's k nearest, once the first column has been multiplied by `stretch`."""
    units = np.array([stretch, 1.0])
    near = neighbors(points * units, k, queries=[QUERY * units], metric=metric, p=p, scaling=scaling)
    ball = unit_ball(column_projection(near.preprocessor, (0, 1)), points * units)
    assert ball is not None and near.queries is not None
    outline = QUERY + ball * near.distances[0, -1] / units
    return Neighborhood(
        near.indices[0], outline, near.preprocessor.points - near.preprocessor.transform(near.queries)
    )
