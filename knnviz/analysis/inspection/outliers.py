"""Rows that stand apart, and the columns that put them there."""

import numpy as np
import pandas as pd

from knnviz.analysis.explanation import difference_shares
from knnviz.analysis.inspection.graph import NEAREST, Graph
from knnviz.engine.outliers import OUTLIER_FACTOR, factors_from
from knnviz.engine.preprocessing import Preprocessor

# Columns are named, largest first, until they make up this much of the distance to the neighbours.
_EXPLAINED = 0.6
_MOST_NAMED = 3


def find_outliers(graph: Graph, preprocessor: Preprocessor) -> pd.DataFrame:
    factors = factors_from(graph.index, graph.neighbors) if graph.neighbors.rows.size else np.ones(1)
    at = np.flatnonzero(factors[graph.places] > OUTLIER_FACTOR)
    places, points = graph.places[at], graph.index.points
    shares = np.zeros((len(at), len(preprocessor.schema.names)))
    # The far end of the list, since an outlier's very nearest may be outliers of the same kind.
    for others in (farthest := graph.neighbors.rows[places, -NEAREST:].T):
        shares += difference_shares(preprocessor, points[places] - points[others]) / len(farthest)
    named = [_responsible(row) for row in shares]
    table = {
        "score": factors[places],
        "columns": pd.Series([tuple(preprocessor.schema.names[i] for i in row) for row in named], at, object),
        "share": np.array([row[columns].sum() for row, columns in zip(shares, named, strict=True)]),
    }
    return pd.DataFrame(table, index=at)


def _responsible(shares: np.ndarray) -> np.ndarray:
    order = np.argsort(-shares, kind="stable")[:_MOST_NAMED]
    return order[: np.searchsorted(np.cumsum(shares[order]), _EXPLAINED) + 1]
