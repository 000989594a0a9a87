"""Where rows stand on a two-dimensional picture."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knnviz.engine.features import Features
from knnviz.engine.preprocessing import Preprocessor


@dataclass(frozen=True, eq=False)
class Projection:
    """One or two numeric columns in their own units, or the first two principal components."""

    preprocessor: Preprocessor
    titles: tuple[str, str]
    columns: tuple[int, ...]  # among the numeric columns; none for principal components
    units: np.ndarray  # (2,) the lengths along each axis that count equally once scaled
    origin: np.ndarray | None = None  # (prepared columns,)
    components: np.ndarray | None = None  # (prepared columns, 2)

    @property
    def shows_all_features(self) -> bool:
        """Whether the picture shows every column that distance is measured on."""
        return len(self.columns) == len(self.preprocessor.schema.names)

    def positions(self, features: Features) -> np.ndarray:
        """Shape (rows, 2). A missing value stands at the median that fills it."""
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
