"""Points drawn by hand, with their history."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from knnviz.data.dataset import Dataset, from_parts
from knnviz.errors import InputError

MOST_POINTS = 5000
_MOST_UNDONE = 100
_CLASSES = ("A", "B", "C")


@dataclass(frozen=True)
class SketchRecord:
    """A sketch without its history, in the types of JSON."""

    columns: list[str]
    rows: list[int]
    points: list[list[float]]
    targets: list[str | int | float | None]
    labels: list[str | int | float] | None
    bounds: tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Sketch:
    """A table whose first two columns are a point's place, and whose last is the target.

    A point keeps its row number when others are erased, so that changes which name it stay right.
    """

    name: ClassVar[str] = "sketch"

    table: pd.DataFrame
    labels: tuple[Any, ...] | None  # the classes on offer; None for regression
    bounds: np.ndarray  # (2, 2) the lowest and highest corner of the first view
    before: tuple["Sketch", ...] = ()  # each without a history of its own
    after: tuple["Sketch", ...] = ()

    @cached_property
    def dataset(self) -> Dataset:
        X, y = self.table.iloc[:, :-1], self.table.iloc[:, -1].infer_objects()
        if y.isna().all():
            return from_parts(self.name, X)
        return from_parts(self.name, X, y, "regression" if self.labels is None else "classification")

    def to_record(self) -> SketchRecord:
        targets = [None if pd.isna(target) else target for target in self.table.iloc[:, -1].tolist()]
        labels = None if self.labels is None else list(self.labels)
        points = self.table.iloc[:, :-1].to_numpy().tolist()
        return SketchRecord(
            list(self.table), self.table.index.tolist(), points, targets, labels, self.bounds.tolist()
        )

    @classmethod
    def from_record(cls, record: SketchRecord) -> "Sketch":
        """Raises ValueError where the parts do not fit together."""
        *axes, target = record.columns
        labels = None if record.labels is None else tuple(record.labels)
        table = pd.DataFrame(record.points, pd.Index(record.rows, int), axes, float)
        table[target] = np.array(record.targets, float if labels is None else object)
        labels_fit = labels is None or set(record.targets) <= {*labels, None}
        if not (labels_fit and table.index.is_unique and len(axes) in (1, 2) and target not in axes):
            raise ValueError("The parts of the sketch do not fit together.")
        _require_room(len(table))
        return cls(table, labels, np.array(record.bounds))

    def undone(self) -> "Sketch":
        if not self.before:
            return self
        return replace(self.before[-1], before=self.before[:-1], after=(self._alone(), *self.after))

    def redone(self) -> "Sketch":
        if not self.after:
            return self
        return replace(self.after[0], before=(*self.before, self._alone()), after=self.after[1:])

    def added(self, places: np.ndarray, target: Any) -> "Sketch":
        _require_room(len(self.table) + len(places))
        columns = [places[:, 0], places[:, 1], [target] * len(places)]
        numbers = self.table.index.to_numpy().max(initial=-1) + 1 + np.arange(len(places))
        new = pd.DataFrame(dict(zip(self.table.columns, columns, strict=False)), numbers)
        return self._with(pd.concat([self.table, new.astype(self.table.dtypes)]))

    def erased(self, places: np.ndarray) -> "Sketch":
        return self._with(self.table[~self.at(places)])

    def relabelled(self, places: np.ndarray, target: Any) -> "Sketch":
        table = self.table.copy()
        table.iloc[self.at(places), 2:] = target
        return self._with(table)

    def moved(self, start: np.ndarray, end: np.ndarray) -> "Sketch":
        table = self.table.copy()
        table.iloc[np.flatnonzero(self.at(start[None]))[-1:], :2] = end
        return self._with(table)

    def at(self, places: np.ndarray) -> np.ndarray:
        """For each point, whether it stands at one of these places, which is how a stroke names it."""
        return np.isin(self.table.iloc[:, :2].to_numpy(float) @ [1, 1j], places @ [1, 1j])

    def _with(self, table: pd.DataFrame) -> "Sketch":
        if table.equals(self.table):
            return self
        return replace(self, table=table, before=(*self.before, self._alone())[-_MOST_UNDONE:], after=())

    def _alone(self) -> "Sketch":
        return replace(self, before=(), after=())


def blank_sketch() -> Sketch:
    table = pd.DataFrame({"x1": [], "x2": [], "class": pd.Series([], dtype=object)})
    return Sketch(table, _CLASSES, np.array([[0.0, 0], [1, 1]]))


def sketch_of(data: Dataset, axes: tuple[str, ...], places: np.ndarray, labels: np.ndarray | None) -> Sketch:
    """A copy of the plotted points. With one axis, the second place is a regression target."""
    _require_room(len(places))
    table = pd.DataFrame(places[:, : len(axes)], columns=list(axes))
    bounds = np.array([places.min(axis=0), places.max(axis=0)])
    if data.y is None:
        name = next(name for name in ("class", "label", "group") if name not in axes)
        return Sketch(table.assign(**{name: None}), _CLASSES, bounds)
    table[data.target] = data.y.to_numpy(float if labels is None else object)
    return Sketch(table, None if labels is None else tuple(labels.tolist()), bounds)


def _require_room(points: int) -> None:
    if points > MOST_POINTS:
        raise InputError(f"A sketch holds up to {MOST_POINTS:,} points, and this would make {points:,}.")
