"""Reading new rows the way that the training table was read."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from knnviz.data.dataset import Dataset, holds_numbers
from knnviz.data.interpretation import Kind, interpret
from knnviz.data.reading.records import ReadOptions
from knnviz.data.reading.sources import read
from knnviz.errors import InputError


def read_like(
    known: pd.DataFrame, raw: bytes, name: str, options: ReadOptions, missing: Mapping[str, Sequence[Any]]
) -> Dataset:
    """A second file, its columns of the same kinds and its categories spelled as in `known`.

    `options` are those that the first file turned out to need, and `missing` its extra marks for a gap.
    """
    try:
        reading = read(raw, name, ReadOptions(header=options.header))
    except InputError:  # A few rows may be too few to show their decimal mark.
        reading = read(raw, name, ReadOptions(header=options.header, decimal=options.decimal))
    shared = [column.name for column in reading.columns if column.name in known and column.present]
    kinds: dict[str, Kind] = {name: "number" if holds_numbers(known[name]) else "category" for name in shared}
    data = interpret(
        reading,
        None,
        kinds=kinds,
        roles={column.name: "ignored" for column in reading.columns},
        missing={name: missing[name] for name in shared if name in missing},
    )
    for name in (name for name in shared if kinds[name] == "category"):
        data.table[name] = _respelled(data.table[name], known[name].dropna().unique())
    return data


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
