"""Reading new rows the way that the training table was read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from knnviz.data.dataset import Dataset
from knnviz.data.interpretation import Kind, interpret, kind_of
from knnviz.data.io.formats import read
from knnviz.data.io.records import Reading, ReadOptions
from knnviz.errors import InputError


def read_like(
    known: pd.DataFrame, raw: bytes, name: str, options: ReadOptions, missing: Mapping[str, Sequence[Any]]
) -> Dataset:
    """A second file, its columns of the same kinds and its categories spelled as in `known`.

    `options` are those that the first file turned out to need, and `missing` its extra marks for a gap.
    """
    reading = _read(known, raw, name, options)
    shared = [column.name for column in reading.columns if column.name in known and column.present]
    kinds: dict[str, Kind] = {name: kind_of(known[name]) for name in shared}
    data = interpret(
        reading,
        None,
        kinds=kinds,
        roles={column.name: "ignored" for column in reading.columns},
        missing={name: missing[name] for name in shared if name in missing},
    )
    for column in reading.columns:
        if kinds.get(column.name) == "category":
            values, levels = data.table[column.name], known[column.name].dropna().unique()
            if column.text is not None:  # Among numbers alone, 1.0 has become 1.
                written = pd.Series(column.text, dtype="str")
                values = values.mask(written.isin(levels) & values.notna(), written)
            data.table[column.name] = _respelled(values, levels)
    return data


def _read(known: pd.DataFrame, raw: bytes, name: str, first: ReadOptions) -> Reading:
    """With the first file's options, except where this one is plainly written another way."""

    def matches(reading: Reading) -> int:
        return sum(column.name in known for column in reading.columns)

    try:
        guessed = read(raw, name, ReadOptions(header=first.header))
    except InputError:  # A few rows may be too few to show their decimal mark.
        guessed = read(raw, name, ReadOptions(header=first.header, decimal=first.decimal))
    # Unicode shows itself, but one older encoding looks much like another.
    certain = any((way.encoding or "utf").lower().startswith("utf") for way in (first, guessed.options))
    alike = replace(first, sheet=None, encoding=guessed.options.encoding if certain else first.encoding)
    with suppress(InputError):
        if alike != guessed.options and matches(reading := read(raw, name, alike)) >= matches(guessed):
            return reading
    return guessed


def _respelled(column: pd.Series, levels: Sequence[Any]) -> pd.Series:
    """Each value as the level that it spells: exactly, or else in another case if only one level fits."""
    folded = pd.Series(list(levels), [str(level).casefold() for level in levels], dtype=object)
    unique = folded[~folded.index.duplicated(keep=False)].to_dict()
    exact = {str(level): level for level in levels}
    spelled = {
        value: exact.get(str(value), unique.get(str(value).casefold(), value))
        for value in column.dropna().unique()
    }
    return column.astype(object).map(spelled)
