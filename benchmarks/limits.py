"""Each stated limit, through the dashboard, on a server whose memory is capped. Needs Linux."""

import io
import re
import resource
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

from benchmarks.browsing import OURS, started
from benchmarks.timing import table
from benchmarks.visitor import Refused, Visitor

CAPS_GB = (8, 2)


def _text(columns: dict[str, np.ndarray]) -> bytes:
    csv.write_csv(pa.table(columns), saved := io.BytesIO(), csv.WriteOptions(quoting_style="none"))
    return saved.getvalue()


def _numbers(rows: int, columns: int, high: int) -> dict[str, np.ndarray]:
    random = np.random.default_rng(0)
    return {f"x{i}": random.integers(high // 10, high, rows) for i in range(columns)}


def _categories(rows: int) -> bytes:
    levels = np.array([f"v{i}" for i in range(100)])
    columns = {name: levels[codes % 100] for name, codes in _numbers(rows, 20, 1000).items()}
    return _text(columns | {"label": levels[np.arange(rows) % 2]})


def _packed() -> bytes:
    """Notes of 1,000 letters, which compress to almost nothing."""
    notes = pd.Series(np.arange(1_000_000)).astype("str") + " a" * 500
    parquet.write_table(pa.table(_numbers(len(notes), 3, 10**6) | {"notes": notes}), saved := io.BytesIO())
    return saved.getvalue()


def _workbook() -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    for row in [["a", "b"], *np.random.default_rng(0).random((50, 2)).tolist()]:
        book.active.append(row)
    book.active.cell(1_000_000, 50, 1)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


# A file to upload, or a link to open.
CASES: dict[str, Callable[[], bytes | str]] = {
    "199 MB of text, in 1,000,000 rows": lambda: _text(_numbers(1_000_000, 26, 10**7)),
    "50,000,000 cells": lambda: _text(_numbers(1_000_000, 50, 100)),
    "10,000 columns": lambda: _text(
        _numbers(500, 2000, 1000)
        | {f"gap {i}": pa.nulls(500) for i in range(7999)}
        | {"y": np.arange(500) % 2}
    ),
    "2,000 encoded columns, 50,000 rows": partial(_categories, 50_000),
    "2,000 encoded columns, 1,000,000 rows": partial(_categories, 1_000_000),
    "Parquet that unpacks to 1 GB": _packed,
    "A sheet that reaches 50,000,000 cells": _workbook,
    "1,000,001 rows": lambda: _text(_numbers(1_000_001, 2, 100)),
    "The largest link: 1,000,000 x 10, k = 500, 50 folds": lambda: (
        "data=blobs&n=1000000&dimensions=10&columns=all&k=500&folds=50"
    ),
}


def _outcome(given: bytes | str, cap: int) -> str:
    limit = partial(resource.setrlimit, resource.RLIMIT_DATA, (cap << 30, cap << 30))
    with started(OURS, preexec_fn=limit) as (process, url):
        with (visitor := Visitor(url)).socket:
            visitor.query = given if isinstance(given, str) else ""
            try:
                visitor.run()
                if isinstance(given, bytes):
                    visitor.upload("table", given)
                visitor.ask(ask="overview")
                visitor.ask(ask="detail", row=1)
                peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
                outcome = f"Opens, in {int(peak) / 2**20:.1f} GB"
            except Refused as refusal:
                outcome = next(
                    f"Says: {why}" for why in ("out of memory", "over the limit") if why in str(refusal)
                )
        with (other := Visitor(url)).socket:  # The server must carry on.
            other.run()
            other.ask(ask="detail", row=1)
    return outcome


def _rows() -> Iterator[Sequence[object]]:
    for name, make in CASES.items():
        given = make()
        yield name, *(_outcome(given, cap) for cap in CAPS_GB)


def run(seed: int = 0) -> str:
    return table(["Input", *(f"Capped at {cap} GB" for cap in CAPS_GB)], _rows())
