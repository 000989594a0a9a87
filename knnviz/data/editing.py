"""Applying changes: first those that say what the columns are, then those that pick and relabel rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from knnviz.data.categories import match_categories
from knnviz.data.changes import (
    Cell,
    Change,
    Changes,
    DropColumn,
    DropDuplicates,
    Exclude,
    KeepRange,
    KeepValues,
    MarkMissing,
    MarkNotMissing,
    MergeCase,
    Relabel,
    SetKind,
    SetKinds,
    SetRole,
    SetRoles,
    SetTarget,
    SetTask,
    missing_codes,
)
from knnviz.data.dataset import Dataset, holds_numbers
from knnviz.data.interpretation import interpret
from knnviz.data.sources import Table, as_reading
from knnviz.errors import InputError
from knnviz.text import exact_text, quoted


def load_keywords(changes: Changes) -> dict[str, Any]:
    """The changes to columns, as keywords of `load`. A later change overrules an earlier one."""
    keywords: dict[str, Any] = {"roles": {}, "kinds": {}, "missing": {}, "not_missing": {}}
    task: SetTask | None = None
    for change in _column_by_column(changes):
        if isinstance(change, DropColumn):
            change = SetRole(change.column, "ignored")
        if isinstance(change, SetRole) and change.role == "target":
            change = SetTarget(change.column)
        match change:
            case SetTarget(column):
                keywords["target"] = column
                keywords["roles"].pop(column, None)
                task = None
            case SetTask():
                task = change
            case SetRole(column, role):
                keywords["roles"][column] = role
                if keywords.get("target") == column:
                    keywords["target"] = None
            case SetKind(column, kind):
                keywords["kinds"][column] = kind
                if task and task.column == column:
                    task = None
            case MarkMissing(column):
                keywords["missing"][column] = list(missing_codes(changes, column))
            case MarkNotMissing(column, marks):
                keywords["not_missing"].setdefault(column, []).extend(marks)
            case MergeCase():
                keywords["merge_case"] = True
    if task:
        keywords["task"] = task.task
    return {name: value for name, value in keywords.items() if value != {}}


def _column_by_column(changes: Changes) -> Iterator[Change]:
    for change in changes:
        if isinstance(change, SetRoles):
            yield from (SetRole(column, change.role) for column in change.columns)
        elif isinstance(change, SetKinds):
            yield from (SetKind(column, change.kind) for column in change.columns)
        else:
            yield change


def interpret_columns(table: Table, changes: Changes) -> Dataset:
    """Every row and column, with the roles, kinds and missing values that the changes ask for."""
    keywords = load_keywords(changes)
    if isinstance(table, Dataset) and not keywords:
        return table
    return interpret(as_reading(table), **keywords)


def edit_table(data: Dataset, changes: Changes) -> Dataset:
    """The result of `interpret_columns`, relabelled, and less the rows and columns that were taken out."""
    table = data.table.copy(deep=False)
    for change in changes:
        if isinstance(change, Relabel):
            table[change.column] = _relabelled(_column(table, change.column), change)
    if (
        data.task == "classification"
        and holds_numbers(table[data.target])
        and (table[data.target] % 1 > 0).any()
    ):
        raise InputError(
            f"A new label in {quoted(data.target)} is a fraction, which is no class. Undo that label first."
        )
    removed = np.zeros(len(table), bool)
    for change in changes:
        removed |= removed_rows(table, change)
    if len(table) and removed.all():
        raise InputError("No row would be left. Keep more rows, or undo a change.")
    dropped = [change.column for change in changes if isinstance(change, DropColumn)]
    table = table.drop(columns=dropped)
    if removed.any():
        table = table[~removed]
    return replace(data, table=table, roles={name: data.roles[name] for name in table.columns})


def removed_rows(table: pd.DataFrame, change: Change) -> np.ndarray:
    """For each row, whether this one change takes it out."""
    if isinstance(change, DropDuplicates | Exclude):
        return table.index.isin(change.rows)
    if isinstance(change, KeepValues):
        column = _column(table, change.column)
        wanted = column.isin(as_values(column, [value for value in change.values if value is not None]))
        return ~(wanted | (column.isna() & (None in change.values))).to_numpy()
    if isinstance(change, KeepRange):
        column = _column(table, change.column)
        if not holds_numbers(column):
            raise InputError(
                f"Rows are filtered by a range of {quoted(column.name)}, so it must stay numeric."
            )
        low = -np.inf if change.low is None else change.low
        high = np.inf if change.high is None else change.high
        return ~column.between(low, high).to_numpy()
    return np.zeros(len(table), bool)


def as_values(column: pd.Series, cells: Sequence[Cell]) -> list[Any]:
    """Cells as the column now holds them: its type or its spelling may have changed since they were chosen."""
    if not holds_numbers(column):
        known, distinct = column.dropna().unique().tolist(), list(dict.fromkeys(cells))
        matches = dict(zip(distinct, match_categories(distinct, known), strict=True))
        unknown = exact_text if column.dtype == "str" else lambda cell: cell
        return [known[matches[cell]] if matches[cell] >= 0 else unknown(cell) for cell in cells]
    try:
        numbers = [float(cell) if isinstance(cell, str) else cell for cell in cells]
    except ValueError:
        raise InputError(
            f"A filter or a new label uses text in {quoted(column.name)}, so it must stay a category."
        ) from None
    return [int(number) if abs(number) < 2**53 and number % 1 == 0 else number for number in numbers]


def _relabelled(column: pd.Series, change: Relabel) -> pd.Series:
    labels = pd.Series(as_values(column, change.labels), change.rows)
    labels = labels[labels.index.isin(column.index)]  # A sketch may have lost some of the rows.
    has_fractions = holds_numbers(column) and (labels % 1 != 0).any()
    column = column.astype(float) if has_fractions else column.copy()
    column.loc[labels.index] = labels.astype(column.dtype).array
    return column


def _column(table: pd.DataFrame, name: str) -> pd.Series:
    if name not in table.columns:
        raise InputError(f"A change names the column {quoted(name)}, which this table does not have.")
    return table[name]
