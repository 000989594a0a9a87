"""A grid: an Arrow table of text cells, header and all, with nulls where a row stopped short."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knnviz.data.io.limits import MARGIN_ROWS, check_shape
from knnviz.data.io.quotes import DITTO
from knnviz.text import counted


def blocks_of(rows: Iterable[Sequence[str]]) -> Iterator[pa.Table]:
    """Rows in blocks, so that few Python strings are alive at once."""
    remaining = iter(rows)
    while block := [row or [""] for row in islice(remaining, 2_000)]:
        check_shape(len(block) - MARGIN_ROWS, max(map(len, block)))
        yield pa.table({str(i): pa.array(cells, pa.string()) for i, cells in enumerate(zip_longest(*block))})


def stack(blocks: Iterable[pa.Table]) -> pa.Table:
    """Join blocks of any widths, stopping as soon as a limit is passed."""
    joined, rows, width = [], 0, 0
    for block in blocks:
        rows, width = rows + block.num_rows, max(width, block.num_columns)
        check_shape(rows - MARGIN_ROWS, width)
        joined.append(block)
    return pa.concat_tables(joined, promote_options="default") if joined else pa.table({})


def is_written_in(cells: pa.StringArray, lowest: str, highest: str) -> bool:
    """Whether all characters lie in an ASCII range. Far faster than any test of each cell, which it can spare."""
    _, offsets, data = cells.buffers()
    start, stop = np.frombuffer(offsets, np.int32)[[cells.offset, cells.offset + len(cells)]]
    codes = np.frombuffer(data, np.uint8)[start:stop]
    return bool(codes.min(initial=255) >= ord(lowest) and codes.max(initial=0) <= ord(highest))


def with_dittos_filled(grid: pa.Table, notes: list[str]) -> pa.Table:
    """Each ditto mark replaced by the cell above it."""
    columns, count = [], 0
    for cells in grid.columns:
        is_ditto = pc.is_in(pc.utf8_trim_whitespace(cells), pa.array(['"', DITTO]))
        count += pc.sum(is_ditto).as_py() or 0
        columns.append(pc.if_else(is_ditto, pc.fill_null_forward(pc.if_else(is_ditto, None, cells)), cells))
    if count:
        notes.append(f"A ditto mark stands for the cell above it ({counted(count, 'cell')}).")
    return pa.table(columns, grid.column_names)
