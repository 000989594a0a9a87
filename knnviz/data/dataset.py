"""A table together with what each of its columns is for."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import pandas as pd

Role = Literal["feature", "target", "identifier", "ignored"]
Task = Literal["classification", "regression"]


def holds_numbers(column: pd.Series) -> bool:
    """Whether a column is measured on a scale. Any other feature is a category."""
    return column.dtype.kind in "iuf"


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Every row and column as read, with one role a column and at most one target."""

    name: str
    table: pd.DataFrame
    roles: Mapping[str, Role]
    task: Task | None = None
    repairs: list[str] = field(default_factory=list)  # what was done to the cells
    guesses: list[str] = field(default_factory=list)  # why the roles and the task are as they are

    @cached_property
    def notes(self) -> list[str]:
        return self.repairs + self.guesses

    def having(self, role: Role) -> list[str]:
        """The names of the columns with this role, in table order."""
        return [name for name in self.table.columns.tolist() if self.roles[name] == role]

    @cached_property
    def target(self) -> str | None:
        return next(iter(self.having("target")), None)

    @cached_property
    def identifier(self) -> str | None:
        """The column that names rows."""
        return next(iter(self.having("identifier")), None)

    @cached_property
    def measures(self) -> list[str]:
        """The numeric features."""
        return [name for name in self.having("feature") if holds_numbers(self.table[name])]

    @property
    def X(self) -> pd.DataFrame:
        return self.table[self.having("feature")]

    @property
    def y(self) -> pd.Series | None:
        return None if self.target is None else self.table[self.target]

    @property
    def row_names(self) -> pd.Series:
        """Each row's identifier or, where it has none, its number."""
        numbers = pd.Series(range(len(self.table)), self.table.index)
        if self.identifier is None:
            return numbers
        names = self.table[self.identifier]
        return names.astype("str").fillna("Row " + numbers.astype("str")) if names.hasnans else names

    @cached_property
    def digest(self) -> str:
        """A fingerprint of every cell, type and role, for use as a cache key."""
        meaning = (self.name, dict(self.roles), self.task, self.table.dtypes.astype(str).to_dict())
        cells = pd.util.hash_pandas_object(self.table).to_numpy()
        return hashlib.sha256(repr(meaning).encode() + cells.tobytes()).hexdigest()

    def __repr__(self) -> str:
        shape = f"{len(self.table)} rows, {len(self.having('feature'))} features"
        return f"Dataset({self.name!r}, {shape}, target={self.target!r}, task={self.task!r})"


def from_parts(name: str, X: pd.DataFrame, y: pd.Series | None = None, task: Task | None = None) -> Dataset:
    """A data set whose features and target are already known."""
    roles: dict[str, Role] = dict.fromkeys(X.columns, "feature")
    if y is None:
        return Dataset(name, X, roles)
    return Dataset(name, pd.concat([X, y], axis=1), roles | {str(y.name): "target"}, task)
