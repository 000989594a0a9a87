"""A table together with what each of its columns is for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knnviz.data.io.options import ReadOptions
from knnviz.data.row_names import RowNames

Role = Literal["feature", "target", "identifier", "ignored"]
Task = Literal["classification", "regression"]


def holds_numbers(column: pd.Series) -> bool:
    """Whether a column is measured on a scale. Any other feature is a category."""
    return column.dtype.kind in "iuf"


def holds_vectors(column: pd.Series) -> bool:
    """Whether each cell is a list of numbers, all of one length."""
    return isinstance(column.dtype, pd.ArrowDtype) and pa.types.is_fixed_size_list(column.dtype.pyarrow_dtype)


def as_pandas(table: Any) -> Any:
    """A polars, Arrow or other such table as a DataFrame, with decimals as floats. Anything else stays as it is."""
    if (
        not isinstance(table, pd.DataFrame)
        and hasattr(table, "__arrow_c_stream__")
        and hasattr(table, "columns")
    ):
        table = pa.table(table).to_pandas()
    if isinstance(table, pd.DataFrame):
        for i, dtype in enumerate(table.dtypes):
            if isinstance(dtype, pd.ArrowDtype) and pa.types.is_decimal(dtype.pyarrow_dtype):
                table = table.copy(deep=False)
                table.isetitem(i, table.iloc[:, i].to_numpy(float, na_value=np.nan))
    return table


@dataclass(frozen=True)
class Origin:
    """How a table was read, so that new rows can be read alike."""

    options: ReadOptions = field(default_factory=ReadOptions)
    columns: tuple[str, ...] = ()  # all that it had, in order
    missing: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the codes that were asked for
    units: Mapping[str, str] = field(default_factory=dict)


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
        The features. A column of vectors gives a numeric column for each place, as in ``embedding[0]``.
    y : Series of shape (n_rows,), or None
        The target.
    target, identifier : str or None
        The names of the target and of the column that names the rows.
    target_candidates : tuple of str
        Where the target was guessed on weak evidence, the likeliest columns, best first. Otherwise empty.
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
    target_candidates: tuple[str, ...] = ()
    origin: Origin = field(default_factory=Origin)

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

    @cached_property
    def vectors(self) -> dict[str, int]:
        """The length of the vectors in each feature that holds any."""
        features = (
            self.table[name]
            for name, dtype in self.table.dtypes.items()
            if isinstance(dtype, pd.ArrowDtype) and self.roles[name] == "feature"
        )
        return {
            column.name: column.dtype.pyarrow_dtype.list_size for column in features if holds_vectors(column)
        }

    @property
    def X(self) -> pd.DataFrame:
        flat = self.flattened()
        return flat.table[flat.having("feature")]

    def flattened(self) -> "Dataset":
        """With a numeric column for each place of a feature that holds vectors."""
        table, roles = self.table, dict(self.roles)
        for name, length in self.vectors.items():
            at = table.columns.get_loc(name)
            numbers = np.full((len(table), length), np.nan)
            numbers[table[name].notna()] = np.reshape(pc.list_flatten(pa.array(table[name])), (-1, length))
            places = pd.DataFrame(numbers, table.index, [f"{name}[{i}]" for i in range(length)])
            table = pd.concat([table.iloc[:, :at], places, table.iloc[:, at + 1 :]], axis=1)
            roles |= dict.fromkeys(places.columns, roles.pop(name))
        return self if table is self.table else replace(self, table=table, roles=roles)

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

    @cached_property
    def names(self) -> RowNames:
        """What rows are called on pages and in sentences."""
        return RowNames(None if self.identifier is None else self.table[self.identifier])

    def profile(self) -> pd.DataFrame:
        """Summarise each column, as the Data page does.

        Returns
        -------
        DataFrame of shape (n_columns, 10)
            Indexed by column name: `role`, `type` ("numeric", "category" or "vector"), the numbers of `missing`
            and `distinct` values, and the ten `commonest` as a dict of their counts. Numeric columns also have
            `min`, `median`, `mean`, `max` and `histogram`, the counts in up to 20 equal bins from the lowest value.

        Examples
        --------
        >>> import knnviz as kv
        >>> kv.load("iris").profile().loc["species", "commonest"]
        {'setosa': 50, 'versicolor': 50, 'virginica': 50}
        """
        from knnviz.data.profile import profile_columns

        return profile_columns(self)

    def __repr__(self) -> str:
        shape = f"{len(self.table)} rows, {len(self.having('feature'))} features"
        return f"Dataset({self.name!r}, {shape}, target={self.target!r}, task={self.task!r})"


def from_parts(name: str, X: pd.DataFrame, y: pd.Series | None = None, task: Task | None = None) -> Dataset:
    """A data set whose features and target are already known."""
    roles: dict[str, Role] = dict.fromkeys(X.columns, "feature")
    if y is None:
        return Dataset(name, X, roles)
    return Dataset(name, pd.concat([X, y], axis=1), roles | {str(y.name): "target"}, task)


def with_distinct_labels(data: Dataset) -> Dataset:
    """Numbered by position if its index repeats, as after `pd.concat`, so that each row can be named."""
    return data if data.table.index.is_unique else replace(data, table=data.table.reset_index(drop=True))
