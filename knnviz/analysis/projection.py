"""Where rows stand on a two-dimensional picture."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knnviz.analysis.validation.folds import SEED
from knnviz.data.dataset import holds_numbers
from knnviz.engine.features import Features
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.search.index import distinct_rows

# Rows are jittered when they stand on fewer spots than this share of them, or an axis has only a few values.
_CROWDED, _FEW_VALUES = 0.7, 15


@dataclass(frozen=True, eq=False)
class Projection:
    """One or two numeric columns in their own units, the first two principal components, or given places."""

    preprocessor: Preprocessor
    titles: tuple[str, str]
    columns: tuple[int, ...]  # among the numeric columns; none for principal components
    units: np.ndarray  # (2,) the lengths along each axis that count equally once scaled
    origin: np.ndarray | None = None  # (prepared columns,)
    components: np.ndarray | None = None  # (prepared columns, 2)
    places: np.ndarray | None = None  # (rows, 2), where a place does not follow from a row's features
    ticks: tuple[tuple[str, ...], ...] = ((), ())  # on an axis of categories, the names at 0, 1, 2, ...

    @property
    def shows_all_features(self) -> bool:
        """Whether the picture shows every column that distance is measured on."""
        return len(self.columns) == len(self.preprocessor.schema.names)

    def positions(self, features: Features) -> np.ndarray:
        """Shape (rows, 2). A missing value stands at the median that fills it."""
        if self.places is not None:
            return self.places.copy()
        if self.components is not None:
            return (self.preprocessor.prepare(features) - self.origin) @ self.components
        positions = np.zeros((len(features), 2))
        positions[:, : len(self.columns)] = self.preprocessor.scaler.fill(features.numbers)[:, self.columns]
        return positions

    def rows_at(self, positions: np.ndarray, typical: Features) -> Features:
        """Rows that stand at these positions, and otherwise differ as little as possible from `typical`."""
        rows = typical.take(np.zeros(len(positions), int))
        if self.components is None:
            rows.numbers[:, self.columns] = positions[:, : len(self.columns)]
        else:
            moves = (positions - self.positions(typical)) @ np.linalg.pinv(
                self.components[: rows.numbers.shape[1]]
            )
            rows.numbers[:] += moves * np.nan_to_num(self.preprocessor.scaler.unit, posinf=0)
        return rows


def column_projection(preprocessor: Preprocessor, names: tuple[Any, ...]) -> Projection:
    numeric = [preprocessor.schema.names[i] for i in preprocessor.schema.numeric]
    columns = tuple(numeric.index(name) for name in names)
    units = np.nan_to_num(preprocessor.scaler.unit[[columns[0], columns[-1]]], posinf=1)
    titles = [str(name) if preprocessor.schema.named else f"Column {name}" for name in names]
    return Projection(preprocessor, (titles[0], titles[1] if len(titles) > 1 else ""), columns, units)


def table_projection(preprocessor: Preprocessor, table: pd.DataFrame) -> Projection:
    """Any two columns of a table, whether or not the distance uses them."""
    (x, x_ticks), (y, y_ticks) = (_along_axis(column) for _, column in table.items())
    titles = str(table.columns[0]), str(table.columns[1])
    return Projection(
        preprocessor, titles, (), np.ones(2), places=np.column_stack([x, y]), ticks=(x_ticks, y_ticks)
    )


def _along_axis(column: pd.Series) -> tuple[np.ndarray, tuple[str, ...]]:
    """A missing number stands at the median, and a missing category last."""
    if holds_numbers(column):
        return column.astype(float).fillna(column.median()).fillna(0).to_numpy(), ()
    codes, levels = pd.factorize(column.astype("str"), sort=True)
    names = (*levels, "Missing") if (codes < 0).any() else tuple(levels)
    return np.where(codes < 0, len(levels), codes).astype(float), names


def jittered(positions: np.ndarray, is_category: np.ndarray, is_exact: bool) -> np.ndarray:
    """Rows that would hide one another, spread by a part of the step between values. Otherwise `positions` itself.

    Where the picture `is_exact`, in that it shows the distance itself, they move less, and only if they must.
    """
    firsts, spots = distinct_rows(positions)
    values = [np.unique(axis) for axis in positions[firsts].T]
    is_crowded = len(firsts) < _CROWDED * len(positions)
    is_discrete = (
        np.array([1 < len(axis) <= min(_FEW_VALUES, len(positions) / 5) for axis in values]) | is_category
    )
    if not is_crowded and (is_exact or not is_discrete.any()):
        return positions
    steps = np.array([np.median(np.diff(axis)) if len(axis) > 1 else 0 for axis in values])
    is_stacked = np.bincount(spots)[spots, None] > 1
    widths = (
        0.15 * steps
        if is_exact
        else np.maximum(0.3 * steps, 0.004 * np.ptp(positions, axis=0) * ~is_discrete)
    )
    moves = np.random.default_rng(SEED).uniform(-1, 1, positions.shape) * widths
    return positions + moves * (is_discrete if is_discrete.any() and not is_exact else is_stacked)


def principal_projection(preprocessor: Preprocessor, features: Features) -> Projection:
    """Principal components of the prepared rows, learned from an even sample of them."""
    from sklearn.decomposition import PCA

    prepared = preprocessor.prepare(features.take(slice(None, None, max(1, len(features) // 10_000))))
    origin = prepared.mean(axis=0)
    components = np.zeros((prepared.shape[1], 2))
    explained = np.zeros(2)
    if size := np.abs(prepared - prepared[0]).max():
        count = min(2, *prepared.shape)
        pca = PCA(count, random_state=0).fit((prepared - origin) / size)
        components[:, :count] = pca.components_.T
        explained[:count] = pca.explained_variance_ratio_
    first, second = (f"Principal component {i + 1} ({explained[i]:.0%} of variance)" for i in range(2))
    return Projection(preprocessor, (first, second), (), np.ones(2), origin, components)


def default_projection(preprocessor: Preprocessor, features: Features) -> Projection:
    """The columns themselves where two numeric ones are all there is, and otherwise principal components."""
    schema = preprocessor.schema
    if len(schema.names) <= 2 and not schema.levels:
        return column_projection(preprocessor, schema.names)
    return principal_projection(preprocessor, features)


def grid_points(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Every (x, y), line by line. Shape (ys * xs, 2)."""
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
