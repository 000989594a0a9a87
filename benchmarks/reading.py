"""`load` against `pandas.read_csv` given the right options."""

import io
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import duration, table, timed
from knnviz.data.loading import load

CASES: list[tuple[str, int, int, dict[str, Any]]] = [
    ("commas", 50_000, 20, {}),
    ("semicolons, decimal commas", 50_000, 20, {"sep": ";", "decimal": ","}),
    ("commas", 1_000_000, 10, {}),
]


def make_table(rows: int, columns: int) -> pd.DataFrame:
    """A fifth of the columns are text, and one cell in fifty is missing."""
    random = np.random.default_rng(0)
    numbers = {f"x{i}": random.normal(50, 20, rows).round(4) for i in range(columns - columns // 5)}
    words = {f"t{i}": random.choice(["north", "south", "east", "west"], rows) for i in range(columns // 5)}
    return pd.DataFrame(numbers | words).mask(random.random((rows, columns)) < 0.02)


def _row(label: str, rows: int, columns: int, options: dict[str, Any]) -> list[str]:
    raw = make_table(rows, columns).to_csv(index=False, **options).encode()
    theirs, expected = timed(lambda: pd.read_csv(io.BytesIO(raw), **options))
    ours, data = timed(lambda: load(raw), 2)
    pd.testing.assert_frame_equal(data.table, expected, rtol=1e-12)
    return [f"{rows:,} x {columns}, {label}", duration(ours), duration(theirs), duration(2 * theirs + 0.1)]


def run(seed: int = 0) -> str:
    return table(["File", "knnviz", "pandas", "Target"], (_row(*case) for case in CASES))
