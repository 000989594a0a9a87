"""A first look at each column of a table."""

from typing import Any

import numpy as np
import pandas as pd

from knnviz.data.dataset import Dataset, holds_numbers, holds_vectors
from knnviz.text import cell_text, counted, percent, rounded

BINS = 20
MOST_LISTED = 10
_LINE = 42  # characters
_COLUMNS = ("role", "type", "missing", "distinct", "min", "median", "mean", "max", "histogram", "commonest")


def profile_columns(data: Dataset) -> pd.DataFrame:
    """See `Dataset.profile`."""
    lines = [
        {"role": data.roles[name], "missing": int(column.isna().sum())} | _profile(column)
        for name, column in data.table.items()
    ]
    return pd.DataFrame(lines, pd.Index(data.table.columns, name="column"), _COLUMNS)


def _profile(column: pd.Series) -> dict[str, Any]:
    if holds_vectors(column):
        return {"type": "vector", "histogram": [], "commonest": {}}
    if not holds_numbers(column):
        counts = column.value_counts()
        commonest = counts[counts > 0].head(MOST_LISTED).to_dict()
        return {
            "type": "category",
            "distinct": int((counts > 0).sum()),
            "histogram": [],
            "commonest": commonest,
        }
    numbers = column.dropna().to_numpy()
    distinct, counts = np.unique(numbers, return_counts=True)
    line = {"type": "numeric", "distinct": len(distinct), "histogram": [], "commonest": {}}
    if not len(numbers):
        return line
    top = np.argsort(-counts, kind="stable")[:MOST_LISTED]
    middle = distinct[np.searchsorted(np.cumsum(counts), [(len(numbers) + 1) // 2, len(numbers) // 2 + 1])]
    return line | {
        "min": float(distinct[0]),
        "median": float(middle[0]) / 2 + float(middle[1]) / 2,
        "mean": float(distinct.astype(float) @ (counts / len(numbers))),
        "max": float(distinct[-1]),
        "histogram": _histogram(distinct.astype(float), counts),
        "commonest": dict(zip(distinct[top].tolist(), counts[top].tolist(), strict=True)),
    }


def _histogram(distinct: np.ndarray, counts: np.ndarray) -> list[int]:
    """Equal bins from the lowest value. Whole numbers get bins of a whole width, which would otherwise alternate."""
    offsets = distinct / 2 - distinct[0] / 2  # Halved, so that no difference overflows.
    if not offsets[-1]:
        return [int(counts.sum())]
    is_whole = offsets[-1] < 1e6 and not (distinct % 1).any()
    width = np.ceil((2 * offsets[-1] + 1) / BINS) / 2 if is_whole else offsets[-1] / BINS
    bins = np.minimum(np.nan_to_num(offsets / width), BINS - 1).astype(int)
    return np.bincount(bins, counts).astype(int).tolist()


def describe_values(line: Any, rows: int) -> str:
    """A line of a profile in words: a range, or the commonest values with their shares of the `rows`."""
    if line.type == "vector":
        return "Vectors of numbers"
    if not line.commonest:
        return "Empty"
    if line.type == "numeric" and line.distinct > 3:
        could_be_years = line.min % 1 == line.max % 1 == 0 and line.max < 10_000  # These take no separator.
        low, median, high = map(cell_text if could_be_years else rounded, (line.min, line.median, line.max))
        return f"{low} to {high}" if line.role == "identifier" else f"{low} to {high}, median {median}"
    first = list(line.commonest.items())[:3]
    if line.type == "numeric":  # In the order of the histogram.
        first.sort()
    if first[0][1] == 1 and line.distinct > 3:
        return f"All different, such as {cell_text(first[0][0])}"
    texts = [f"{cell_text(value)} ({percent(count / rows)})" for value, count in first]
    while len(texts) > 1 and len(", ".join(texts)) > _LINE:
        texts.pop()
    return ", ".join(texts) + (", …" if line.distinct > len(texts) else "")


def class_counts(data: Dataset) -> list[tuple[str, int]]:
    """The rows of each class, in the order of the classes. Of many, the smaller ones are counted together."""
    assert data.y is not None
    counts = data.y.value_counts()
    counts = counts[counts > 0]
    most = MOST_LISTED if len(counts) > MOST_LISTED + 2 else len(counts)
    named = sorted(
        counts.head(most).items(), key=lambda item: item[0] if holds_numbers(data.y) else str(item[0])
    )
    listed = [(cell_text(label), int(count)) for label, count in named]
    if len(others := counts.iloc[most:]):
        listed.append((f"{counted(len(others), 'other')} of up to {others.max():,} rows", int(others.sum())))
    return listed
