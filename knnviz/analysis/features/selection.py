"""Forward selection, with an error from rows that did not choose."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from knnviz.analysis import progress
from knnviz.analysis.features.choosing import Chooser
from knnviz.analysis.validation.curve import validation_of
from knnviz.analysis.validation.references import baseline_estimate, estimate_at_k
from knnviz.analysis.validation.scores import scorings_for
from knnviz.analysis.validation.searches import Batch, Validation
from knnviz.engine.threads import parallel_for, parallel_map
from knnviz.errors import InputError, require_whole

if TYPE_CHECKING:
    from knnviz.engine.estimators import KNN

USUAL_MAX_FEATURES = 10


@dataclass(frozen=True, eq=False)
class Selection:
    """The result of `select_features`.

    Attributes
    ----------
    columns : list
        The chosen columns, in the order in which they were added.
    error : ndarray of shape (n_chosen,)
        The error after each addition. Each fold chooses its own columns from its training rows, so this is the
        error of selecting so many, on rows that had no say in it.
    std_error : ndarray of shape (n_chosen,)
        Its standard error.
    error_with_all : float
        The error with every column, on the same folds.
    baseline : float
        The error of always predicting the commonest class or the mean.
    scoring : str
        The measure of error.

    Examples
    --------
    >>> import knnviz as kv
    >>> iris = kv.load("iris")
    >>> selection = kv.select_features(kv.KNNClassifier(), iris.X, iris.y, max_features=2)
    >>> len(selection.columns), selection.error.shape
    (2, (2,))
    """

    columns: list[Any]
    error: np.ndarray
    std_error: np.ndarray = field(repr=False)
    error_with_all: float
    baseline: float
    scoring: str


def select_features(
    model: "KNN",
    X: Any,
    y: Any,
    cv: Any = 10,
    *,
    max_features: int = USUAL_MAX_FEATURES,
    scoring: str | None = None,
    groups: Any = None,
    sample: int | None = None,
) -> Selection:
    """Add the most helpful column, one at a time, until none helps.

    Parameters
    ----------
    model : KNNClassifier or KNNRegressor
        Gives the settings, its `n_neighbors` included. It need not be fitted, and is not changed.
    X : array-like or DataFrame of shape (n_rows, n_features)
        The rows. They may hold text and missing values.
    y : array-like of shape (n_rows,)
        Each row's class or number. Rows where it is missing take no part.
    cv : int, splitter or list of (train, test), default=10
        As for `error_curve`, but not "loo". The selection is made again in each fold, to score it.
    max_features : int, default=10
        The most columns to choose.
    scoring : str, optional
        As for `error_curve`.
    groups : array-like of shape (n_rows,), optional
        Passed to the splitter, such as `GroupKFold`.
    sample : int, optional
        As for `error_curve`.

    Returns
    -------
    Selection
        The `columns`, and the `error` after each addition.

    Raises
    ------
    InputError
        If the rows cannot be split as asked, a fold has too few for k, or `scoring` does not suit the model.

    Examples
    --------
    >>> import knnviz as kv
    >>> wine = kv.load("wine")
    >>> kv.select_features(kv.KNNClassifier(scaling="standard"), wine.X, wine.y).columns[0]
    'flavanoids'
    """
    require_whole("max_features", max_features, 1)
    validation = validation_of(model, X, y, cv, groups, sample)
    *_, last = selections(
        validation, model.weights, scoring or scorings_for(validation.target)[0], max_features
    )
    return last


def selections(
    validation: Validation, weights: str, scoring: str, most: int = USUAL_MAX_FEATURES
) -> Iterator[Selection]:
    """The selection so far, after each addition."""
    if validation.folds.leave_one_out:
        raise InputError(
            "Leave-one-out would have to select the features again for every row. Use k-fold validation."
        )
    features = validation.features
    with progress.part(0, most + 1):
        with_all = estimate_at_k(validation, validation, weights, scoring).error
    baseline = baseline_estimate(validation, scoring).error
    # The first sees all rows, and gives the columns. The others each see one fold's training rows, and give the error.
    choosers = [
        Chooser(validation, rows, scoring)
        for rows in (validation.rows, *(train for train, _ in validation.folds.pairs))
    ]

    def search(fold: int) -> list[Batch]:
        chosen = features.select(choosers[1 + fold].chosen)
        return list(replace(validation, features=chosen, stored=()).search_fold(fold))

    errors: list[tuple[float, float]] = []
    for step in range(most):
        parallel_for(lambda part: choosers[part.start].add_next(), len(choosers), 1)
        if len(choosers[0].chosen) == step:
            return
        searches = parallel_map(search, len(choosers) - 1)
        estimate = estimate_at_k(validation, chain.from_iterable(searches), weights, scoring)
        progress.report((step + 2) / (most + 1))
        errors.append((estimate.error, estimate.std_error))
        error, std_error = np.transpose(errors)
        names = [features.schema.names[position] for position in choosers[0].chosen]
        yield Selection(names, error, std_error, with_all, baseline, scoring)
