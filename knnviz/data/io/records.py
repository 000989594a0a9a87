"""What goes into reading a table, and what comes out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from knnviz.data.dataset import Origin, Role, Task, holds_numbers, holds_vectors
from knnviz.data.io.options import ReadOptions


@dataclass(frozen=True, eq=False)
class Column:
    """One column under its default kind, with the text it came from so that the kind can change."""

    name: str
    values: pd.Series
    notes: tuple[str, ...] = ()
    text: pa.Array | None = None
    named: bool = True
    case_variants: bool = False
    unit: str = ""
    cells: pa.Array | None = None  # `text` before marks such as NA were taken as missing, if it had any
    is_marked_as_class: bool = False

    @cached_property
    def width(self) -> int:
        """The length of its vectors, or 0 if it holds none."""
        return self.values.dtype.pyarrow_dtype.list_size if holds_vectors(self.values) else 0

    @cached_property
    def marks(self) -> list[str]:
        """The ways of writing "missing" that were found, other than an empty cell."""
        if self.cells is None or self.text is None:
            return []
        return [mark for mark in self.cells.filter(self.text.is_null()).unique().to_pylist() if mark]

    @cached_property
    def numeric(self) -> bool:
        return holds_numbers(self.values)

    @cached_property
    def present(self) -> int:
        return int(self.values.count())

    @cached_property
    def distinct(self) -> int:
        return self.present if self.width else self.values.nunique()

    @cached_property
    def first_counts(self) -> Counter:
        """How often each value occurs in the first 200 rows, which often settles a question about all."""
        first = np.asarray(self.values.array[:200])
        return Counter(first[~pd.isna(first)].tolist())

    @cached_property
    def is_integer(self) -> bool:
        """Whether this is a number column without fractions."""
        if not self.numeric:
            return False
        numbers = self.values.to_numpy()
        return numbers.dtype.kind in "iu" or not (np.floor(numbers) < numbers).any()


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a table lies in a file's grid of cells."""

    header: np.ndarray  # the rows that hold the names
    body: np.ndarray
    columns: list[int]
    has_row_names: bool  # whether the header is one cell short, as R writes it
    has_totals: bool  # whether a total stood above the rows
    class_column: int | None  # among `columns`, where a header row marks one as the class


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    """A parsed table. `roles` and `task` are set only where the source already knows them."""

    name: str
    columns: tuple[Column, ...]
    index: pd.Index
    options: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    layout_notes: tuple[str, ...] = ()
    roles: Mapping[str, Role] | None = None
    task: Task | None = None
    layout: Layout | None = None
    origin: Origin | None = None

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def has_rows_of(self, other: "Reading") -> bool:
        """Whether two readings of one file number its rows alike."""
        if self.layout is None or other.layout is None:
            return self.layout is other.layout
        return self.options.sheet == other.options.sheet and np.array_equal(
            self.layout.body, other.layout.body
        )

    @property
    def case_variants(self) -> tuple[str, ...]:
        """The columns where values that differ only in case were kept apart."""
        return tuple(column.name for column in self.columns if column.case_variants)
