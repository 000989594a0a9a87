"""How large a table may be."""

from knnviz.errors import InputError

MAX_BYTES = 200 * 2**20
MAX_ROWS = 1_000_000
MAX_CELLS = 50_000_000
MAX_ENCODED_COLUMNS = 2_000
# Wider than the encoded limit, because ignored columns do not count towards that.
MAX_COLUMNS = 10_000
# What a compressed file may grow to.
MAX_UNPACKED_BYTES = 2**30
# Titles, headers and footers: allowed on top of the rows until they have been told apart.
MARGIN_ROWS = 100


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The file is over the limit of {MAX_BYTES >> 20} MB. Keep fewer rows or columns.")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to {size >> 20:,} MB, over the limit of {MAX_UNPACKED_BYTES >> 20:,} MB. "
            "Keep fewer rows or columns."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what, fewer in (
        (rows, MAX_ROWS, "rows", "rows"),
        (columns, MAX_COLUMNS, "columns", "columns"),
        (rows * columns, MAX_CELLS, "cells", "rows or columns"),
    ):
        if count > limit:
            raise InputError(f"The table is over the limit of {limit:,} {what}. Keep fewer {fewer}.")


def check_table(rows: int, columns: int) -> None:
    """Raise unless the finished table has something in it and is within the limits."""
    if not rows or not columns:
        raise InputError("The table is empty: it has no rows of data. Choose one with at least one row.")
    check_shape(rows, columns)
