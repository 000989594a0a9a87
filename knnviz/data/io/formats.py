"""A Reading from each kind of source."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import infer_dtype

from knnviz.data.dataset import Dataset, holds_numbers
from knnviz.data.io import binary, columns, limits
from knnviz.data.io.layout import find_table
from knnviz.data.io.names import unique_names
from knnviz.data.io.numbers import find_decimal, plain_numbers
from knnviz.data.io.records import Column, Reading, ReadOptions
from knnviz.data.io.text import read_text
from knnviz.errors import InputError

_PACKED = (b"\x1f\x8b", b"BZh91", b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd")


def read(raw: bytes, name: str, options: ReadOptions) -> Reading:
    """Parse a file's bytes. The content decides the format; `name` only labels the result."""
    limits.check_bytes(len(raw))
    if not raw or raw.isspace():
        raise InputError("The file is empty. Choose one with at least one row.")
    if raw.startswith(_PACKED):
        raise InputError("The file is compressed. Unpack it first.")
    if raw.startswith(binary.PARQUET):
        frame = binary.read_parquet(raw)
        switches = {
            name: "str" for name, dtype in frame.dtypes.items() if dtype.kind == "b"
        }  # As in any other file.
        return read_frame(frame.astype(switches), name, options.decimal)
    notes: list[str] = []
    if raw.startswith((binary.ZIP, binary.OLD_EXCEL)):
        grid, sheet, sheets = binary.read_workbook(raw, options.sheet, notes)
        options = replace(options, sheet=sheet, separator=None, encoding=None)
        return replace(_read_grid(grid, name, options, notes), sheets=sheets)
    grid, options = read_text(raw, replace(options, sheet=None), notes)
    return _read_grid(grid, name, options, notes)


def written_cells(raw: bytes, reading: Reading) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The header and the body of a file that has been read, as text that is neither trimmed nor repaired."""
    names, layout = [column.name for column in reading.columns], reading.layout
    if layout is None:
        frame = binary.read_parquet(raw, verbatim=True)
        header = pd.DataFrame([list(map(str, frame.columns))], columns=names)
        texts = [
            column.astype(pd.ArrowDtype(pa.string()) if holds_numbers(column) else "str")
            for _, column in frame.items()
        ]
        return header, pd.concat(texts, axis=1, keys=names).astype("str")
    if reading.sheets:
        grid = binary.read_workbook(raw, reading.options.sheet, [], verbatim=True)[0]
    else:
        grid = read_text(raw, reading.options, [], verbatim=True)[0]
    header = grid.take(layout.header).to_pandas()
    if layout.has_row_names:
        header = header.shift(1, axis=1)
    body = grid.select(layout.columns).take(layout.body).to_pandas()
    return header.iloc[:, layout.columns].set_axis(names, axis=1), body.set_axis(names, axis=1)


def read_frame(frame: pd.DataFrame, name: str, decimal: str | None = None) -> Reading:
    """Keep the types that a frame has, and repair its text as a file's would be."""
    limits.check_table(*frame.shape)
    notes: list[str] = []
    given = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
    found = tuple(
        replace(_typed(label, frame.iloc[:, i].reset_index(drop=True), decimal), named=not label.isdigit())
        for i, label in enumerate(unique_names(given, notes))
    )
    return Reading(name, found, frame.index, ReadOptions(decimal=decimal), layout_notes=tuple(notes))


def reading_of(dataset: Dataset) -> Reading:
    """A data set as a Reading whose default roles and task are its own."""
    table = dataset.table.reset_index(drop=True)
    found = tuple(Column(name, table[name]) for name in table.columns)
    known = Reading(dataset.name, found, dataset.table.index, layout_notes=tuple(dataset.repairs))
    return replace(known, roles=dict(dataset.roles), task=dataset.task)


def _read_grid(grid: pa.Table, name: str, options: ReadOptions, notes: list[str]) -> Reading:
    given, cells, layout = find_table(grid, options, notes)
    limits.check_table(len(cells[0]), len(cells))
    names, texts = unique_names(given, notes), [columns.with_gaps(text) for text in cells]
    decimal = options.decimal or find_decimal(names, texts, options.separator)
    if decimal == "," and options.decimal is None:
        notes.append("Numbers are read with a decimal comma.")
    found = tuple(
        replace(columns.from_text(names[i], text, decimal), named=bool(given[i]))
        for i, text in enumerate(texts)
    )
    used = replace(options, decimal=decimal, header=len(layout.header) > 0)
    return Reading(name, found, pd.RangeIndex(len(texts[0])), used, layout_notes=tuple(notes), layout=layout)


def _typed(name: str, values: pd.Series, decimal: str | None) -> Column:
    if isinstance(values.dtype, pd.SparseDtype):
        values = values.sparse.to_dense()
    if values.dtype == object and infer_dtype(values) in ("decimal", "floating", "mixed-integer-float"):
        decimal = "."  # These are numbers already, whatever mark the text columns have.
    if holds_numbers(values):
        exact = values.dtype.kind != "f" and not values.hasnans
        dtype = getattr(values.dtype, "numpy_dtype", values.dtype) if exact else np.float64
        return columns.from_numbers(name, values.to_numpy(dtype, copy=True))
    if values.dtype.kind in "bmM" or isinstance(values.dtype, pd.CategoricalDtype):
        return Column(name, values)
    cells = columns.as_text(values)
    text = columns.with_gaps(pc.utf8_trim_whitespace(cells))
    column = columns.from_text(name, text, decimal or find_decimal([name], [text], ","))
    # A few clean whole numbers in a text column were made text on purpose, to mark them as levels.
    levels = column.is_integer and column.distinct <= columns.FEW_LEVELS and plain_numbers(cells) is not None
    return columns.as_category(column, False) if levels and values.dtype != object else column
