"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from typing import IO, Any
from xml.etree.ElementTree import iterparse

import numpy as np
import pyarrow as pa

from knnviz.data.io import limits
from knnviz.data.io.containers import ZIP, damage
from knnviz.data.io.grid import blocks_of, stack
from knnviz.errors import InputError
from knnviz.text import counted, exact_text, listed, quoted

STARTS = (ZIP, b"\xd0\xcf\x11\xe0")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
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

    with damage("workbook"):
        is_ods = raw.startswith(ZIP) and _check_archive(raw)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = tuple(book.sheet_names)
        if sheet is None:
            sheet = _main_sheet(book)
            if len(sheets) > 1:
                notes.append(f"The sheet {quoted(sheet)} was read, out of {listed(sheets)}.")
        elif sheet not in sheets:
            raise InputError(f"There is no sheet {quoted(sheet)}. Choose one of {listed(sheets, 20)}.")
        page = book.get_sheet_by_name(sheet, load_merged_cells=not is_ods)  # It cannot tell those of .ods.
        rows = page.to_python()
        if not is_ods:
            _fill_merged_cells(rows, page, notes)
        as_text = exact_text if verbatim else _cell_text
        return stack(blocks_of([as_text(cell) for cell in row] for row in rows)), sheet, sheets


def _fill_merged_cells(rows: list[list[Any]], page: Any, notes: list[str]) -> None:
    """A merged cell's value stands for each cell that it covers, unless it is alone on its line, as a title is."""
    top, left = page.start or (0, 0)
    count = 0
    for (first_row, first_column), (last_row, last_column) in page.merged_cell_ranges:
        lines, start = rows[max(first_row - top, 0) : max(last_row - top + 1, 0)], first_column - left
        if first_row < top or not lines or not 0 <= start < len(lines[0]):
            continue
        if sum(cell != "" for cell in lines[0]) > 1 or first_column == last_column:
            width = len(lines[0][start : last_column - left + 1])
            for line in lines:
                line[start : start + width] = [lines[0][start]] * width
            count += 1
    if count:
        notes.append(f"A merged cell stands for each cell that it covers ({counted(count, 'merged cell')}).")


def _check_archive(raw: bytes) -> bool:
    """The library lays a sheet out in full, so one far-off cell could exhaust memory. Measure first.

    Returns whether the workbook is an OpenDocument one.
    """
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        names = archive.namelist()
        is_ods = "mimetype" in names and b"spreadsheet" in archive.open("mimetype").read(100)
        if not is_ods and "xl/workbook.xml" not in names:
            raise InputError(
                "The file is a document, but no .xlsx or .ods workbook. Save the table as one of those."
            )
        limits.check_unpacked(sum(part.file_size for part in archive.infolist()))
        for name in ["content.xml"] if is_ods else [name for name in names if name.endswith(".xml")]:
            with archive.open(name) as part:
                (_check_ods_extent if is_ods else _check_extent)(part)
    return is_ods


def _check_ods_extent(part: IO[bytes]) -> None:
    """One element can stand for any number of equal rows or cells."""
    rows = columns = row = column = 0
    is_filled = False
    for _, element in iterparse(part):
        if element.tag in (f"{_ODS}table-cell", f"{_ODS}covered-table-cell"):
            column += int(element.get(f"{_ODS}number-columns-repeated", 1))
            if len(element) or any("value" in name for name in element.attrib):
                columns, is_filled = max(columns, column), True
        elif element.tag == f"{_ODS}table-row":
            row += int(element.get(f"{_ODS}number-rows-repeated", 1))
            rows = row if is_filled else rows
            column, is_filled = 0, False
            element.clear()
        elif element.tag == f"{_ODS}table":
            _require_room(rows, columns)
            rows = columns = row = 0


def _check_extent(part: IO[bytes]) -> None:
    rows, columns, tail = 0, 0, b""
    while chunk := part.read(2**22):
        addresses = _ADDRESS.findall(tail + chunk)
        tail = chunk[-500:]
        rows = max([rows, *map(int, {row for _, row in addresses})])
        columns = max([columns, *map(_column_number, {letters for letters, _ in addresses})])
    _require_room(rows, columns)


def _require_room(rows: int, columns: int) -> None:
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
