"""Any X, coded once as numbers and category codes, so that folds need no pandas."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_object_dtype
from scipy.sparse import issparse

from knnviz.data.categories import match_categories, match_names
from knnviz.data.dataset import Dataset, as_pandas, holds_numbers
from knnviz.errors import InputError
from knnviz.text import counted

# Sums of larger values could overflow.
LARGEST_VALUE = 1e302


@dataclass(frozen=True, eq=False)
class Schema:
    """The columns that a model was given. `levels` has the categories of each text column, by position."""

    names: tuple[Any, ...]
    named: bool
    levels: dict[int, pd.Index]

    @property
    def numeric(self) -> list[int]:
        return [i for i in range(len(self.names)) if i not in self.levels]

    @property
    def prepared_width(self) -> int:
        """About how many columns there are once each category has its own."""
        return len(self.numeric) + sum(map(len, self.levels.values()))


@dataclass(frozen=True, eq=False)
class Features:
    schema: Schema
    numbers: np.ndarray  # (n, numeric columns) NaN where missing
    codes: np.ndarray  # (n, text columns) 0 if missing, 1 if not in the schema, else 2 + the level
    rows: np.ndarray  # (n,) each row's number in the X it came from, for messages

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: np.ndarray | slice) -> "Features":
        parts = (self.numbers, self.codes, self.rows)
        # On narrow rows, `take` is several times as fast as indexing.
        return Features(
            self.schema, *(a[rows] if isinstance(rows, slice) else a.take(rows, 0) for a in parts)
        )

    def select(self, positions: Iterable[int]) -> "Features":
        """Only the columns at these positions, in the table's order."""
        schema, chosen = self.schema, sorted(positions)
        levels = {new: schema.levels[old] for new, old in enumerate(chosen) if old in schema.levels}
        numbers = self.numbers.compress(np.isin(schema.numeric, chosen), axis=1)
        codes = self.codes.compress(np.isin(list(schema.levels), chosen), axis=1)
        return Features(
            Schema(tuple(schema.names[i] for i in chosen), schema.named, levels), numbers, codes, self.rows
        )


def encode_features(X: Any, schema: Schema | None = None, user: str = "the search") -> Features:
    """Code training rows, or, given their schema, queries. Tables match by name and arrays by position."""
    if schema is None:
        X = as_pandas(X)
        table = as_table(X)
        schema = _learn_schema(table, isinstance(X, pd.DataFrame))
    else:
        table = in_schema_order(X, schema)
    if table.shape[1] != (width := len(schema.names)):
        raise InputError(
            f"X has {table.shape[1]} features, but {user} is expecting {width} features as input."
        )
    codes = np.empty((len(table), len(schema.levels)), np.int32)
    if schema.levels:
        table = pd.DataFrame(table)
        for j, (i, levels) in enumerate(schema.levels.items()):
            codes[:, j] = _code_column(table.iloc[:, i], levels)
        table = table.iloc[:, schema.numeric]
    return Features(schema, _numbers(table, schema), codes, np.arange(len(table)))


def as_table(X: Any) -> np.ndarray | pd.DataFrame:
    """X as a numeric array, or else as a table in which every column has its own type."""
    if isinstance(X, pd.DataFrame):
        return _typed(X) if any(map(is_object_dtype, X.dtypes)) else X
    if isinstance(X, Dataset):
        raise InputError("X is a whole data set. Pass its features, data.X, and its target, data.y, apart.")
    if issparse(X):
        raise InputError("X is sparse, which is not supported. Pass X.toarray().")
    try:
        array = np.ma.filled(X.astype(float), np.nan) if isinstance(X, np.ma.MaskedArray) else np.asarray(X)
    except ValueError:
        raise InputError("The rows of X differ in length. Give every row the same columns.") from None
    if array.ndim != 2:
        raise InputError(
            f"X has shape {array.shape}, but must have rows and columns. Reshape your data: "
            "X.reshape(-1, 1) is one column, and X.reshape(1, -1) is one row."
        )
    if array.dtype.kind in "iufb":
        return array
    # Row by row, so that numbers beside text stay numbers.
    table = pd.DataFrame(np.asarray(X, dtype=object).tolist(), columns=range(array.shape[1]))
    if isinstance(X, np.ndarray) and X.dtype.kind == "U":  # NumPy has already turned them into text.
        for name, column in table.items():
            with suppress(ValueError):
                table[name] = column.astype(float)
    return _typed(table)


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    """Numbers held as Python objects, such as a database's decimals, as numbers."""
    table = table.infer_objects()
    for i, (_, column) in enumerate(table.items()):
        if column.dtype == object and all(isinstance(value, Real | Decimal) for value in column.dropna()):
            table.isetitem(i, column.where(column.notna(), np.nan).astype(float))
    return table


