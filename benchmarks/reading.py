"""`load` against `pandas.read_csv` given the right options: python -m benchmarks.reading"""

import io
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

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


def fastest(read: Callable[[], pd.DataFrame], repeats: int) -> tuple[float, pd.DataFrame]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        table = read()
        times.append(time.perf_counter() - start)
    return min(times), table


def compare(label: str, rows: int, columns: int, options: dict[str, Any]) -> None:
    raw = make_table(rows, columns).to_csv(index=False, **options).encode()
    repeats = 5 if rows < 100_000 else 2
    theirs, expected = fastest(lambda: pd.read_csv(io.BytesIO(raw), **options), repeats)
    ours, table = fastest(lambda: load(raw).table, repeats)
    pd.testing.assert_frame_equal(table, expected, rtol=1e-12)
    print(
        f"{rows:>9,} x {columns}, {label:<27} knnviz {ours:.3f} s, pandas {theirs:.3f} s, "
        f"ratio {ours / theirs:.2f}, share of (2x + 100 ms) {ours / (2 * theirs + 0.1):.2f}"
    )


if __name__ == "__main__":
    for case in CASES:
        compare(*case)
