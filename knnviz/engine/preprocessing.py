"""The space in which distance is measured, learned from training rows only."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from knnviz.data.categories import describe_unseen
from knnviz.engine.features import LARGEST_VALUE, Features, encode_features, in_schema_order
from knnviz.engine.learned import LearnedMetric
from knnviz.engine.metrics import Distance, fit_metric
from knnviz.engine.scaling import fit_scaler
from knnviz.engine.target import Target
from knnviz.errors import InputError

# Far past this, one 0/1 column per category would exhaust memory.
_MOST_CATEGORY_CELLS = 500_000_000


class Preprocessor:
    """Turns coded rows into points: fills missing values, scales, one-hot encodes, then applies the metric."""

    def __init__(self, training: Features, distance: Distance, target: Target | None = None) -> None:
        """Only the learned metric takes the training rows' `target`."""
        self.schema, self.distance = training.schema, distance
        self._gower = distance.metric == "gower"
        self.scaler = fit_scaler(training.numbers, distance.scaling_used)
        # For each prepared column, the position of the original column it stands for.
        sources = self.schema.numeric
        # For each text column, the prepared column of each code; -1 matches none.
        self._places = []
        self._seen = []  # for each text column and code, whether a training row has it
        for codes, (position, levels) in zip(training.codes.T, self.schema.levels.items(), strict=True):
            seen = np.bincount(codes, minlength=len(levels) + 2) > 0
            self._seen.append(seen)
            # Under Gower an unseen category differs by a whole 1, for which it needs a column too.
            unseen = len(sources) + seen.sum() if self._gower else -1
            self._places.append(np.where(seen, len(sources) + seen.cumsum() - 1, unseen))
            sources += [position] * (seen.sum() + self._gower)
        self.sources = np.array(sources)
        prepared = self.prepare(training)
        self.norm, self._reshape = fit_metric(distance, prepared, len(self.schema.names))
        self.learned: LearnedMetric | None = None
        if distance.metric == "learned":
            if target is None:
                raise InputError(
                    "The learned metric needs a model with a target to learn from. Choose another metric."
                )
            self._reshape = self.learned = LearnedMetric(training, prepared, self.sources, target)
        self.points = self.embed(prepared, training.rows)

    def encode(self, X: Any, user: str = "the search") -> Features:
        """New rows as features, with a warning for each column that holds categories which training never saw."""
        features = encode_features(X, self.schema, user)
        for codes, seen, position in zip(features.codes.T, self._seen, self.schema.levels, strict=True):
            if (is_unseen := ~seen[codes] & (codes > 0)).any():
                cells = pd.DataFrame(in_schema_order(X, self.schema)).iloc[is_unseen, position]
                warnings.warn(describe_unseen(cells.rename(self.schema.names[position])), stacklevel=4)
        return features

    def transform(self, features: Features) -> np.ndarray:
        """The points of any rows, shape (rows, prepared columns)."""
        return self.embed(self.prepare(features), features.rows)

    def prepare(self, features: Features) -> np.ndarray:
        """Rows before the metric reshapes them. The numeric columns come first."""
        numbers = self.scaler.apply(features.numbers)
        if not self._places:
            return numbers
        self._require_room(len(features))
        prepared = np.zeros((len(features), len(self.sources)))
        prepared[:, : numbers.shape[1]] = numbers
        for codes, places in zip(features.codes.T, self._places, strict=True):
            rows = np.flatnonzero(places[codes] >= 0)
            prepared[rows, places[codes[rows]]] = 0.5 if self._gower else 1.0
        return prepared

    def embed(self, prepared: np.ndarray, rows: np.ndarray) -> np.ndarray:
        if self._reshape is None and self.scaler.identity:
            return prepared
        with np.errstate(over="ignore", invalid="ignore"):
            points = self._reshape(prepared, rows) if self._reshape else prepared
        if not -LARGEST_VALUE <= points.min(initial=0) <= points.max(initial=0) <= LARGEST_VALUE:
            row = rows[(np.abs(points) <= LARGEST_VALUE).all(axis=1).argmin()]
            raise InputError(f"Row {row} lies too far from the training rows to measure. Check its values.")
        return points

    def differences(self, points: np.ndarray, point: np.ndarray) -> np.ndarray:
        """For each of the points, sizes by prepared column whose norm is its distance from the one."""
        return self.learned.differences(points, point) if self.learned else points - point

    def _require_room(self, rows: int) -> None:
        if rows * (len(self.sources) - len(self.schema.numeric)) > _MOST_CATEGORY_CELLS:
            position, levels = max(self.schema.levels.items(), key=lambda item: len(item[1]))
            raise InputError(
                f"Column {self.schema.names[position]!r} has {len(levels):,} categories, too many to give "
                "each a column. Leave it out of the features."
            )


def row_values(row: Features) -> dict[Any, Any]:
    """One coded row, by column name."""
    schema = row.schema
    values = dict(zip(schema.numeric, row.numbers[0].tolist(), strict=True))
    for code, (i, levels) in zip(row.codes[0], schema.levels.items(), strict=True):
        values[i] = levels[code - 2] if code >= 2 else None
    return {name: values[i] for i, name in enumerate(schema.names)}


def typical_row(preprocessor: Preprocessor, features: Features) -> Features:
    """One row of medians and commonest categories."""
    commonest = np.array([[np.bincount(codes).argmax() for codes in features.codes.T]], np.int32)
    medians = preprocessor.scaler.fill(np.full((1, features.numbers.shape[1]), np.nan))
    return Features(features.schema, medians, commonest, np.zeros(1, int))
