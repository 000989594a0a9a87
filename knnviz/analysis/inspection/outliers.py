"""Rows that stand apart, and the columns that put them there."""

import numpy as np
import pandas as pd

from knnviz.analysis.explanation import difference_shares
from knnviz.analysis.inspection.columns import TARGET, Columns
from knnviz.analysis.inspection.extremes import usual_range
from knnviz.analysis.inspection.graph import NEAREST, Graph
from knnviz.engine.outliers import in_distant_class, outliers_among
from knnviz.engine.preprocessing import Preprocessor

# Columns are named, largest first, until they make up this much of the distance to the neighbours.
_EXPLAINED = 0.6
_MOST_NAMED = 3


def find_outliers(columns: Columns, graph: Graph, preprocessor: Preprocessor) -> pd.DataFrame:
    """A line for each row, by position: first those with an extreme value, then by outlier factor."""
    factors, is_far = (values[graph.places] for values in outliers_among(graph.index, graph.neighbors))
    extremes = _extreme_cells(columns)
    is_far[extremes.index] = True
    is_far &= ~in_distant_class(is_far, columns.target) | _is_alone_in_class(columns, extremes.index)
    at = np.flatnonzero(is_far)
    extremes = extremes.reindex(at)
    shares = _shares(graph, preprocessor, graph.places[at])
    named = [
        _responsible(row) if np.isnan(position) else np.array([int(position)])
        for row, position in zip(shares, extremes["position"], strict=True)
    ]
    table = pd.DataFrame(
        {
            "score": factors[at],
            "columns": pd.Series(
                [tuple(dict.fromkeys(map(columns.name, positions))) for positions in named], at, object
            ),
            "share": [row[positions].sum() for row, positions in zip(shares, named, strict=True)],
        },
        index=at,
    ).join(extremes[["value", "low", "high"]])
    # A row that a missing-value code puts far out is reported with that code.
    is_code = {position: columns.is_code(position) for position in columns.codes}
    by_code = [first in is_code and is_code[first][row] for row, (first, *_) in zip(at, named, strict=True)]
    table = table[~np.array(by_code, bool)]
    return table.iloc[np.lexsort((-table["score"], table["value"].isna()))]


def _extreme_cells(columns: Columns) -> pd.DataFrame:
    """For each row that has one: the column's position, the value, and the range of the column's other values."""
    cells = []
    for position, column in columns.numbers.items():
        if position == TARGET and columns.target and not columns.target.is_regression:
            continue
        values, codes = columns.measured(position), columns.codes.get(position, [])
        low, high = usual_range(values)
        if len(values) and (values.distinct[0] < low or values.distinct[-1] > high):
            rows = np.flatnonzero(((column < low) | (column > high)) & ~np.isin(column, codes))
            cells += [(row, position, column[row], low, high) for row in rows]
    table = pd.DataFrame(cells, columns=["row", "position", "value", "low", "high"], dtype=float)
    excess = np.fmax(table["low"] - table["value"], table["value"] - table["high"]) / (
        table["high"] - table["low"]
    )
    table = table.iloc[np.argsort(-excess.to_numpy())].drop_duplicates("row")
    return table.set_index(table.pop("row").to_numpy(int))


def _is_alone_in_class(columns: Columns, rows: pd.Index) -> np.ndarray:
    """Marks those of `rows` that are their class's only row, so that nothing vouches for their values."""
    marked = np.zeros(len(columns.features), bool)
    if columns.target is not None:
        classes = columns.target.classes + 1
        marked[rows] = np.bincount(classes)[classes[rows]] == 1
    return marked


def _shares(graph: Graph, preprocessor: Preprocessor, places: np.ndarray) -> np.ndarray:
    """Each feature's share of these points' distances, and last a share of 0 for the target."""
    points = graph.index.points
    shares = np.zeros((len(places), len(preprocessor.schema.names) + 1))
    # The far end of the list, since an outlier's very nearest may be outliers of the same kind.
    for others in (farthest := graph.neighbors.rows[places, -NEAREST:].T):
        shares[:, :TARGET] += difference_shares(preprocessor, points[places] - points[others]) / len(farthest)
    return shares


def _responsible(shares: np.ndarray) -> np.ndarray:
    order = np.argsort(-shares[:TARGET], kind="stable")[:_MOST_NAMED]
    return order[: np.searchsorted(np.cumsum(shares[order]), _EXPLAINED) + 1]
