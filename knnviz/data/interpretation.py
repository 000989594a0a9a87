"""From a Reading and the user's choices to a Dataset. Nothing is parsed again."""

from collections.abc import Mapping, Sequence
from types import EllipsisType
from typing import Literal, get_args

import pandas as pd

from knnviz.data.dataset import Dataset, Role, Task, holds_numbers
from knnviz.data.io.columns import as_category, as_number, with_more_gaps
from knnviz.data.io.limits import MAX_ENCODED_COLUMNS
from knnviz.data.io.records import Column, Reading
from knnviz.data.roles import COUNTER, exclusion
from knnviz.data.targets import guess_target, guess_task, names_answer
from knnviz.errors import InputError, require_choice
from knnviz.text import counted, listed, quoted

Kind = Literal["number", "category"]
Target = str | EllipsisType | None
GUESS = ...

_Columns = dict[str, Column]


def interpret(
    reading: Reading,
    target: Target = GUESS,
    *,
    task: Task | None = None,
    roles: Mapping[str, Role] | None = None,
    kinds: Mapping[str, Kind] | None = None,
    missing: Mapping[str, Sequence[object]] | None = None,
    merge_case: bool = False,
) -> Dataset:
    """Give each column a kind and a role: the ones asked for, and a guess for the rest."""
    require_choice("task", task, (None, *get_args(Task)))
    kinds = _checked("kinds", kinds, get_args(Kind), reading)
    chosen = _with_target(_checked("roles", roles, get_args(Role), reading), target, reading)
    decimal = reading.options.decimal or "."
    columns = {column.name: column for column in reading.columns}
    gaps: list[str] = []
    for asked, marks in _checked_marks(missing).items():
        name = _column_name(asked, reading)
        columns[name] = with_more_gaps(columns[name], marks, decimal, gaps)
    columns = {
        name: _of_kind(column, kinds.get(name), decimal, merge_case) for name, column in columns.items()
    }
    notes: list[str] = []
    final = _roles(reading, columns, chosen, target is GUESS, notes)
    name = next((name for name in columns if final[name] == "target"), "")
    if name:
        known = (
            reading.task if reading.roles and reading.roles[name] == "target" and name not in kinds else None
        )
        columns[name], task = _with_task(columns[name], task or known, decimal, notes)
    _fit_width(columns, final, chosen, notes)
    table = pd.DataFrame({name: column.values for name, column in columns.items()}).set_axis(reading.index)
    repairs = [*reading.layout_notes, *(note for column in columns.values() for note in column.notes), *gaps]
    return Dataset(reading.name, table, final, task if name else None, repairs, notes)


def kind_of(column: pd.Series) -> Kind:
    return "number" if holds_numbers(column) else "category"


def _column_name(asked: object, reading: Reading) -> str:
    names = [column.name for column in reading.columns]
    if str(asked) not in names:
        raise InputError(f"There is no column {quoted(asked)}. Choose one of {listed(names, 30)}.")
    return str(asked)


def _checked(what: str, given: Mapping | None, choices: tuple[str, ...], reading: Reading) -> dict:
    if not isinstance(given, Mapping | None):
        raise InputError(f"{what} is {given!r}. Give a dict from column names to {listed(choices)}.")
    for name, choice in (given or {}).items():
        require_choice(f"The {what[:-1]} of {quoted(name)}", choice, choices)
    return {_column_name(name, reading): choice for name, choice in (given or {}).items()}


def _checked_marks(missing: Mapping[str, Sequence[object]] | None) -> Mapping[str, Sequence[object]]:
    lists = isinstance(missing, Mapping) and all(
        isinstance(marks, list | tuple) for marks in missing.values()
    )
    if missing is not None and not lists:
        raise InputError(
            f"missing is {missing!r}. Give a dict from column names to lists, like {{'age': [-999]}}."
        )
    return missing or {}


def _with_target(roles: dict[str, Role], target: Target, reading: Reading) -> dict[str, Role]:
    if target is not GUESS and target is not None:
        roles = roles | {_column_name(target, reading): "target"}
    targets = [name for name, role in roles.items() if role == "target"]
    if len(targets) > 1:
        raise InputError(f"{listed(targets)} are each set as the target. Choose one.")
    if targets and target is None:
        raise InputError(
            f"No target was asked for, but {quoted(targets[0])} has that role. Choose one or the other."
        )
    return roles


def _of_kind(column: Column, kind: Kind | None, decimal: str, merge_case: bool) -> Column:
    if kind == "number" or (kind is None and column.numeric):
        return as_number(column, decimal)
    return as_category(column, merge_case)


