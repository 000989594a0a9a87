"""A table together with what each of its columns is for."""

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
    """A table with one role for each column, and at most one target.

    Attributes
    ----------
    name : str
        The name of the file or of the built-in set.
    table : DataFrame of shape (n_rows, n_columns)
        Every column, whatever its role. Rows of a saved workspace keep the numbers that they had before any
        was filtered out or excluded.
    roles : mapping
        Each column's role: "feature", "target", "identifier" or "ignored".
    task : {"classification", "regression"} or None
        None without a target.
    X : DataFrame of shape (n_rows, n_features)
        The features.
    y : Series of shape (n_rows,), or None
        The target.
    target, identifier : str or None
        The names of the target and of the column that names the rows.
    notes : list of str
        Each repair, change and guess, in a sentence.

    Examples
    --------
    >>> import knnviz as kv
    >>> wine = kv.load("wine")
    >>> wine.X.shape, wine.target, wine.task
    ((178, 13), 'cultivar', 'classification')
    """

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
        numbers = self.table.index.to_series()
        if self.identifier is None:
            return numbers
        names = self.table[self.identifier]
        return names.astype("str").fillna("Row " + numbers.astype("str")) if names.hasnans else names

    def __repr__(self) -> str:
        shape = f"{len(self.table)} rows, {len(self.having('feature'))} features"
        return f"Dataset({self.name!r}, {shape}, target={self.target!r}, task={self.task!r})"


def from_parts(name: str, X: pd.DataFrame, y: pd.Series | None = None, task: Task | None = None) -> Dataset:
    """A data set whose features and target are already known."""
    roles: dict[str, Role] = dict.fromkeys(X.columns, "feature")
    if y is None:
        return Dataset(name, X, roles)
    return Dataset(name, pd.concat([X, y], axis=1), roles | {str(y.name): "target"}, task)
