"""Other models on the same folds, to judge KNN's error by."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from knnviz.analysis import progress
from knnviz.analysis.validation.curve import validation_of
from knnviz.analysis.validation.folds import SEED
from knnviz.analysis.validation.scores import Estimate, Pool, naive_guess, scorings_for
from knnviz.analysis.validation.searches import Batch, Validation
from knnviz.engine.class_weights import class_weights
from knnviz.engine.metrics import Distance
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.target import Target
from knnviz.engine.votes import reweighted
from knnviz.errors import InputError

if TYPE_CHECKING:
    from knnviz.engine.estimators import KNN

REFERENCE_NAMES = {"linear": "a linear model", "boosted": "boosted trees"}
# Each leaf needs 20 rows.
FEWEST_TO_BOOST = 40
# Boosting sums its gradients in 32 bits.
_LARGEST_VALUE = 1e30


@dataclass(frozen=True, eq=False)
class ReferenceFit:
    """What one model, fitted on one fold, predicts for its held-out rows."""

    model: str
    fold: int
    train: np.ndarray
    rows: np.ndarray
    predicted: np.ndarray  # (rows, 1) numbers, or (rows, 1, classes) probabilities


def compare_models(
    model: "KNN",
    X: Any,
    y: Any,
    cv: Any = 10,
    *,
    scoring: str | None = None,
    groups: Any = None,
    sample: int | None = None,
) -> pd.DataFrame:
    """Score KNN beside the baseline, a linear model and boosted trees, on the same folds and preparation.

    The others are scikit-learn's, untuned: `LogisticRegression` or `LinearRegression`, and histogram gradient
    boosting. They are fitted in every fold, so leave-one-out is slow, and on all its rows, outliers included.
    The model's `class_weight` multiplies their probabilities, as it does KNN's shares of the vote.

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
    sample : int, optional
        As for `error_curve`.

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
    validation = validation_of(model, X, y, cv, groups, sample)
    scoring = scoring or scorings_for(validation.target)[0]
    knn = estimate_at_k(validation, validation, model.weights, scoring)
    estimates = {"baseline": baseline_estimate(validation, scoring), "knn": knn}
    estimates |= score_references(validation, fit_references(validation), scoring)
    lines = [(estimate.error, estimate.std_error) for estimate in estimates.values()]
    return pd.DataFrame(lines, pd.Index(list(estimates), name="model"), ["error", "std_error"])


def estimate_at_k(validation: Validation, batches: Iterable[Batch], weights: str, scoring: str) -> Estimate:
    """The error of searches on a validation's folds, at its largest k alone."""
    pool, k = Pool(validation, scoring, 1), validation.max_k
    for batch in batches:
        if (rows := batch.neighbors.rows.shape[1]) < k:
            raise InputError(f"k is {k}, but a fold has only {rows} training rows. Choose a smaller k.")
        votes = batch.vote(weights, k, shares=scoring == "brier")
        pool.add(batch.fold, batch.rows, votes.shares if scoring == "brier" else votes.predicted)
    return pool.estimate()


def baseline_estimate(validation: Validation, scoring: str) -> Estimate:
    pool = Pool(validation, scoring, 1)
    for fold, train, test in _splits(validation):
        pool.add(fold, test, naive_guess(validation.target.take(train), scoring, len(test)))
    return pool.estimate()


def preparation_of(distance: Distance) -> Distance:
    """A distance that prepares the columns alike, and has no other setting."""
    if distance.metric == "gower":
        return Distance("gower")
    return Distance(scaling=distance.scaling_used)


def fit_count(validation: Validation) -> int:
    """How many times each model is fitted."""
    if validation.folds.leave_one_out:
        return validation.scored_count
    return sum(len(rows) > 0 for rows in validation.held_out)