def _learn_schema(table: np.ndarray | pd.DataFrame, named: bool) -> Schema:
    if 0 in table.shape:
        lacking = "sample" if len(table) == 0 else "feature"
        raise InputError(f"X has 0 {lacking}(s) (shape={table.shape}) while a minimum of 1 is required.")
    if isinstance(table, np.ndarray):
        return Schema(tuple(range(table.shape[1])), False, {})
    levels = {}
    for i, (name, column) in enumerate(table.items()):
        held = infer_dtype(column) if column.dtype == object else None
        if held in ("mixed", "mixed-integer") and any(isinstance(value, Real) for value in column.dropna()):
            _to_numbers(column)
            raise InputError(f"Column {name!r} mixes numbers and text. Make it all one or the other.")
        if column.dtype.kind in "cmM" or held in ("date", "datetime", "time"):
            what = "Complex data" if column.dtype.kind == "c" else "Dates and times are"
            raise InputError(f"{what} not supported (column {name!r}). Convert it to plain numbers.")
        if not holds_numbers(column) and column.dtype.kind != "b":
            levels[i] = _factorize(column)[1]
    return Schema(tuple(table.columns), named, levels)


def _factorize(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    try:
        codes, levels = pd.factorize(column)
    except TypeError:
        raise InputError(f"Column {column.name!r} holds lists or the like. Give numbers or text.") from None
    return codes, levels.astype(object)


def in_schema_order(X: Any, schema: Schema) -> np.ndarray | pd.DataFrame:
    """New rows with the schema's columns: by name, whatever its case, where both have names."""
    X = as_pandas(X)
    if isinstance(X, pd.DataFrame) and schema.named and tuple(X.columns) != schema.names:
        given = match_names(schema.names, X.columns)
        if missing := [name for name in schema.names if name not in given]:
            listed = ", ".join(map(repr, missing))
            raise InputError(
                f"The new rows lack {counted(len(missing), 'column')} that the model uses: {listed}."
            )
        X = X[[given[name] for name in schema.names]]
    return as_table(X)


def _code_column(column: pd.Series, levels: pd.Index) -> np.ndarray:
    codes, met = _factorize(column)
    positions = np.arange(len(met)) if met.equals(levels) else match_categories(met, levels)
    return np.append(positions + 2, 0)[codes]


def _numbers(table: np.ndarray | pd.DataFrame, schema: Schema) -> np.ndarray:
    if isinstance(table, pd.DataFrame):
        if not all(dtype.kind in "iufb" for dtype in table.dtypes):
            table = table.apply(_to_numbers)
        table = table.to_numpy(float, na_value=np.nan)
    numbers = np.array(table, dtype=float, order="C")
    if (too_large := np.abs(numbers) > LARGEST_VALUE).any():
        row, column = np.argwhere(too_large)[0]
        raise InputError(
            f"Row {row} has {numbers[row, column]:g} in column {schema.names[schema.numeric[column]]!r}, "
            "which is too large to measure a distance to. Correct it, or leave it empty."
        )
    return numbers


def _to_numbers(column: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(column.astype(object), errors="coerce")
    if numbers.hasnans:  # A column of booleans may come back as their text.
        numbers = numbers.fillna(column.astype("str").str.lower().map({"true": 1.0, "false": 0.0}))
    if numbers.dtype.kind == "c":
        raise InputError(f"Complex data not supported (column {column.name!r}). Convert it to plain numbers.")
    if (stray := numbers.isna() & column.notna()).any():
        row = int(stray.argmax())
        raise InputError(
            f"Column {column.name!r} holds numbers, but row {row} has {str(column.iloc[row])!r}. "
            "Correct it, or leave it empty."
        )
    return numbers
