"""From a Reading and the user's choices to a Dataset. Nothing is parsed again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from types import EllipsisType
from typing import Literal, get_args

import pandas as pd

from knnviz.data.dataset import Dataset, Origin, Role, Task, holds_numbers, holds_vectors
from knnviz.data.io.columns import (
    as_category,
    as_number,
    with_leading_zeros,
    with_marks_as_values,
    with_more_missing,
)
from knnviz.data.io.limits import MAX_ENCODED_COLUMNS
from knnviz.data.io.records import Column, Reading
from knnviz.data.io.vectors import EMBEDDING_LENGTH, from_written
from knnviz.data.roles import COUNTER, Exclusion, exclusion
from knnviz.data.targets import TargetGuess, guess_target, guess_task, names_answer
from knnviz.errors import InputError, require_choice
from knnviz.text import counted, listed, quoted

Kind = Literal["number", "category"]
Target = str | EllipsisType | None
GUESS = ...

_Exclude = Callable[[Column, bool], Exclusion | None]
_Columns = dict[str, Column]


def interpret(
    reading: Reading,
    target: Target = GUESS,
    *,
    task: Task | None = None,
    roles: Mapping[str, Role] | None = None,
    kinds: Mapping[str, Kind] | None = None,
    missing: Mapping[str, Sequence[object]] | None = None,
    not_missing: Mapping[str, Sequence[object]] | None = None,
    merge_case: bool = False,
) -> Dataset:
    """Give each column a kind and a role: the ones asked for, and a guess for the rest."""
    require_choice("task", task, (None, *get_args(Task)))
    kinds = _checked("kinds", kinds, get_args(Kind), reading)
    reading = replace(reading, columns=tuple(_with_vectors(column, kinds) for column in reading.columns))
    chosen = _with_target(_checked("roles", roles, get_args(Role), reading), target, reading)
    decimal = reading.options.decimal or "."
    columns = {column.name: column for column in reading.columns}
    for asked, marks in _checked_marks("not_missing", not_missing).items():
        name = _column_name(asked, reading)
        columns[name] = with_marks_as_values(columns[name], marks)
    marked: list[str] = []
    codes = {
        _column_name(asked, reading): marks for asked, marks in _checked_marks("missing", missing).items()
    }
    for name, marks in codes.items():
        columns[name] = with_more_missing(columns[name], marks, decimal, marked)
    columns = {
        name: _of_kind(column, kinds.get(name), decimal, merge_case) for name, column in columns.items()
    }
    notes: list[str] = []
    final, candidates = _roles(reading, columns, chosen, target is GUESS, notes)
    for name, role in final.items():
        if role == "identifier" and name not in kinds:
            columns[name] = with_leading_zeros(columns[name])
    name = next((name for name in columns if final[name] == "target"), "")
    if name:
        known = (
            reading.task if reading.roles and reading.roles[name] == "target" and name not in kinds else None
        )
        columns[name], task = _with_task(columns[name], task or known, len(columns) - 1, decimal, notes)
    if reading.roles is None:
        _leave_to_embedding(columns, final, chosen, notes)
    _fit_width(columns, final, chosen, notes)
    table = pd.DataFrame({name: column.values for name, column in columns.items()}).set_axis(reading.index)
    repairs = [
        *reading.layout_notes,
        *(note for column in columns.values() for note in column.notes),
        *marked,
    ]
    origin = _origin(reading, columns, codes)
    return Dataset(reading.name, table, final, task if name else None, repairs, notes, candidates, origin)


def _origin(reading: Reading, columns: _Columns, codes: Mapping[str, Sequence[object]]) -> Origin:
    earlier = reading.origin or Origin(reading.options, tuple(columns))
    missing = {name: (*earlier.missing.get(name, ()), *map(str, marks)) for name, marks in codes.items()}
    units = {name: column.unit for name, column in columns.items() if column.unit}
    return replace(earlier, missing={**earlier.missing, **missing}, units={**earlier.units, **units})


def kind_of(column: pd.Series) -> Kind:
    return "number" if holds_numbers(column) or holds_vectors(column) else "category"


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


def _checked_marks(
    what: str, missing: Mapping[str, Sequence[object]] | None
) -> Mapping[str, Sequence[object]]:
    lists = isinstance(missing, Mapping) and all(
        isinstance(marks, list | tuple) for marks in missing.values()
    )
    if missing is not None and not lists:
        raise InputError(
            f"{what} is {missing!r}. Give a dict from column names to lists, like {{'age': [-999]}}."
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


def _with_vectors(column: Column, kinds: Mapping[str, Kind]) -> Column:
    vectors = None if kinds.get(column.name) == "category" else from_written(column.values)
    return column if vectors is None else Column(column.name, vectors, named=column.named)


def _of_kind(column: Column, kind: Kind | None, decimal: str, merge_case: bool) -> Column:
    if kind == "number" or (kind is None and (column.numeric or column.width)):
        return as_number(column, decimal)
    return as_category(column, merge_case)


def _roles(
    reading: Reading, columns: _Columns, chosen: dict[str, Role], guess: bool, notes: list[str]
) -> tuple[dict[str, Role], tuple[str, ...]]:
    """The roles and, if the target is a guess on weak evidence, the likeliest columns for it."""
    guess = guess and "target" not in chosen.values()
    if reading.roles is not None:
        demoted: dict[str, Role] = {
            name: "feature" for name, role in reading.roles.items() if role == "target"
        }
        return {**reading.roles, **({} if guess else demoted), **chosen}, ()
    exclude = cache(exclusion)
    roles = _default_roles(columns, chosen, notes, exclude)
    if not guess:
        return roles, ()
    # The guess looks at the table as read, so that editing one column does not move the target to another.
    found = _default_target(reading, exclude)
    if found.name is not None and found.name not in chosen:
        roles[found.name] = "target"
        notes.append(f"{quoted(found.name)} is taken as the target, because {found.reason}.")
    else:
        notes.append("No column is taken as the target.")
    if others := [name for name in found.candidates if name != found.name]:
        notes.append(f"That is a weak guess. The target could also be {listed(others)}.")
    return roles, tuple(name for name in found.candidates if name not in chosen)


def _default_target(reading: Reading, exclude: _Exclude) -> TargetGuess:
    answers = [column for column in reading.columns if names_answer(column.name)]
    if answers and all(2 * column.present < len(column.values) for column in answers):
        # Most labels are yet to be filled in, and no other column should stand in for them.
        return TargetGuess(None, candidates=tuple(column.name for column in answers if column.present))
    roles = _default_roles({column.name: column for column in reading.columns}, {}, [], exclude)
    features = [
        column for column in reading.columns if roles[column.name] == "feature" or column.is_marked_as_class
    ]
    has_totals = reading.layout is not None and reading.layout.has_totals
    return guess_target(
        features, reading.name, has_totals=has_totals, has_identifier="identifier" in roles.values()
    )


def _default_roles(
    columns: _Columns, chosen: dict[str, Role], notes: list[str], exclude: _Exclude
) -> dict[str, Role]:
    found = {
        name: exclude(column, i == 0)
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


def _with_task(
    column: Column, task: Task | None, features: int, decimal: str, notes: list[str]
) -> tuple[Column, Task]:
    name = quoted(column.name)
    if column.width:
        raise InputError(f"{name} holds vectors, so it cannot be the target. Choose another.")
    if not column.present:
        raise InputError(f"The target {name} is empty. Choose another target, or none.")
    if task is None:
        task = guess_task(column, features)
        holds = "many different numbers" if task == "regression" else f"{column.distinct:,} distinct values"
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


def _leave_to_embedding(
    columns: _Columns, roles: dict[str, Role], chosen: dict[str, Role], notes: list[str]
) -> None:
    """An embedding is measured unscaled, so any other column beside it would swamp it."""
    features = [name for name in columns if roles[name] == "feature"]
    embedding = next((name for name in features if columns[name].width >= EMBEDDING_LENGTH), None)
    if embedding is not None and (
        others := [name for name in features if name != embedding and name not in chosen]
    ):
        roles |= dict.fromkeys(others, "ignored")
        notes.append(
            f"Left out of the distance because {quoted(embedding)} holds embeddings: {listed(others, 10)}."
        )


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
    if column.width:
        return column.width
    return 1 if column.numeric else column.distinct + (column.present < len(column.values))
