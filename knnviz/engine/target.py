"""A target, coded for voting."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from knnviz.data.dataset import Task
from knnviz.engine.features import LARGEST_VALUE
from knnviz.errors import InputError

# "balanced", a weight for each label, or None for equal votes.
ClassWeight: TypeAlias = str | tuple[float, ...] | None


@dataclass(frozen=True, eq=False)
class Target:
    """Each row adds its value to its class: 1 to its label, or for regression its target to class 0."""

    classes: np.ndarray  # (n,) -1 where the target is missing
    values: np.ndarray  # (n,)
    labels: np.ndarray | None  # sorted; None for regression
    class_weight: ClassWeight = None

    @property
    def is_regression(self) -> bool:
        return self.labels is None

    @property
    def width(self) -> int:
        return 1 if self.labels is None else len(self.labels)

    @property
    def known(self) -> np.ndarray:
        """The rows that have a target."""
        return np.flatnonzero(self.classes >= 0)

    @property
    def sizes(self) -> np.ndarray:
        """The number of rows in each class."""
        return np.bincount(self.classes[self.classes >= 0], minlength=self.width)

    @property
    def truth(self) -> np.ndarray:
        """What a right prediction equals: the class number, or the value."""
        return self.values if self.is_regression else self.classes

    def take(self, rows: np.ndarray) -> "Target":
        return Target(self.classes[rows], self.values[rows], self.labels, self.class_weight)

    def hiding(self, rows: np.ndarray) -> "Target":
        """The same, as if these rows had no target."""
        classes = self.classes.copy()
        classes[rows] = -1
        return replace(self, classes=classes)

    def among(self, labels: tuple[Any, ...] | None) -> "Target":
        """The same rows, numbered among sorted `labels` of which some may have no row."""
        if labels is None or self.labels is None:
            return self
        places = np.array([*map(labels.index, self.labels), -1], np.int32)
        return Target(places[self.classes], self.values, np.array(labels, dtype=object))

    def decode(self, predicted: np.ndarray) -> np.ndarray:
        return predicted if self.labels is None else self.labels[predicted]


def encode_target(y: Any, task: Task, rows: int) -> Target:
    if y is None:
        raise InputError("This requires y to be passed, but the target y is None. Choose a target column.")
    column = _as_array(y)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise InputError(f"y has shape {column.shape}, but y should be a 1d array. Give one target column.")
    if len(column) != rows:
        raise InputError(f"X has {rows:,} rows, but y has {len(column):,}. Give one target for each row.")
    if pd.isna(column).all():
        raise InputError("Input y contains NaN only: no row has a target. Choose another target column.")
    if column.dtype.kind == "c":
        raise InputError("Complex data not supported in y. Convert it to plain numbers.")
    if column.dtype.kind in "fO" and (infinite := pd.Series(column).isin([np.inf, -np.inf])).any():
        raise InputError(f"Input y contains infinity, in row {infinite.argmax()}. Correct or empty it.")
    return _code_values(column) if task == "regression" else _code_labels(column)


def _as_array(y: Any) -> np.ndarray:
    if np.ma.isMaskedArray(y):
        return np.where(np.ma.getmaskarray(y), None, y.data)  # type: ignore[call-overload]
    nullable = (
        isinstance(getattr(y, "dtype", None), pd.api.extensions.ExtensionDtype) and y.dtype.kind in "iub"
    )
    try:
        return np.asarray(y.astype(object) if nullable else y, dtype=object if _mixes_text(y) else None)
    except ValueError:
        raise InputError("The entries of y differ in length. Give one value for each row.") from None


def _mixes_text(y: Any) -> bool:
    """NumPy would turn the numbers and missing values of such a list into text."""
    return isinstance(y, list | tuple) and {isinstance(label, str) for label in y} == {True, False}


def _code_labels(column: np.ndarray) -> Target:
    try:
        codes, labels = pd.factorize(column)
    except TypeError:
        raise InputError("y holds lists or the like. Give each row one number or one text.") from None
    if labels.dtype == object and len({type(label) for label in labels}) == 1 and isinstance(labels[0], Real):
        labels = np.array(labels.tolist())
    order = sorted(range(len(labels)), key=lambda i: sort_key(labels[i]))
    places = np.append(np.argsort(order), -1).astype(np.int32)
    return Target(places[codes], np.ones(len(column)), labels[order])


def sort_key(label: Any) -> tuple[bool, Any]:
    """Numbers first, by size, then everything else as text."""
    return (False, label) if isinstance(label, Real) else (True, str(label))


def _code_values(column: np.ndarray) -> Target:
    if column.dtype.kind in "mM":
        raise InputError("Regression needs numbers, but y holds dates or times. Convert them to days, say.")
    missing = pd.isna(column)
    values = pd.to_numeric(pd.Series(column), errors="coerce").to_numpy(float, na_value=np.nan)
    unusable = ~missing & ~(np.abs(values) <= LARGEST_VALUE)
    if unusable.any():
        row = unusable.argmax()
        raise InputError(
            f"Regression needs numbers under {LARGEST_VALUE:g}, but the target in row {row} is "
            f"{str(column[row])!r}. Correct it, or use classification."
        )
    return Target(-missing.astype(np.int32), np.where(missing, 0.0, values), None)
