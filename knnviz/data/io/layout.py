"""From a grid to named columns of text: titles, headers, footers, and empty or ragged rows."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knnviz.data.io import header
from knnviz.data.io.grid import is_written_in
from knnviz.data.io.limits import MARGIN_ROWS, check_table
from knnviz.data.io.options import ReadOptions
from knnviz.data.io.records import Layout
from knnviz.data.io.separators import BLANKS
from knnviz.errors import InputError, ReadError
from knnviz.text import counted, listed, quoted

_TOTAL = re.compile(
    r"((grand )?totals?|sum|average|avg|summe|(ins)?gesamt|totaal|totale|"
    r"합계|총계|소계|계|전체|전국|合計|合计|总计|総数):?",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=+:| ]*(---|===)[-=+:| ]*")


@dataclass(frozen=True)
class _Cells:
    """A trimmed grid. Rows are chosen by number, so that the cells are copied only once."""

    table: pa.Table
    filled: np.ndarray  # (columns, rows)
    lengths: np.ndarray  # (rows,): cells written, empty or not

    def rows(self, numbers: np.ndarray) -> list[header.Row]:
        columns = [cells.to_pylist() for cells in self.table.take(numbers).columns]
        return [[cell or "" for cell in row] for row in zip(*columns, strict=True)]


def find_table(
    grid: pa.Table, options: ReadOptions, notes: list[str]
) -> tuple[list[str], list[pa.Array], Layout]:
    """The names ("" where there is none), the cells under each, and where they were found."""
    check_table(min(grid.num_rows, 1), grid.num_columns)
    cells = _trimmed(grid)
    rows = _without_titles(cells, _written_rows(cells, notes), options, notes)
    top = cells.rows(rows[:MARGIN_ROWS])
    headed = header.has_header(top) if options.header is None else options.header
    if not headed and options.header is None:
        notes.append("The first row looks like data, so the columns are numbered.")
    names, header_rows = _names(top, notes) if headed else ([""] * len(top[0]), 0)
    body = _without_leading_total(rows[header_rows:], top[header_rows:], notes)
    has_totals = len(body) < len(rows) - header_rows
    body = _without_footer(cells, body, top, notes)
    if headed:
        body = _without_repeats(cells, body, top[0], notes)
    if headed and not len(body):
        problem = f"The file has no rows of data, only the line {quoted(' '.join(top[0]))}."
        if options.header:
            raise ReadError(f"{problem} If that is data, set the header to none.", "header")
        raise InputError(f"{problem} Export it again.")
    has_row_names = headed and _has_row_names(cells, rows[0], body)
    if has_row_names:
        names = ["", *names[:-1]]
    _check_lengths(cells, body, names, options.separator == BLANKS, notes)
    used = [i for i, name in enumerate(names) if name or cells.filled[i, body].any()]
    if len(used) < len(names):
        notes.append(f"Skipped {counted(len(names) - len(used), 'empty column')}.")
    marked = (place for place, i in enumerate(used) if header_rows > 2 and top[2][i] == "class")
    layout = Layout(rows[:header_rows], body, used, has_row_names, has_totals, next(marked, None))
    return [names[i] for i in used], [_pick(cells.table[i].chunk(0), body) for i in used], layout


def _trimmed(grid: pa.Table) -> _Cells:
    joined = (cells.combine_chunks() for cells in grid.columns)
    columns = [
        cells if is_written_in(cells, "!", "~") else pc.utf8_trim_whitespace(cells) for cells in joined
    ]
    sizes = [pc.binary_length(cells).fill_null(-1).to_numpy() for cells in columns]
    lengths = np.sum([size >= 0 for size in sizes], axis=0)
    return _Cells(pa.table(columns, grid.column_names), np.array([size > 0 for size in sizes]), lengths)


def _pick(cells: pa.Array, rows: np.ndarray) -> pa.Array:
    return cells.slice(rows[0], len(rows)) if rows[-1] - rows[0] < len(rows) else cells.take(rows)


def _written_rows(cells: _Cells, notes: list[str]) -> np.ndarray:
    """The numbers of the rows that are neither empty nor a line drawn under the header."""
    rows = np.flatnonzero(cells.filled.any(axis=0))
    if len(rows) and (empty := rows[-1] + 1 - len(rows)):
        notes.append(f"Skipped {counted(empty, 'empty row')}.")
    rules = [i for i, row in enumerate(cells.rows(rows[:5])) if _RULE.fullmatch("".join(row))]
    rows = np.delete(rows, rules)
    check_table(min(len(rows), 1), 1)
    return rows


def _without_titles(cells: _Cells, rows: np.ndarray, options: ReadOptions, notes: list[str]) -> np.ndarray:
    first = rows[:MARGIN_ROWS]
    top, count = cells.rows(first), 0
    if options.separator == BLANKS:
        # Blanks split a title into words, so it shows by its length instead.
        lengths = cells.lengths[first]
        usual = np.bincount(lengths[len(lengths) // 2 :]).argmax()
        fits = [
            n in (usual, usual - 1) or any(map(header.is_figure, row[:1]))
            for n, row in zip(lengths, top, strict=True)
        ]
        count = fits.index(True)
    count += header.count_titles(top[count:], list(np.diff(first, prepend=-1) > 1)[count:])
    if count:
        titles = [" ".join(row) for row in top[:count]]
        notes.append(f"Skipped {counted(count, 'line')} above the table: {listed(titles, 2)}.")
    return rows[count:]


def _names(top: list[header.Row], notes: list[str]) -> tuple[list[str], int]:
    """The column names, and how many rows they take."""
    depth = header.count_header_rows(top)
    if depth > 1:
        notes.append(f"The header takes {depth} rows.")
    return header.join_names(top[:depth]), depth


def _without_leading_total(body: np.ndarray, top: list[header.Row], notes: list[str]) -> np.ndarray:
    """`top` starts with the body's first row, which is a total if it says so and holds the largest numbers."""
    if len(top) < 3:
        return body
    first, *others = top
    says_total = any(
        _TOTAL.fullmatch(cell) and all(row[i] != cell for row in others) for i, cell in enumerate(first)
    )
    if not says_total or not (numeric := header.number_columns(top)):
        return body
    is_largest = [all(_size(first[i]) >= _size(row[i]) for row in others) for i in numeric]
    if 2 * sum(is_largest) < len(numeric):
        return body
    notes.append(f"Skipped a total above the other rows: {quoted(' '.join(first))}.")
    return body[1:]