def fit_seconds(validation: Validation) -> tuple[float, float]:
    """Roughly how long all the linear fits take on one core, and all the boosted ones."""
    rows, width = len(validation.folds.pairs[0][0]), validation.features.schema.prepared_width
    outputs = validation.target.width if validation.target.width > 2 else 1
    linear = 5e-3 + rows * width * (outputs + 10) * 1e-8
    leaves = min(rows / 20, 31) / 31
    tree = 3e-4 + leaves * (1e-3 + width * (1e-5 + rows * 4e-9))
    return fit_count(validation) * linear, fit_count(validation) * 100 * outputs * tree


def fit_references(validation: Validation) -> Iterator[ReferenceFit]:
    """One fit at a time: the linear model on every fold, and then the slower boosted trees."""
    features, target = validation.features, validation.training_target or validation.target
    count = fit_count(validation)
    for done, name in enumerate(REFERENCE_NAMES):
        for i, (fold, train, test) in enumerate(_splits(validation)):
            progress.report((done + i / count) / len(REFERENCE_NAMES))
            training = features.take(train)
            preprocessor = Preprocessor(training, preparation_of(validation.distance))
            seen, unseen = preprocessor.prepare(training), preprocessor.prepare(features.take(test))
            if max(np.abs(values).max() for values in (seen, unseen, target.values)) > _LARGEST_VALUE:
                raise InputError(
                    f"The other models cannot take numbers over {_LARGEST_VALUE:g}. Use larger units."
                )
            yield ReferenceFit(name, fold, train, test, _predict(name, seen, target.take(train), unseen))


def score_references(
    validation: Validation, fits: Iterable[ReferenceFit], scoring: str
) -> dict[str, Estimate]:
    """The errors of those models that have been fitted on every fold."""
    target = validation.training_target or validation.target
    pools = {name: Pool(validation, scoring, 1) for name in REFERENCE_NAMES}
    scored = dict.fromkeys(pools, 0)
    for fit in fits:
        predicted = fit.predicted
        if not target.is_regression:
            votes = reweighted(predicted, class_weights(target.take(fit.train)))
            predicted = votes.shares if scoring == "brier" else votes.predicted
        pools[fit.model].add(fit.fold, fit.rows, predicted)
        scored[fit.model] += len(fit.rows)
    return {name: pool.estimate() for name, pool in pools.items() if scored[name] == validation.scored_count}


def _splits(validation: Validation) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each fold's number, training rows and scored rows. Under leave-one-out, every row is a split of fold 0."""
    for fold, ((train, _), test) in enumerate(zip(validation.folds.pairs, validation.held_out, strict=True)):
        if validation.folds.leave_one_out:
            yield from ((fold, train[train != row], np.array([row])) for row in test)
        elif len(test):
            yield fold, train, test


def _predict(name: str, seen: np.ndarray, target: Target, unseen: np.ndarray) -> np.ndarray:
    if target.is_regression:
        return _regressor(name).fit(seen, target.values).predict(unseen)[:, None]
    present = np.flatnonzero(target.sizes)
    shares = np.zeros((len(unseen), 1, target.width))
    if len(present) == 1:  # Which no classifier accepts.
        shares[:, 0, present] = 1
    else:
        shares[:, 0, present] = _classifier(name, target).fit(seen, target.classes).predict_proba(unseen)
    return shares


def _regressor(name: str) -> Any:
    from sklearn.ensemble import HistGradientBoostingRegressor
    from sklearn.linear_model import LinearRegression

    return LinearRegression() if name == "linear" else HistGradientBoostingRegressor(random_state=SEED)


def _classifier(name: str, target: Target) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression

    if name == "linear":
        return LogisticRegression(max_iter=1000)
    # Its early stopping, on large tables, sets a tenth of the rows aside by class, which needs rows of each.
    sizes = target.sizes[target.sizes > 0]
    can_split = sizes.min() > 1 and len(sizes) < sizes.sum() // 10
    return HistGradientBoostingClassifier(random_state=SEED, early_stopping="auto" if can_split else False)
