"""Changes to a table, kept as steps so that each can be undone. Rows are positions in the original table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knnviz.data.cells import cell_text
from knnviz.errors import counted


@dataclass(frozen=True)
class Exclude:
    rows: tuple[int, ...]

    def __str__(self) -> str:
        return f"Excluded {name_rows(self.rows)}."


@dataclass(frozen=True)
class Relabel:
    column: str
    rows: tuple[int, ...]
    labels: tuple[Any, ...]

    def __str__(self) -> str:
        new = cell_text(self.labels[0]) if len(set(self.labels)) == 1 else "the suggested values"
        return f"Set {self.column!r} to {new} in {name_rows(self.rows)}."


@dataclass(frozen=True)
class Blank:
    column: str
    value: float

    def __str__(self) -> str:
        return f"Treated {cell_text(self.value)} as missing in {self.column!r}."


@dataclass(frozen=True)
class Drop:
    column: str

    def __str__(self) -> str:
        return f"Dropped column {self.column!r}."


Step = Exclude | Relabel | Blank | Drop


def name_rows(rows: tuple[int, ...]) -> str:
    return f"row {rows[0]}" if len(rows) == 1 else counted(len(rows), "row")


def edited(table: pd.DataFrame, steps: tuple[Step, ...]) -> pd.DataFrame:
    """The table after every step but the exclusions, so that its rows keep their places."""
    table = table.copy(deep=False)
    for step in steps:
        if isinstance(step, Drop):
            del table[step.column]
        elif isinstance(step, Blank):
            table[step.column] = table[step.column].mask(table[step.column] == step.value)
        elif isinstance(step, Relabel):
            table[step.column] = _relabelled(table[step.column], step)
    return table


def _relabelled(column: pd.Series, step: Relabel) -> pd.Series:
    fractions = any(isinstance(label, float) and label % 1 for label in step.labels)
    column = column.astype(float) if fractions and column.dtype.kind in "iuf" else column.copy()
    column.iloc[list(step.rows)] = list(step.labels)
    return column


def kept(rows: int, steps: tuple[Step, ...]) -> np.ndarray:
    """For each row, whether it is still in."""
    mask = np.ones(rows, bool)
    for step in steps:
        if isinstance(step, Exclude):
            mask[list(step.rows)] = False
    return mask


def cleaned(table: pd.DataFrame, steps: tuple[Step, ...]) -> pd.DataFrame:
    return edited(table, steps)[kept(len(table), steps)]
