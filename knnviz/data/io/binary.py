"""Workbooks and Parquet files."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from knnviz.data.io import limits
from knnviz.data.io.grid import blocks_of, stack
from knnviz.errors import InputError
from knnviz.text import exact_text, listed, quoted

ZIP, OLD_EXCEL, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
_BYTES_A_CELL = 64

# The address of a cell with content. A cell that is only formatted closes itself with "/>".
_ADDRESS = re.compile(rb"""[<:]c\s[^>]*?\br=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>""")


def read_workbook(
    raw: bytes, sheet: str | None, notes: list[str], *, verbatim: bool = False
) -> tuple[pa.Table, str, tuple[str, ...]]:
    """The grid of one sheet, that sheet's name, and the names of all sheets.

    Unless `verbatim`, numbers are written so that the reader cannot mistake their decimal point.
    """
    from python_calamine import CalamineWorkbook

    with _damage("workbook"):
        if raw.startswith(ZIP):
            _check_archive(raw)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = tuple(book.sheet_names)
        if sheet is None:
            sheet = _main_sheet(book)
            if len(sheets) > 1:
                notes.append(f"The sheet {quoted(sheet)} was read, out of {listed(sheets)}.")
        elif sheet not in sheets:
            raise InputError(f"There is no sheet {quoted(sheet)}. Choose one of {listed(sheets, 20)}.")
        rows = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python()
        as_text = exact_text if verbatim else _cell_text
        return stack(blocks_of([as_text(cell) for cell in row] for row in rows)), sheet, sheets


def read_parquet(raw: bytes, *, verbatim: bool = False) -> pd.DataFrame:
    """`verbatim` keeps Arrow's types, in which whole numbers stay whole beside a missing one."""
    from pyarrow import parquet

    with _damage("Parquet file"):
        file = parquet.ParquetFile(io.BytesIO(raw))
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        limits.check_unpacked(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
        frame = file.read().to_pandas(types_mapper=pd.ArrowDtype if verbatim else None)
    if isinstance(frame.index, pd.RangeIndex) and frame.index.name is None:
        return frame.reset_index(drop=True)
    return frame.reset_index(allow_duplicates=True)


@contextmanager
def _damage(kind: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the workbook library is not an Exception.
        raise InputError(f"The {kind} is damaged or has a password. Save it again, or as CSV.") from error


def _check_archive(raw: bytes) -> None:
    """The library lays a sheet out in full, so one far-off cell could exhaust memory. Measure first."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                "The file is a zip archive but no .xlsx workbook. Unpack it, or save it as .xlsx."
            )
        limits.check_unpacked(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if name.endswith(".xml"):
                with archive.open(name) as part:
                    _check_extent(part)


def _check_extent(part: IO[bytes]) -> None:
    rows, columns, tail = 0, 0, b""
    while chunk := part.read(2**22):
        addresses = _ADDRESS.findall(tail + chunk)
        tail = chunk[-500:]
        rows = max([rows, *map(int, {row for _, row in addresses})])
        columns = max([columns, *map(_column_number, {letters for letters, _ in addresses})])
        try:
            limits.check_shape(rows - limits.MARGIN_ROWS, columns)
        except InputError as error:
            raise InputError(f"A sheet reaches row {rows:,} and column {columns:,}. {error}") from None
    # The library ends the whole process if it is refused memory. NumPy, asked first, raises MemoryError.
    np.empty((rows, columns, _BYTES_A_CELL), np.uint8)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _main_sheet(book: Any) -> str:
    """The first visible sheet that is not small beside the largest, as a cover or a key would be."""
    from python_calamine import SheetVisibleEnum

    names = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    if len(names) < 2:
        return (names or book.sheet_names)[0]
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    sizes = {sheet.name: sheet.height * sheet.width for sheet in sheets}
    return next(name for name in names if 2 * sizes[name] >= max(sizes.values()))


def _cell_text(cell: object) -> str:
    text = str(cell)
    if not isinstance(cell, float):
        return text
    # A fourth decimal keeps a true 1.125 from looking like typed-in thousands.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text.removesuffix(".0")
