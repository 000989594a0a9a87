"""The changes that a person can make to a table. They are records, so that they can be listed, undone and saved.

Rows are named by their numbers in the table as read, which no change alters.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from knnviz.data.dataset import Role, Task
from knnviz.data.interpretation import Kind
from knnviz.data.io.records import Column

Cell: TypeAlias = str | int | float


@dataclass(frozen=True)
class SetTarget:
    column: str | None


@dataclass(frozen=True)
class SetTask:
    task: Task
    column: str | None = None  # the target that it was chosen for


@dataclass(frozen=True)
class SetRole:
    column: str
    role: Role


@dataclass(frozen=True)
class SetKind:
    column: str
    kind: Kind


@dataclass(frozen=True)
class SetRoles:
    """One role for several columns, as one change."""

    columns: tuple[str, ...]
    role: Literal["feature", "identifier", "ignored"]


@dataclass(frozen=True)
class SetKinds:
    columns: tuple[str, ...]
    kind: Kind


@dataclass(frozen=True)
class MarkMissing:
    """Values that stand for a missing one, such as -999."""

    column: str
    codes: tuple[str, ...]


@dataclass(frozen=True)
class MarkNotMissing:
    """Marks such as NA that are values in this column."""

    column: str
    marks: tuple[str, ...]


@dataclass(frozen=True)
class MergeCase:
    """Values that differ only in case become one."""


@dataclass(frozen=True)
class DropColumn:
    column: str


@dataclass(frozen=True)
class KeepValues:
    """A row filter. None among the values keeps the rows where the column is missing."""

    column: str
    values: tuple[Cell | None, ...]


@dataclass(frozen=True)
class KeepRange:
    """A row filter on a numeric column. Both ends are included, and None leaves an end open."""

    column: str
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class DropDuplicates:
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Exclude:
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Relabel:
    column: str
    rows: tuple[int, ...]
    labels: tuple[Cell, ...]

    def __post_init__(self) -> None:
        if len(self.rows) != len(self.labels):
            raise ValueError("There must be one label for each row.")


# These say how columns are interpreted, as the keywords of `load` do.
ColumnChange: TypeAlias = (
    SetTarget
    | SetTask
    | SetRole
    | SetKind
    | SetRoles
    | SetKinds
    | MarkMissing
    | MarkNotMissing
    | MergeCase
    | DropColumn
)
RowChange: TypeAlias = KeepValues | KeepRange | DropDuplicates | Exclude | Relabel
Change: TypeAlias = ColumnChange | RowChange
Changes: TypeAlias = tuple[Change, ...]
# Made because the model finds some rows hard, these flatter the error that is measured afterwards.
Cleaning: TypeAlias = Exclude | Relabel

# Links and saved files use these names, so they must stay: see docs/workspaces.md.
CHANGE_NAMES: dict[type[Change], str] = {
    SetTarget: "target",
    SetTask: "task",
    SetRole: "role",
    SetKind: "kind",
    SetRoles: "roles",
    SetKinds: "kinds",
    MarkMissing: "missing",
    MarkNotMissing: "not_missing",
    MergeCase: "merge_case",
    DropColumn: "drop_column",
    KeepValues: "keep_values",
    KeepRange: "keep_range",
    DropDuplicates: "drop_duplicates",
    Exclude: "exclude",
    Relabel: "relabel",
}


def missing_codes(changes: Changes, column: str) -> tuple[str, ...]:
    marks = (change for change in changes if isinstance(change, MarkMissing) and change.column == column)
    return tuple(dict.fromkeys(code for mark in marks for code in mark.codes))


def missing_values(changes: Changes, column: Column) -> tuple[str, ...]:
    """The codes that were added to a column and, among text, the marks such as NA that were taken as missing."""
    changed = (
        change for change in changes if isinstance(change, MarkNotMissing) and change.column == column.name
    )
    values = {mark for change in changed for mark in change.marks}
    found = [] if column.numeric else [mark for mark in column.marks if mark not in values]
    return tuple(dict.fromkeys([*found, *missing_codes(changes, column.name)]))


def with_missing_values(changes: Changes, column: Column, wanted: Collection[str]) -> Changes:
    """The changes, such that `missing_values` gives exactly these."""
    revised: list[Change] = []
    for change in changes:
        if isinstance(change, MarkMissing) and change.column == column.name:
            codes = tuple(code for code in change.codes if code in wanted)
            revised += [replace(change, codes=codes)] if codes else []
        elif isinstance(change, MarkNotMissing) and change.column == column.name:
            marks = tuple(mark for mark in change.marks if mark not in wanted)
            revised += [replace(change, marks=marks)] if marks else []
        else:
            revised.append(change)
    now = missing_values(tuple(revised), column)
    if added := tuple(code for code in dict.fromkeys(wanted) if code not in now):
        revised.append(MarkMissing(column.name, added))
    if removed := tuple(mark for mark in now if mark not in wanted):
        revised.append(MarkNotMissing(column.name, removed))
    return tuple(revised)


def without_rows(changes: Changes, rows: Collection[int]) -> Changes:
    """The changes, less whatever they say about these rows."""
    revised = []
    for change in changes:
        if isinstance(change, DropDuplicates | Exclude | Relabel):
            others = [i for i, row in enumerate(change.rows) if row not in rows]
            if not others:
                continue
            numbers = tuple(change.rows[i] for i in others)
            if isinstance(change, Relabel):
                change = Relabel(change.column, numbers, tuple(change.labels[i] for i in others))
            else:
                change = replace(change, rows=numbers)
        revised.append(change)
    return tuple(revised)
