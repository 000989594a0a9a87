"""Other models on the same folds, to judge KNN's error by."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from knnviz.analysis import progress
from knnviz.analysis.validation.curve import score
from knnviz.analysis.validation.folds import SEED, make_folds
from knnviz.analysis.validation.scores import Pool, naive_guess
from knnviz.analysis.validation.searches import Validation
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.target import Target
from knnviz.errors import InputError

if TYPE_CHECKING:
    from knnviz.engine.estimators import KNN


def compare_models(
    model: "KNN", X: Any, y: Any, cv: Any = 10, *, scoring: str | None = None, groups: Any = None
) -> pd.DataFrame:
    """Score KNN beside the baseline, a linear model and boosted trees, on the same folds and preparation.

    The others are scikit-learn's, untuned: `LogisticRegression` or `LinearRegression`, and histogram gradient
    boosting. They are fitted in every fold, so leave-one-out is slow, and on all its rows, outliers included.

    Parameters
    ----------
    model : KNNClassifier or KNNRegressor
        Gives the settings, its `n_neighbors` included. It need not be fitted, and is not changed.
    X : array-like or DataFrame of shape (n_rows, n_features)
        The rows. They may hold text and missing values.
    y : array-like of shape (n_rows,)
        Each row's class or number. Rows where it is missing take no part.
    cv : int, "loo", splitter or list of (train, test), default=10
        As for `error_curve`.
    scoring : str, optional
        As for `error_curve`.
    groups : array-like of shape (n_rows,), optional
        Passed to the splitter, such as `GroupKFold`.

    Returns
    -------
    DataFrame of shape (4, 2)
        The `error` and `std_error` of "baseline", "knn", "linear" and "boosted".

    Raises
    ------
    InputError
        If the rows cannot be split as asked, a fold has too few for k, or `scoring` does not suit the model.

    Examples
    --------
    >>> import knnviz as kv
    >>> rings = kv.generate("circles", n=200, noise=0.1)
    >>> errors = kv.compare_models(kv.KNNClassifier(), rings.X, rings.y, cv=5)["error"]
    >>> bool(errors["knn"] < 0.1 < errors["linear"])
    True
    """
    from knnviz.engine.estimators import require_estimator

    require_estimator(model)
    features, target, distance = model.code(X, y)
    k = int(model.n_neighbors)
    validation = Validation(
        features, target, distance, make_folds(cv, target, groups), k, model.drop_outliers
    )
    curve = score(validation, model.weights, scoring)
    if len(curve.k) < k:
        raise InputError(f"k is {k}, but a fold has only {len(curve.k)} training rows. Choose a smaller k.")
    pools = {name: Pool(validation, curve.scoring, 1) for name in ("baseline", "linear", "boosted")}
    for fold, train, test in _splits(validation):
        training = features.take(train)
        preprocessor, known = Preprocessor(training, distance), target.take(train)
        seen, unseen = preprocessor.prepare(training), preprocessor.prepare(features.take(test))
        guess = naive_guess(known, curve.scoring, len(test))
        pools["baseline"].add(fold, test, guess)
        has_one_class = not known.is_regression and np.ptp(known.classes) == 0  # Which no classifier accepts.
        for name, other in _references(target).items():
            predicted = (
                guess
                if has_one_class
                else _predict(other.fit(seen, known.truth), unseen, target, curve.scoring)
            )
            pools[name].add(fold, test, predicted)
    lines = {name: (pool.error()[0], pool.std_error()[0]) for name, pool in pools.items()}
    lines["knn"] = curve.error[-1], curve.std_error[-1]
    order = pd.Index(["baseline", "knn", "linear", "boosted"], name="model")
    return pd.DataFrame([lines[name] for name in order], order, ["error", "std_error"])


def _splits(validation: Validation) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each fold's number, training rows and held-out rows. Under leave-one-out, every row is a split of fold 0."""
    pairs = validation.folds.pairs
    rows = pairs[0][0]
    count = len(rows) if validation.folds.leave_one_out else len(pairs)
    for i in range(count):
        progress.report(i / count)
        yield (0, np.delete(rows, i), rows[i : i + 1]) if validation.folds.leave_one_out else (i, *pairs[i])


def _references(target: Target) -> dict[str, Any]:
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
    from sklearn.linear_model import LinearRegression, LogisticRegression

    if target.is_regression:
        return {"linear": LinearRegression(), "boosted": HistGradientBoostingRegressor(random_state=SEED)}
    # Its early stopping, on large tables, splits by class and fails on a class of one row.
    can_split = bool(np.bincount(target.classes[target.known]).min() > 2)
    boosted = HistGradientBoostingClassifier(random_state=SEED, early_stopping="auto" if can_split else False)
    return {"linear": LogisticRegression(max_iter=1000), "boosted": boosted}


def _predict(fitted: Any, points: np.ndarray, target: Target, scoring: str) -> np.ndarray:
    """In the form that `Pool.add` takes."""
    if scoring != "brier":
        return fitted.predict(points)[:, None]
    shares = np.zeros((len(points), 1, target.width))
    shares[:, 0, fitted.classes_] = fitted.predict_proba(points)
    return shares
