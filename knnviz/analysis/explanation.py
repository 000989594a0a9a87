"""Why a row got its prediction."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from knnviz.engine.features import Features, encode_features
from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.model import Model
from knnviz.engine.norms import TIE
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.votes import tie_span, vote, voter_shares
from knnviz.errors import InputError

if TYPE_CHECKING:
    from knnviz.engine.estimators import KNN


@dataclass(frozen=True, eq=False)
class Explanation:
    prediction: Any
    level: bool  # whether the vote was level, and went to the class that sorts first
    neighbors: pd.DataFrame  # every row with a vote: distance, target, vote, weight; indexed by X's labels
    votes: pd.Series | None  # each class's share; None for regression
    columns: pd.Series  # each column's share of the distance, largest first
    k: int = field(repr=False)


def explain(model: "KNN", row: Any) -> Explanation:
    """The neighbours, votes and column shares behind a fitted model's prediction for one row."""
    from knnviz.engine.estimators import require_estimator

    require_estimator(model)
    fitted, k = model.fitted(), int(model.n_neighbors)
    query = encode_features(_one_row(row), fitted.preprocessor.schema)
    if len(query) != 1:
        raise InputError(f"explain takes one row, but got {len(query):,}. Pick one, as in X.iloc[[0]].")
    return explain_query(fitted, query, model.weights, k, model.row_labels_)


def explain_query(fitted: Model, query: Features, weights: str, k: int, row_labels: pd.Index) -> Explanation:
    found = fitted.search(query, k)
    if found.edge_size[0]:
        found = fitted.search(query, int(tie_span(found)[0]))
    votes, labels = vote(found, fitted.target, weights, k, shares=True), fitted.target.labels
    weight = voter_shares(found, weights, k)[0, 0]
    columns = column_shares(fitted, fitted.preprocessor.transform(query)[0], found, weight[None])[0]
    return Explanation(
        prediction=fitted.target.decode(votes.predicted[0]).tolist()[0],
        level=bool(votes.level[0, 0]),
        neighbors=pd.DataFrame(
            {
                "distance": found.distances[0],
                "target": fitted.target.decode(fitted.target.truth[found.rows[0]]),
                "vote": voter_shares(found, "uniform", k)[0, 0] * k,
                "weight": weight,
            },
            index=row_labels[fitted.rows[found.rows[0]]],
        ),
        votes=None if labels is None else pd.Series(votes.shares[0, 0], labels, name="share"),
        columns=pd.Series(columns, fitted.preprocessor.schema.names, name="share").sort_values(
            ascending=False
        ),
        k=k,
    )


def _one_row(row: Any) -> Any:
    if isinstance(row, pd.Series | dict):
        return pd.Series(row, dtype=object).to_frame().T
    return [row] if np.asarray(row, dtype=object).ndim == 1 else row


def column_shares(model: Model, point: np.ndarray, found: NeighborLists, weights: np.ndarray) -> np.ndarray:
    """Each column's share of one query's distances, averaged under each row of `weights` (ks, listed)."""
    shares = difference_shares(model.preprocessor, model.index.points[found.rows[0]] - point)
    shares[found.distances[0] == 0] = 0
    return _normalised(weights @ shares)


def difference_shares(preprocessor: Preprocessor, differences: np.ndarray) -> np.ndarray:
    """Each original column's term in the norm of each difference, as a share. Shape (rows, columns)."""
    sizes = np.abs(differences)
    largest = sizes.max(axis=1, keepdims=True)
    relative = np.divide(sizes, largest, out=np.zeros_like(sizes), where=largest > 0)
    power = preprocessor.distance.power
    terms = relative > 1 - TIE if power == np.inf else relative**power
    shares = np.zeros((len(preprocessor.schema.names), len(sizes)))
    np.add.at(shares, preprocessor.sources, terms.T * 1.0)
    return _normalised(shares.T)


def _normalised(table: np.ndarray) -> np.ndarray:
    totals = table.sum(axis=1, keepdims=True)
    return np.divide(table, totals, out=np.zeros_like(table), where=totals > 0)
