"""The table with its changes, as a file in which every other cell is written as it came."""

import pandas as pd

from knnviz.data.changes import Changes, MarkMissing, MergeCase, Relabel
from knnviz.data.dataset import Dataset, holds_numbers
from knnviz.data.editing import as_values
from knnviz.data.export import cells_as_csv
from knnviz.data.io.columns import marked_cells
from knnviz.data.io.formats import written_cells
from knnviz.data.io.records import Reading
from knnviz.data.sources import Source, Table, TableFile, as_reading
from knnviz.text import exact_text


def cleaned_csv(source: Source, table: Table, before: Dataset, after: Dataset, changes: Changes) -> bytes:
    """`before` is the result of `interpret_columns`, and `after` that of `edit_table`."""
    reading = as_reading(table)
    if isinstance(source, TableFile):
        header, cells = written_cells(source.file.content, reading)
    else:
        names = [column.name for column in reading.columns]
        header = pd.DataFrame([names], columns=names)
        cells = pd.DataFrame({column.name: column.values.astype("str") for column in reading.columns})
    cells = cells.set_axis(reading.index)
    for change in changes:
        if isinstance(change, MarkMissing):
            cells.loc[marked_cells(reading.column(change.column), change.codes), change.column] = ""
        elif isinstance(change, MergeCase):
            _respell(cells, reading, before)
    original = cells.copy(deep=False)
    for change in changes:
        if isinstance(change, Relabel):
            column = before.table[change.column]
            texts = _label_texts(change, column, original[change.column], reading.options.decimal or ".")
            cells.loc[texts.index, change.column] = texts
    names, separator = list(after.table.columns), reading.options.separator
    rows = pd.concat([header[names], cells.loc[after.table.index, names]])
    return cells_as_csv(rows, separator if separator and separator != " " else ",")


def _respell(cells: pd.DataFrame, reading: Reading, merged: Dataset) -> None:
    for name in reading.case_variants:
        new = merged.table[name]
        if not holds_numbers(new):
            cells[name] = cells[name].mask(new.notna() & (new != reading.column(name).values.array), new)


def _label_texts(change: Relabel, column: pd.Series, written: pd.Series, decimal: str) -> pd.Series:
    """Each new label as the file most often spells it, by row."""
    labels = pd.Series(as_values(column, change.labels), change.rows, object)
    labels = labels[labels.index.isin(column.index)]
    used = column.isin(labels)
    spellings = written[used].groupby(column[used]).agg(lambda texts: texts.mode()[0]).to_dict()
    mark = decimal if holds_numbers(column) else "."
    return labels.map(lambda label: spellings.get(label, exact_text(label).replace(".", mark))).astype("str")
