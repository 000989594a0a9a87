"""What goes into reading a table, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from knnviz.data.dataset import Role, Task, holds_numbers
from knnviz.errors import InputError, require_choice


@dataclass(frozen=True)
class ReadOptions:
    """How a file is written. None means work it out; the separator " " means runs of blanks."""

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        require_choice("decimal", self.decimal, (None, ".", ","))
        if not isinstance(self.header, bool | None):
            raise InputError(f"header is {self.header!r}. Choose True, False or None.")
        for name in ("sheet", "separator", "encoding"):
            if not isinstance(getattr(self, name), str | None):
                raise InputError(f"{name} is {getattr(self, name)!r}. Give it as text.")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise InputError(f"separator is {mark!r}. Give one ASCII character, such as ',' or ';'.")


@dataclass(frozen=True, eq=False)
class Column:
    """One column under its default kind, with the text it came from so that the kind can change."""

    name: str
    values: pd.Series
    notes: tuple[str, ...] = ()
    text: pa.Array | None = None
    named: bool = True
    case_variants: bool = False

    @property
    def numeric(self) -> bool:
        return holds_numbers(self.values)

    @cached_property
    def present(self) -> int:
        return int(self.values.count())

    @cached_property
    def distinct(self) -> int:
        return self.values.nunique()

    @cached_property
    def is_integer(self) -> bool:
        """Whether this is a number column without fractions."""
        if not self.numeric:
            return False
        numbers = self.values.to_numpy()
        return not (np.floor(numbers) < numbers).any()


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a table lies in a file's grid of cells."""

    header: np.ndarray  # the rows that hold the names
    body: np.ndarray
    columns: list[int]
    has_row_names: bool  # whether the header is one cell short, as R writes it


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