def _roles(
    reading: Reading, columns: _Columns, chosen: dict[str, Role], guess: bool, notes: list[str]
) -> dict[str, Role]:
    guess = guess and "target" not in chosen.values()
    if reading.roles is not None:
        demoted: dict[str, Role] = {
            name: "feature" for name, role in reading.roles.items() if role == "target"
        }
        return {**reading.roles, **({} if guess else demoted), **chosen}
    roles = _default_roles(columns, chosen, notes)
    # The guess looks at the table as read, so that editing one column does not move the target to another.
    found = _default_target(reading) if guess else None
    if found and found[0] not in chosen:
        roles[found[0]] = "target"
        notes.append(f"{quoted(found[0])} is taken as the target, because {found[1]}.")
    elif guess:
        notes.append("No column is taken as the target.")
    return roles


def _default_target(reading: Reading) -> tuple[str, str] | None:
    answers = [column for column in reading.columns if names_answer(column.name)]
    if answers and not any(column.present for column in answers):  # The labels are yet to be filled in.
        return None
    roles = _default_roles({column.name: column for column in reading.columns}, {}, [])
    return guess_target([column for column in reading.columns if roles[column.name] == "feature"])


def _default_roles(columns: _Columns, chosen: dict[str, Role], notes: list[str]) -> dict[str, Role]:
    found = {
        name: exclusion(column, i == 0)
        for i, (name, column) in enumerate(columns.items())
        if name not in chosen
    }
    excluded = {
        name: why
        for name, why in found.items()
        if why and not (names_answer(name) and _repeats(columns[name]))
    }
    if len(columns) - len(excluded) < 2:
        # In a table of x and y, an x that runs 1, 2, 3 is all there is to measure.
        excluded = {
            name: why for name, why in excluded.items() if why[1] != COUNTER or not columns[name].named
        }
    for role, reason in dict.fromkeys(excluded.values()):
        status = "Left out of the distance" if role == "ignored" else "Taken as an identifier, not a feature,"
        names = [name for name, why in excluded.items() if why == (role, reason)]
        notes.append(f"{status} because {reason}: {listed(names, 10)}.")
    return {name: excluded[name][0] if name in excluded else chosen.get(name, "feature") for name in columns}


def _repeats(column: Column) -> bool:
    return 0 < 2 * column.distinct <= column.present


def _with_task(column: Column, task: Task | None, decimal: str, notes: list[str]) -> tuple[Column, Task]:
    name = quoted(column.name)
    if not column.present:
        raise InputError(f"The target {name} is empty. Choose another target, or none.")
    if task is None:
        task = guess_task(column)
        holds = "amounts" if task == "regression" else f"{column.distinct:,} distinct values"
        notes.append(f"The task is {task}, because {name} holds {holds}.")
    if task == "regression" and not column.numeric:
        try:
            column = as_number(column, decimal)
        except InputError:
            raise InputError(
                f"Regression needs numbers, but {name} holds none. Choose classification."
            ) from None
    elif task == "classification" and not column.is_integer:
        column = as_category(column, merge_case=False)
    if gaps := len(column.values) - column.present:
        notes.append(f"{name} is missing in {counted(gaps, 'row')}, kept to be predicted.")
    return column, task


def _fit_width(columns: _Columns, roles: dict[str, Role], chosen: dict[str, Role], notes: list[str]) -> None:
    """Leave out the widest categories that nobody asked for, until the encoded features fit the limit."""
    widths = {name: _encoded_width(column) for name, column in columns.items() if roles[name] == "feature"}
    total, dropped = sum(widths.values()), []
    for name in sorted(widths, key=widths.__getitem__, reverse=True):
        if total > MAX_ENCODED_COLUMNS and widths[name] > 1 and name not in chosen:
            roles[name] = "ignored"
            total -= widths.pop(name)
            dropped.append(name)
    if total > MAX_ENCODED_COLUMNS:
        widest = max(widths, key=widths.__getitem__)
        advice = (
            f"Ignore {quoted(widest)}, which makes {widths[widest]:,}"
            if widths[widest] > 1
            else "Keep fewer features"
        )
        raise InputError(
            f"The features make {total:,} columns after encoding, "
            f"over the limit of {MAX_ENCODED_COLUMNS:,}. {advice}."
        )
    if dropped:
        notes.append(
            f"Left out to stay within {MAX_ENCODED_COLUMNS:,} columns after encoding: {listed(dropped)}."
        )


def _encoded_width(column: Column) -> int:
    return 1 if column.numeric else column.distinct + (column.present < len(column.values))
