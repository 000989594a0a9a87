"""Points drawn by hand, with their history."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knnviz.data.dataset import Dataset, from_parts
from knnviz.errors import InputError

MOST_POINTS = 5000
_MOST_UNDONE = 100
_CLASSES = ("A", "B", "C")


@dataclass(frozen=True, eq=False)
class Sketch:
    """A table whose first two columns are a point's place, and whose last is the target."""

    table: pd.DataFrame
    labels: tuple[Any, ...] | None  # the classes on offer; None for regression
    bounds: np.ndarray  # (2, 2) the lowest and highest corner of the first view
    before: tuple["Sketch", ...] = ()  # each without a history of its own
    after: tuple["Sketch", ...] = ()

    @cached_property
    def dataset(self) -> Dataset:
        X, y = self.table.iloc[:, :-1], self.table.iloc[:, -1].infer_objects()
        if y.isna().all():
            return from_parts("sketch", X)
        return from_parts("sketch", X, y, "regression" if self.labels is None else "classification")

    def undone(self) -> "Sketch":
        if not self.before:
            return self
        return replace(self.before[-1], before=self.before[:-1], after=(self._alone(), *self.after))

    def redone(self) -> "Sketch":
        if not self.after:
            return self
        return replace(self.after[0], before=(*self.before, self._alone()), after=self.after[1:])

    def then(self, other: "Sketch") -> "Sketch":
        """Another sketch as the next step, from which undoing leads back here."""
        return replace(other, before=(*self.before, self._alone())[-_MOST_UNDONE:], after=())

    def added(self, places: np.ndarray, target: Any) -> "Sketch":
        _require_room(len(self.table) + len(places))
        columns = [places[:, 0], places[:, 1], [target] * len(places)]
        new = pd.DataFrame(dict(zip(self.table.columns, columns, strict=False))).astype(self.table.dtypes)
        return self._with(pd.concat([self.table, new]))

    def erased(self, places: np.ndarray) -> "Sketch":
        return self._with(self.table[~self._at(places)])

    def relabelled(self, places: np.ndarray, target: Any) -> "Sketch":
        table = self.table.copy()
        table.iloc[self._at(places), 2:] = target
        return self._with(table)

    def moved(self, start: np.ndarray, end: np.ndarray) -> "Sketch":
        table = self.table.copy()
        table.iloc[np.flatnonzero(self._at(start[None]))[-1:], :2] = end
        return self._with(table)

    def _at(self, places: np.ndarray) -> np.ndarray:
        """Points are named by place, because a stroke may be drawn before the last one has renumbered them."""
        return np.isin(self.table.iloc[:, :2].to_numpy(float) @ [1, 1j], places @ [1, 1j])

    def _with(self, table: pd.DataFrame) -> "Sketch":
        return (
            self if table.equals(self.table) else self.then(replace(self, table=table.reset_index(drop=True)))
        )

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