def _size(cell: str) -> int:
    """Enough to compare the numbers of one column, whatever their decimal mark."""
    return int(re.sub(r"\D", "", re.sub(r"[.,]\d\d?$", "", cell))[:30] or 0)


def _without_footer(cells: _Cells, body: np.ndarray, top: list[header.Row], notes: list[str]) -> np.ndarray:
    """Drop a total and remarks from the end."""
    numeric, wide = header.number_columns(top), sum(map(bool, top[0])) > 2
    last = body[-10:]
    rows, end = cells.rows(last), len(last)
    for i in range(len(last) - 1, 0, -1):
        written = [(position, cell) for position, cell in enumerate(rows[i]) if cell]
        position, text = written[0]
        out_of_place = position in numeric or last[i] - last[i - 1] > 1 or cells.lengths[last[i]] == 1
        lone = wide and len(written) == 1 and header.is_word(text)
        total = _TOTAL.fullmatch(text) and cells.table[position].index(text).as_py() == last[i]
        if (lone and out_of_place) or (total and not any(header.is_word(cell) for _, cell in written[1:])):
            end = i
        elif not lone:
            break
    if dropped := [" ".join(row) for row in rows[end:]]:
        notes.append(f"Skipped {counted(len(dropped), 'line')} below the table: {listed(dropped, 2)}.")
    return body[: len(body) - len(dropped)]


def _without_repeats(cells: _Cells, body: np.ndarray, names: header.Row, notes: list[str]) -> np.ndarray:
    """Files joined end to end repeat their header."""
    same = body
    for column, name in zip(cells.table.columns, names, strict=True):
        if name and len(same):
            same = same[pc.equal(column.take(same), name).fill_null(False).to_numpy()]
    if len(same) == 0 or len(names) == 1:
        return body
    notes.append(f"Skipped {counted(len(same), 'repeat')} of the header.")
    return np.setdiff1d(body, same)


def _has_row_names(cells: _Cells, header_row: int, body: np.ndarray) -> bool:
    """R writes no name for its row names, which leaves the header one cell short of every row."""
    width = cells.lengths[header_row]
    if (cells.lengths[body] != width + 1).any() or not cells.filled[width, body].any():
        return False
    return pc.count_distinct(cells.table[0].take(body)).as_py() == len(body)


def _check_lengths(
    cells: _Cells, body: np.ndarray, names: list[str], aligned: bool, notes: list[str]
) -> None:
    """A short row lacks its last cells. In a long or blank-aligned one, cells could belong anywhere."""
    lengths = cells.lengths[body]
    named = max((i + 1 for i, name in enumerate(names) if name), default=0)
    width = max(named, int(np.bincount(lengths).argmax()))
    misfits = cells.filled[width:, body].any(axis=0) | (aligned & (lengths < width))
    if misfits.any():
        row = body[misfits][:1]
        raise ReadError(
            f"The row {quoted(' '.join(cells.rows(row)[0]))} has {counted(cells.lengths[row[0]], 'cell')}, "
            f"but the table has {counted(width, 'column')}. Put quotes round cells that hold the separator, "
            "write NA for missing values, or set the separator.",
            "separator",
        )
    if short := int((lengths < (named or width)).sum()):
        notes.append(f"Cells left off the end of {counted(short, 'row')} count as missing.")
