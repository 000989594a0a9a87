"""Changes in words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knnviz.data.changes import (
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
)
from knnviz.data.dataset import Dataset
from knnviz.data.editing import removed_rows
from knnviz.data.io.columns import marked_cells
from knnviz.data.sources import Table, as_reading
from knnviz.text import cell_text, counted, exact_text, listed, quoted

# More rows than this are counted in the sentence, and listed apart.
_MOST_NAMED = 5
_MOST_LISTED = 1000
_ROLES = {"feature": "a feature", "target": "the target", "identifier": "an identifier", "ignored": "ignored"}


@dataclass(frozen=True)
class Description:
    sentence: str
    rows: str = ""  # the rows that the sentence only counts


def describe(changes: Changes, table: Table, data: Dataset) -> list[Description]:
    """What each change does. `data` is the table with its columns interpreted and all its rows."""
    descriptions, is_left = [], np.ones(len(data.table), bool)
    for change in changes:
        removed = is_left & removed_rows(data.table, change)
        descriptions.append(_describe(change, table, data, removed))
        is_left &= ~removed
    return descriptions


def _describe(change: Change, table: Table, data: Dataset, removed: np.ndarray) -> Description:
    """`removed` marks the rows that this change takes out, and no earlier one did."""
    match change:
        case SetTarget(None):
            return Description("Chose to have no target.")
        case SetTarget(column):
            return Description(f"Made {quoted(column)} the target.")
        case SetTask(task):
            return Description(f"Made the task {task}.")
        case SetRole(column, role):
            return Description(f"Made {quoted(column)} {_ROLES[role]}.")
        case SetKind(column, kind):
            return Description(f"Made {quoted(column)} {'numeric' if kind == 'number' else 'a category'}.")
        case SetRoles(columns, role):
            return Description(f"Gave {listed(columns)} the role {role}.")
        case SetKinds(columns, kind):
            return Description(f"Gave {listed(columns)} the type {'numeric' if kind == 'number' else kind}.")
        case MergeCase():
            return Description("Merged values that differ only in case.")
        case DropColumn(column):
            return Description(f"Dropped the column {quoted(column)}.")
        case MarkMissing(column, codes):
            marked = marked_cells(as_reading(table).column(column), codes)
            start = f"Treated {listed(codes)} as missing in {quoted(column)}, in "
            return _about_rows(start, data.table.index[marked].tolist(), data)
        case MarkNotMissing(column, marks):
            return Description(f"Treated {listed(marks)} as a value in {quoted(column)}, not as missing.")
        case KeepValues() | KeepRange():
            start = f"Kept only rows where {quoted(change.column)} is {_condition(change)}, leaving out "
            return _about_rows(start, data.table.index[removed].tolist(), data)
        case DropDuplicates(rows):
            return _about_rows("Kept one of each group of duplicates, leaving out ", rows, data)
        case Exclude(rows):
            return _about_rows("Excluded ", rows, data)
        case Relabel(column, rows, labels):
            new = cell_text(labels[0]) if len(set(labels)) == 1 else "the suggested values"
            return _about_rows(f"Set {quoted(column)} to {new} in ", rows, data)
    raise AssertionError(change)


def _condition(change: KeepValues | KeepRange) -> str:
    if isinstance(change, KeepValues):
        values = ["missing" if value is None else exact_text(value) for value in change.values]
        return " or ".join(values) if len(values) <= 3 else f"one of {listed(values, 10)}"
    ends = {"at least": change.low, "at most": change.high}
    limits = [f"{words} {exact_text(end)}" for words, end in ends.items() if end is not None]
    return " and ".join(limits) or "not missing"


def _about_rows(start: str, rows: Sequence[int], data: Dataset) -> Description:
    names = data.names.of(rows[:_MOST_LISTED])
    if data.identifier is None:
        names = [name.removeprefix("Row ") for name in names]
        start += "" if not 0 < len(rows) <= _MOST_NAMED else "row " if len(rows) == 1 else "rows "
    separator = ", " if data.identifier is None else "; "  # A name may hold a comma.
    if 0 < len(rows) <= _MOST_NAMED:
        return Description(f"{start}{separator.join(names)}.")
    more = f" and {len(rows) - len(names):,} more" if len(rows) > len(names) else ""
    return Description(f"{start}{counted(len(rows), 'row')}.", separator.join(names) + more)
