"""Why a row got its prediction."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from knnviz.data.dataset import as_pandas
from knnviz.engine.class_weights import class_weights
from knnviz.engine.features import Features
from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.metrics import TIE
from knnviz.engine.model import Model
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.votes import tie_span, vote, voter_shares
from knnviz.errors import InputError
from knnviz.text import cell_text, percent, quoted, rounded

if TYPE_CHECKING:
    from knnviz.engine.estimators import KNN


@dataclass(frozen=True, eq=False)
class Explanation:
    """What lies behind one prediction.

    Attributes
    ----------
    prediction : label or float
        The predicted class, or the predicted value.
    level : bool
        Whether the vote was tied, and went to the class that sorts first.
    neighbors : DataFrame of shape (n_voters, 4)
        Every training row with a vote, nearest first, indexed by the row labels of X. The columns are its
        `distance`, its `target`, its `vote` (less than 1 if it ties at the k-th distance) and its `weight`,
        which is its share of the prediction.
    votes : Series of shape (n_classes,), or None
        Each class's share of the vote. None for regression.
    columns : Series of shape (n_features,)
        Each column's share of the distance to the neighbours, largest first.
    k : int
        The number of neighbours.

    Examples
    --------
    >>> import knnviz as kv
    >>> model = kv.KNNClassifier(1).fit([[3], [7], [7]], ["a", "b", "b"])
    >>> kv.explain(model, [5]).votes.round(2).to_dict()
    {'a': 0.33, 'b': 0.67}
    """

    prediction: Any
    level: bool
    neighbors: pd.DataFrame
    votes: pd.Series | None
    columns: pd.Series
    k: int = field(repr=False)


@dataclass(frozen=True, eq=False)
class Evidence:
    """How one query's listed neighbours count, with a line for each k that was asked for."""

    votes: np.ndarray  # (ks, listed) 1, or a part of 1 for a row that ties at the k-th distance, or 0
    weights: np.ndarray  # (ks, listed) each row's share of the prediction
    columns: np.ndarray  # (ks, features) each column's share of the distance


def explain(model: "KNN", row: Any) -> Explanation:
    """The neighbours, votes and column shares behind a fitted model's prediction for one row.

    Parameters
    ----------
    model : KNNClassifier or KNNRegressor
        A fitted model.
    row : Series, dict, array-like of shape (n_features,), or a table of one row
        The row to predict. Names are matched to the model's columns.

    Returns
    -------
    Explanation
        The prediction and its evidence.

    Examples
    --------
    >>> import knnviz as kv
    >>> model = kv.KNNClassifier(3).fit([[1], [2], [4], [9]], ["a", "a", "b", "b"])
    >>> why = kv.explain(model, [3])
    >>> why.prediction, why.neighbors.index.tolist()
    ('a', [1, 2, 0])
    """
    from knnviz.engine.estimators import require_estimator

    require_estimator(model)
    fitted, k = model.fitted(), int(model.n_neighbors)
    query = fitted.preprocessor.encode(_one_row(as_pandas(row)))
    if len(query) != 1:
        raise InputError(f"explain takes one row, but got {len(query):,}. Pick one, as in X.iloc[[0]].")
    return explain_query(fitted, query, model.weights, k, model.row_labels_)


def explain_query(fitted: Model, query: Features, weights: str, k: int, row_labels: pd.Index) -> Explanation:
    found = fitted.search(query, k)
    if found.edge_size[0]:
        found = fitted.search(query, int(tie_span(found)[0]))
    votes, labels = vote(found, fitted.target, weights, k, shares=True), fitted.target.labels
    evidence = gather_evidence(fitted, query, found, weights, k)
    return Explanation(
        prediction=fitted.target.decode(votes.predicted[0]).tolist()[0],
        level=bool(votes.tied_vote[0, 0]),
        neighbors=pd.DataFrame(
            {
                "distance": found.distances[0],
                "target": fitted.target.decode(fitted.target.truth[found.rows[0]]),
                "vote": evidence.votes[0],
                "weight": evidence.weights[0],
            },
            index=row_labels[fitted.rows[found.rows[0]]],
        ),
        votes=None if labels is None else pd.Series(votes.shares[0, 0], labels, name="share"),
        columns=pd.Series(evidence.columns[0], fitted.preprocessor.schema.names, name="share").sort_values(
            ascending=False
        ),
        k=k,
    )


def describe_prediction(why: Explanation, target: str) -> str:
    outcome = rounded(why.prediction) if why.votes is None else cell_text(why.prediction)
    return f"Predicts {target} = {outcome}, at k = {why.k}{', on a tied vote' if why.level else ''}"


def describe_shares(why: Explanation, is_weighted: bool) -> str:
    """The classes' shares of the vote or, for regression, how far the neighbours agree."""
    if why.votes is None:
        low, high = (rounded(value) for value in why.neighbors["target"].agg(["min", "max"]))
        return f"Its neighbours range from {low} to {high}." if low != high else ""
    shares = why.votes[why.votes > 0].sort_values(ascending=False, kind="stable")
    parts = ", ".join(f"{percent(share)} for {quoted(cell_text(label))}" for label, share in shares.items())
    return f"Shares of the vote{', after class weights' if is_weighted else ''}: {parts}."


def _one_row(row: Any) -> Any:
    if isinstance(row, pd.Series | dict):
        return pd.Series(row, dtype=object).to_frame().T
    return [row] if np.asarray(row, dtype=object).ndim == 1 else row


def gather_evidence(
    model: Model,
    query: Features,
    found: NeighborLists,
    weights: str,
    k: int | None = None,
    own: np.ndarray | None = None,
) -> Evidence:
    """At one k, or at every k that the query's list reaches. `own` is as for `Model.search`."""
    even = voter_shares(found, "uniform", k)[0]
    weighted = even if weights == "uniform" else voter_shares(found, weights, k)[0]
    if model.index.target is not None and (target := model.target).class_weight is not None:
        by_class = class_weights(target, None if own is None else model.classes_of(own))[0]
        weighted = _normalised(weighted * by_class[target.classes[found.rows[0]]])
    ks = np.array([k]) if k else np.arange(1, len(even) + 1)
    preprocessor = model.preprocessor
    point = preprocessor.transform(query)[0]
    shares = difference_shares(
        preprocessor, preprocessor.differences(model.index.points[found.rows[0]], point)
    )
    if found.edge_size[0] and found.distances[0, -1] > 0:
        # The list cuts through a tie. Its listed rows stand for the whole of it, whose rows may differ otherwise.
        end = int(tie_span(found)[0])
        start = end - int(found.edge_size[0])
        tied_rows = model.search(query, end, own).rows[0, start:]
        points, counts = np.unique(model.index.groups[tied_rows], return_counts=True)
        total = counts @ difference_shares(
            preprocessor, preprocessor.differences(model.index.distinct[points], point)
        )
        shares[start:] = total / len(shares[start:])
    shares[found.distances[0] == 0] = 0
    return Evidence(even * ks[:, None], weighted, _normalised(weighted @ shares))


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
