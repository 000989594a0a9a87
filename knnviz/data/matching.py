"""Reading new rows so that they mean what the rows of a first table meant."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from knnviz.data.categories import describe_unseen, match_categories, match_names
from knnviz.data.dataset import Dataset, Role, holds_numbers, holds_vectors
from knnviz.data.interpretation import GUESS, interpret, kind_of
from knnviz.data.io.numbers import nearer_scale
from knnviz.data.io.options import ReadOptions
from knnviz.data.io.records import Column, Reading
from knnviz.errors import InputError
from knnviz.text import counted, listed, quoted

# Reads one source with the options that are asked for, and those to assume where it shows nothing itself.
Reader = Callable[[ReadOptions, ReadOptions | None], Reading]


def read_like(like: Dataset, read: Reader, options: ReadOptions, **choices: Any) -> Dataset:
    """New rows with the names, roles, kinds, units and spellings of `like`. `choices` are those of `interpret`."""
    reading = _renamed(_best_reading(like, read, options), like)
    shared = [column for column in reading.columns if column.name in like.roles]
    if not any(like.roles[column.name] == "feature" for column in shared):
        raise InputError(
            f"The new rows have none of the first table's features: {listed(like.having('feature'))}. "
            f"Their columns are {listed([column.name for column in reading.columns])}. Name them alike."
        )
    data = interpret(reading, **_choices_like(like, reading, shared, choices))
    table, notes = data.table.copy(deep=False), list[str]()
    for column in shared:
        name = column.name
        if column.present and not holds_vectors(table[name]) and like.roles[name] in ("feature", "target"):
            conform = _on_the_same_scale if holds_numbers(like.table[name]) else _respelled
            table[name] = conform(table[name], like, data, notes)
    if lacking := [name for name in like.having("feature") if name not in table]:
        notes.append(
            f"The new rows lack {counted(len(lacking), 'feature')} of the first table: {listed(lacking)}."
        )
    order = [name for name in like.table if name in table] + [
        name for name in table if name not in like.roles
    ]
    return replace(data, table=table[order], guesses=notes)


def _best_reading(like: Dataset, read: Reader, options: ReadOptions) -> Reading:
    """As the file itself suggests, unless the first file's way finds more of its names."""
    first = like.origin.options
    readings, refusal = [], None
    ways = [
        options,
        replace(options, header=True),
        replace(options, header=first.header, separator=first.separator),
    ]
    for way in dict.fromkeys(ways if options.header is None else ways[:1]):
        try:
            readings.append(read(way, first))
        except InputError as error:
            refusal = refusal or error
            continue
        if set(like.having("feature")) <= {column.name for column in _renamed(readings[-1], like).columns}:
            return readings[-1]
    best = max(
        readings, key=lambda reading: sum(name is not None for name in _names_in(reading, like)), default=None
    )
    if best is None or (refusal and not any(_names_in(best, like))):
        raise refusal  # type: ignore[misc]
    return best


def _names_in(reading: Reading, like: Dataset) -> list[str | None]:
    """For each column, its name in the first table: by name or, where either has no header, by position."""
    names, known = [column.name for column in reading.columns], list(like.table)
    by_name = match_names(known, names)
    has_names = any(column.named for column in reading.columns)
    if has_names and (like.origin.options.header is not False or by_name):
        found = {new: old for old, new in by_name.items()}
        return [found.get(name) for name in names]
    whole = list(like.origin.columns) or known
    for order in (whole, [name for name in whole if name != like.target], known, like.having("feature")):
        if len(order) == len(names):
            return [name if name in like.roles else None for name in order]
    return [None] * len(names)


def _renamed(reading: Reading, like: Dataset) -> Reading:
    names = _names_in(reading, like)
    columns = tuple(
        replace(column, name=name or (f"{column.name} (new)" if column.name in like.roles else column.name))
        for column, name in zip(reading.columns, names, strict=True)
    )
    notes = reading.layout_notes
    if reading.options.header is False and any(names):
        notes += ("Without names to go by, the columns were matched to the first table's by position.",)
    return replace(reading, columns=columns, layout_notes=notes, roles=None, task=None)


def _choices_like(
    like: Dataset, reading: Reading, shared: list[Column], asked: dict[str, Any]
) -> dict[str, Any]:
    roles: dict[str, Role] = {column.name: "ignored" for column in reading.columns}
    kinds, missing, not_missing = {}, {}, {}
    for column in shared:
        name, known, role = column.name, like.table[column.name], like.roles[column.name]
        roles[name] = "ignored" if role == "target" else role
        is_text = kind_of(known) == "category"
        if column.present and (is_text or role in ("feature", "target")):
            kinds[name] = kind_of(known)
        if codes := like.origin.missing.get(name):
            missing[name] = list(codes)
        # Whether NA is a value or a missing one was settled by the first table.
        values = set(known.dropna().unique()) if is_text else set()
        if kept := [mark for mark in column.marks if mark in values]:
            not_missing[name], kinds[name] = kept, "category"
        elif "NA" not in values and not (column.numeric or column.width) and (column.values == "NA").any():
            missing[name] = [*missing.get(name, []), "NA"]
    has_target = any(
        column.name == like.target and (column.present or column.name in not_missing) for column in shared
    )
    target = asked.get("target", GUESS)
    if target is GUESS:
        target = like.target if has_target else None
    by_column: dict[str, dict[str, Any]] = {
        "roles": roles,
        "kinds": kinds,
        "missing": missing,
        "not_missing": not_missing,
    }
    return {
        **asked,
        **{name: values | dict(asked.get(name) or {}) for name, values in by_column.items()},
        "target": target,
        "task": asked.get("task") or (like.task if target == like.target else None),
    }


def _on_the_same_scale(column: pd.Series, like: Dataset, data: Dataset, notes: list[str]) -> pd.Series:
    name = str(column.name)
    old, new = like.origin.units.get(name, ""), data.origin.units.get(name, "")
    if old and new and old.casefold() != new.casefold():
        raise InputError(f"{quoted(name)} is in {new} here, but in {old} in the first table. Convert it.")
    if not holds_numbers(column) or "%" not in (old, new) or old == new:
        return column
    # Without its sign, twelve percent may be written as 12 or as 0.12.
    factor = nearer_scale(column.to_numpy(float), like.table[name].to_numpy(float), 100 if new else 0.01)
    if factor != 1:
        notes.append(
            f"{quoted(name)} is multiplied by {factor:g}, to be on the first table's scale of percentages."
        )
    return column * factor


def _respelled(column: pd.Series, like: Dataset, data: Dataset, notes: list[str]) -> pd.Series:
    known = like.table[column.name]
    known = (known if like.y is None else known[like.y.notna()]).dropna().unique().tolist()
    values = column.dropna().unique().tolist()
    places = dict(zip(values, match_categories(values, known), strict=True))
    if len(unseen := column[column.isin([value for value in values if places[value] < 0])]):
        notes.append(describe_unseen(unseen, is_target=column.name == like.target))
    spelled = column.astype(object).map(
        {value: known[at] if at >= 0 else value for value, at in places.items()}
    )
    return spelled.astype("str") if like.table[column.name].dtype == "str" else spelled
