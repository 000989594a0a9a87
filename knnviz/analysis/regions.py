"""The model's geometry on a plane that shows all its columns."""

import numpy as np

from knnviz.analysis.projection import Projection, grid_points
from knnviz.engine.features import Features
from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.model import Model
from knnviz.engine.target import Target
from knnviz.engine.votes import vote


def search_grid(
    model: Model, projection: Projection, xs: np.ndarray, ys: np.ndarray, k: int
) -> list[NeighborLists]:
    """The neighbours of every grid point, in batches."""
    grid = _rows_at(projection, grid_points(xs, ys))
    return [model.search(grid.take(part), k) for part in model.index.batches(len(grid), k)]


def vote_on_grid(searches: list[NeighborLists], target: Target, weights: str, width: int) -> np.ndarray:
    """The prediction at every grid point for every k. Shape (k, ys, xs)."""
    predicted = np.concatenate([vote(neighbors, target, weights).predicted for neighbors in searches]).T
    return predicted.reshape(len(predicted), -1, width)


def unit_ball(projection: Projection, positions: np.ndarray) -> np.ndarray | None:
    """Offsets, in the plane's units, that lie at distance 1. None where they form no closed shape."""
    preprocessor = projection.preprocessor
    width = len(projection.columns)
    if preprocessor.distance.metric in ("cosine", "learned"):
        return None
    spans = np.where(np.ptp(positions, axis=0) > 0, np.ptp(positions, axis=0), 1)
    corners = preprocessor.transform(
        _rows_at(projection, positions[0] + np.vstack([np.zeros(2), np.diag(spans)[:width]]))
    )
    moves = corners[1:] - corners[0]
    sizes = np.abs(moves).max(axis=1, keepdims=True)
    if not sizes.all() or np.linalg.matrix_rank(moves / sizes, tol=1e-9) < width:
        return None
    angles = np.linspace(0, 2 * np.pi, 160 if width == 2 else 2, endpoint=False)
    around = np.column_stack([np.cos(angles), np.sin(angles)])[:, :width]
    around /= (
        np.linalg.norm(around, ord=preprocessor.distance.power, axis=1, keepdims=True)
        * preprocessor.norm.unit
    )
    return around @ np.linalg.inv(moves / sizes) * (spans[:width] / sizes[:, 0])


def _rows_at(projection: Projection, positions: np.ndarray) -> Features:
    blank = Features(
        projection.preprocessor.schema,
        np.zeros((1, len(projection.columns))),
        np.zeros((1, 0), np.int32),
        np.zeros(1, int),
    )
    return projection.rows_at(positions, blank)
