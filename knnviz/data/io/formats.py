"""A Reading from each kind of source."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import infer_dtype

from knnviz.data.dataset import Dataset, holds_numbers
from knnviz.data.io import columns, frames, limits, workbooks
from knnviz.data.io.containers import unpacked
from knnviz.data.io.grid import with_dittos_filled
from knnviz.data.io.layout import find_table
from knnviz.data.io.names import unique_names
from knnviz.data.io.numbers import find_decimal, plain_numbers
from knnviz.data.io.options import ReadOptions
from knnviz.data.io.records import Column, Reading
from knnviz.data.io.separators import BLANKS
from knnviz.data.io.text import decode, read_text
from knnviz.data.io.vectors import as_vectors
from knnviz.errors import InputError
from knnviz.text import quoted

_NOT_TABLES = {b"%PDF": "a PDF document", b"\x89PNG": "a picture", b"\xff\xd8\xff": "a picture"}


def read(raw: bytes, name: str, options: ReadOptions, assumed: ReadOptions | None = None) -> Reading:
    """Parse a file's bytes. The content decides the format; `name` only labels the result.

    `assumed` are the options of an earlier file, which settle what this one does not show itself.
    """
    limits.check_bytes(len(raw))
    notes: list[str] = []
    parsed, options, sheets = _parse(unpacked(raw), options, assumed.encoding if assumed else None, notes)
    if isinstance(parsed, pd.DataFrame):
        switches = {
            name: "str" for name, dtype in parsed.dtypes.items() if dtype.kind == "b"
        }  # As in any other file.
        reading = read_frame(parsed.astype(switches), name, options.decimal)
        return replace(reading, options=options, layout_notes=(*notes, *reading.layout_notes))
    # The same separator suggests the same habits.
    decimal = assumed.decimal if assumed and assumed.separator == options.separator else None
    reading = replace(_read_grid(parsed, name, options, decimal, notes), sheets=sheets)
    _require_data(reading, may_be_short=assumed is not None)
    return reading


def _parse(
    raw: bytes,
    options: ReadOptions,
    assumed_encoding: str | None,
    notes: list[str],
    *,
    verbatim: bool = False,
) -> tuple[pd.DataFrame | pa.Table, ReadOptions, tuple[str, ...]]:
    """A typed frame or a grid of text, the options that were used, and the names of any sheets."""
    if not raw or raw.isspace():
        raise InputError("The file is empty. Choose one with at least one row.")
    for start, what in _NOT_TABLES.items():
        if raw.startswith(start):
            raise InputError(f"The file is {what}, not a table. Save the table as CSV, .xlsx or Parquet.")
    if (frame := frames.binary_frame(raw, verbatim=verbatim)) is not None:
        return frame, ReadOptions(decimal=options.decimal), ()
    if raw.startswith(workbooks.STARTS):
        grid, sheet, sheets = workbooks.read_workbook(raw, options.sheet, notes, verbatim=verbatim)
        return (
            with_dittos_filled(grid, notes),
            replace(options, sheet=sheet, separator=None, encoding=None),
            sheets,
        )
    text, encoding = decode(raw, options.encoding, assumed_encoding, notes)
    if (frame := frames.text_frame(text)) is not None:
        return frame, ReadOptions(decimal=options.decimal, encoding=encoding), ()
    return *read_text(text, replace(options, sheet=None, encoding=encoding), notes, verbatim=verbatim), ()


def _require_data(reading: Reading, may_be_short: bool) -> None:
    """An export that failed leaves a message where its rows should be."""
    others = reading.columns[1:]
    if len(reading.index) > 2 or any(column.numeric and column.present for column in reading.columns):
        return
    is_under_a_header = bool(others) and not any(column.present for column in others)
    is_prose = not may_be_short and (not others or reading.options.separator == BLANKS)
    if is_under_a_header or is_prose:
        words = [column.values.iloc[-1] for column in reading.columns if column.present]
        raise InputError(
            f"The file holds no data, only the words {quoted(' '.join(map(str, words)))}. Export it again."
        )


def written_cells(raw: bytes, reading: Reading) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The header and the body of a file that has been read, as text that is neither trimmed nor repaired."""
    names, layout = [column.name for column in reading.columns], reading.layout
    parsed = _parse(unpacked(raw), reading.options, None, [], verbatim=True)[0]
    if layout is None:
        header = pd.DataFrame([list(map(str, parsed.columns))], columns=names)
        return header, pd.concat([_as_written(column) for _, column in parsed.items()], axis=1, keys=names)
    header = parsed.take(layout.header).to_pandas()
    if layout.has_row_names:
        header = header.shift(1, axis=1)
    body = parsed.select(layout.columns).take(layout.body).to_pandas()
    return header.iloc[:, layout.columns].set_axis(names, axis=1), body.set_axis(names, axis=1)


def _as_written(column: pd.Series) -> pd.Series:
    if holds_numbers(column):  # Arrow writes a whole number without a decimal point.
        return pd.Series(pa.array(column, from_pandas=True).cast(pa.string()), dtype="str")
    if isinstance(column.dtype, pd.ArrowDtype):
        column = pd.Series(pa.array(column).to_pylist(), dtype=object)
    return column.astype("str")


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
    return replace(known, roles=dict(dataset.roles), task=dataset.task, origin=dataset.origin)


def _read_grid(
    grid: pa.Table, name: str, options: ReadOptions, assumed_decimal: str | None, notes: list[str]
) -> Reading:
    given, cells, layout = find_table(grid, options, notes)
    limits.check_table(len(cells[0]), len(cells))
    names, texts = unique_names(given, notes), [columns.without_missing(text) for text in cells]
    decimal = options.decimal or find_decimal(names, texts, options.separator, assumed_decimal)
    if decimal == "," and options.decimal is None:
        notes.append("Numbers are read with a decimal comma.")
    found = []
    for i, text in enumerate(texts):
        column = columns.from_cells(names[i], cells[i], text, decimal)
        if options.sheet is not None and column.numeric and not (column.is_integer or column.notes):
            column = replace(column, text=None)  # A workbook's fractions were never text.
        found.append(replace(column, named=bool(given[i]), is_marked_as_class=i == layout.class_column))
    used = replace(options, decimal=decimal, header=len(layout.header) > 0)
    return Reading(
        name, tuple(found), pd.RangeIndex(len(texts[0])), used, layout_notes=tuple(notes), layout=layout
    )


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
    if (vectors := as_vectors(values)) is not None:
        return Column(name, vectors)
    cells = columns.as_text(values)
    text = columns.without_missing(trimmed := pc.utf8_trim_whitespace(cells))
    column = columns.from_cells(name, trimmed, text, decimal or find_decimal([name], [text], ","))
    # A few clean whole numbers in a text column were made text on purpose, to mark them as levels.
    levels = column.is_integer and column.distinct <= columns.FEW_LEVELS and plain_numbers(cells) is not None
    return columns.as_category(column, False) if levels and values.dtype != object else column
