"""Error against k."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from knnviz.analysis.leaks import describe_leaks, find_leaks
from knnviz.analysis.validation.folds import Pair, make_folds
from knnviz.analysis.validation.predictions import held_out_predictions
from knnviz.analysis.validation.scores import Estimate, Pool, naive_guess, scorings_for
from knnviz.analysis.validation.searches import Batch, Validation
from knnviz.analysis.validation.thresholds import find_positive, rank_rows
from knnviz.engine.search.index import BATCH_CELLS
from knnviz.engine.votes import split_ties
from knnviz.errors import InputError, require_whole
from knnviz.text import cell_text, counted

if TYPE_CHECKING:
    from knnviz.engine.estimators import KNN


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """The result of `error_curve`: held-out error at k = 1, 2, ...

    Attributes
    ----------
    k : ndarray of shape (n_k,)
        From 1 to `max_k`, or to the size of the smallest training fold if that is less.
    error : ndarray of shape (n_k,)
        The error, pooled over all held-out rows.
    std_error : ndarray of shape (n_k,)
        Its standard error, from the spread between folds or, with one split or leave-one-out, between rows.
    fold_errors : ndarray of shape (n_folds, n_k)
        The error within each fold. Leave-one-out counts as one fold.
    train_error : ndarray of shape (n_k,)
        The error on rows that the model has seen. It costs one more search, when first read.
    best_k : int
        The smallest k with the lowest error.
    good_k : ndarray
        Every k whose error is within one standard error of the best.
    baseline : float
        The error of always predicting the training rows' commonest class or mean. For the Brier score, it
        predicts their classes' shares.
    distance_ties : ndarray of shape (n_k,)
        The number of predictions in which rows tied at the k-th distance shared votes.
    level_votes : ndarray of shape (n_k,)
        The number of predictions that were a tied vote.
    outliers : list of int
        The number of training rows that `drop_outliers` left out, in each fold.
    folds : list of (ndarray, ndarray)
        The (train, test) row positions, in the form that scikit-learn's `cv` takes.
    scoring : str
        The measure of error: "error", "balanced_error", "brier", "rmse" or "mae".
    notes : list of str
        Remarks, such as why the curve stops early, or that a column gives the target away.

    Examples
    --------
    >>> import knnviz as kv
    >>> X, y = [[0], [1], [2], [10], [11], [12]], ["a", "a", "a", "b", "b", "b"]
    >>> curve = kv.error_curve(kv.KNNClassifier(), X, y, max_k=5, cv="loo")
    >>> curve.k, curve.error
    (array([1, 2, 3, 4, 5]), array([0. , 0. , 0. , 0.5, 1. ]))
    >>> curve.best_k, curve.good_k
    (1, array([1, 2, 3]))
    """

    k: np.ndarray
    error: np.ndarray
    std_error: np.ndarray
    baseline: float
    fold_errors: np.ndarray = field(repr=False)
    distance_ties: np.ndarray = field(repr=False)
    level_votes: np.ndarray = field(repr=False)
    outliers: list[int] = field(repr=False)
    scoring: str
    remarks: list[str]  # the notes that are about the folds
    weights: str = field(repr=False)
    validation: Validation = field(repr=False)

    @property
    def best_k(self) -> int:
        """The smallest k with the lowest error."""
        return int(self.k[np.argmax(self.error <= self.error.min() * (1 + 1e-12))])

    @property
    def good_k(self) -> np.ndarray:
        """Every k whose error is within one standard error of the best."""
        best = self.best_k - 1
        return self.k[self.error <= (self.error[best] + self.std_error[best]) * (1 + 1e-12)]

    @property
    def folds(self) -> list[Pair]:
        """The (train, test) row positions, in the form that scikit-learn's `cv` takes."""
        pairs = self.validation.folds.pairs
        if not self.validation.folds.leave_one_out:
            return pairs
        rows = pairs[0][0]
        return [(np.delete(rows, i), rows[i : i + 1]) for i in range(len(rows))]

    @cached_property
    def notes(self) -> list[str]:
        """Remarks on the curve. Columns that give the target away are looked for when this is first read."""
        validation = self.validation
        unused = np.setdiff1d(validation.target.known, validation.rows)
        leaks = find_leaks(validation.features, validation.target.hiding(unused))
        return ([describe_leaks(leaks)] if leaks else []) + self.remarks

    @cached_property
    def train_error(self) -> np.ndarray:
        """The error on rows that the model has seen, each its own neighbour. Costs one search, when first read."""
        seen = self.validation.on_training_rows(len(self.k), self.validation.sample)
        return score(seen, self.weights, self.scoring).error

    def predictions(self, k: int | None = None) -> pd.DataFrame:
        """List each held-out row's prediction at one k.

        Parameters
        ----------
        k : int, optional
            By default `best_k`.

        Returns
        -------
        DataFrame
            A line for each held-out row, indexed by its position in X: `actual`, `predicted` and whether distances
            tied at the k-th place. For classes, also each one's share of the vote, and whether the vote was tied.

        Raises
        ------
        InputError
            If k is not on the curve.

        Examples
        --------
        >>> import knnviz as kv
        >>> X, y = [[0], [1], [2], [10], [11], [12]], ["a", "a", "a", "b", "b", "b"]
        >>> curve = kv.error_curve(kv.KNNClassifier(), X, y, max_k=5, cv="loo")
        >>> curve.predictions(k=3)[["actual", "predicted"]].loc[0].tolist()
        ['a', 'a']
        """
        return held_out_predictions(self.validation, self.weights, self._on_curve(k)).to_frame()

    def thresholds(self, k: int | None = None, positive: Any = None) -> pd.DataFrame:
        """List what each threshold on the positive class's share of the vote would find. For two classes.

        Shares are out-of-fold, and taken before any class weights. Recall against the false positive rate is the
        ROC curve, and lift against the share of rows is the lift curve.

        Parameters
        ----------
        k : int, optional
            By default `best_k`.
        positive : label, optional
            The class to find. By default the rarer one or, where neither is rare, one that reads as "yes".

        Returns
        -------
        DataFrame
            Indexed by each share that occurs, highest first. For the rows with at least that share: their
            `share_of_rows`, `precision`, `recall`, `false_positive_rate`, and `lift`, which is their precision over
            the positive class's share of all rows.

        Raises
        ------
        InputError
            If the target does not have two classes, `positive` is neither, or k is not on the curve.

        Examples
        --------
        >>> import knnviz as kv
        >>> X, y = [[0], [1], [2], [4], [7], [9]], ["no", "no", "no", "no", "yes", "yes"]
        >>> curve = kv.error_curve(kv.KNNClassifier(), X, y, max_k=2, cv="loo")
        >>> curve.thresholds(k=2)["recall"].to_dict()
        {0.5: 1.0, 0.25: 1.0, 0.0: 1.0}
        """
        found = find_positive(self.validation.target, positive)
        plain = held_out_predictions(self.validation.weighted(None), self.weights, self._on_curve(k))
        return rank_rows(plain, found).to_frame()

    def estimate(self, k: int) -> Estimate:
        """The error at one k, in the form that other models' errors have. For knnviz's own functions."""
        return Estimate(float(self.error[k - 1]), float(self.std_error[k - 1]), self.fold_errors[:, k - 1])

    def _on_curve(self, k: int | None) -> int:
        k = self.best_k if k is None else k
        require_whole("k", k, 1)
        if k > len(self.k):
            raise InputError(
                f"k is {k}, but the curve ends at {len(self.k)}. Choose k from 1 to {len(self.k)}."
            )
        return k


def error_curve(
    model: "KNN",
    X: Any,
    y: Any,
    max_k: int = 50,
    cv: Any = 10,
    *,
    scoring: str | None = None,
    groups: Any = None,
    sample: int | None = None,
) -> ErrorCurve:
    """Cross-validate a model at every k, with one search for each fold.

    Preprocessing is learned again in each fold, from its training rows. Leave-one-out learns it once.

    Parameters
    ----------
    model : KNNClassifier or KNNRegressor
        Gives the settings. It need not be fitted, is not changed, and its `n_neighbors` plays no part.
    X : array-like or DataFrame of shape (n_rows, n_features)
        The rows. They may hold text and missing values.
    y : array-like of shape (n_rows,)
        Each row's class or number. Rows where it is missing take no part.
    max_k : int, default=50
        The largest k to try.
    cv : int, "loo", splitter or list of (train, test), default=10
        A number of folds, shuffled with a fixed seed and stratified for classes; "loo" for leave-one-out;
        or a scikit-learn splitter or pairs of row positions, which are used as given.
    scoring : str, optional
        For classes, "error" (the default), "balanced_error" or "brier". For regression, "rmse" (the default)
        or "mae".
    groups : array-like of shape (n_rows,), optional
        Passed to the splitter, such as `GroupKFold`.
    sample : int, optional
        Score only this many held-out rows, still against all training rows. They are chosen at random within
        each class, so that a rare one is kept, and weighted back to the classes' true shares.

    Returns
    -------
    ErrorCurve
        `error` and `std_error` at each `k`, with `best_k` and the `baseline`.

    Raises
    ------
    InputError
        If the rows cannot be split as asked, `scoring` does not suit the model, or it cannot be fitted.

    Examples
    --------
    >>> import knnviz as kv
    >>> wine = kv.load("wine")
    >>> raw = kv.error_curve(kv.KNNClassifier(), wine.X, wine.y, max_k=20)
    >>> scaled = kv.error_curve(kv.KNNClassifier(scaling="standard"), wine.X, wine.y, max_k=20)
    >>> print(f"{raw.error.min():.0%} unscaled, {scaled.error.min():.0%} scaled")
    24% unscaled, 2% scaled
    """
    require_whole("max_k", max_k, 1)
    return score(validation_of(model, X, y, cv, groups, sample, max_k), model.weights, scoring)


def validation_of(
    model: "KNN", X: Any, y: Any, cv: Any, groups: Any, sample: int | None, max_k: int | None = None
) -> Validation:
    """From the arguments of a public function. Without `max_k`, it searches up to the model's own k."""
    from knnviz.engine.estimators import require_estimator

    require_estimator(model)
    if sample is not None:
        require_whole("sample", sample, 1)
    features, target, distance = model.code(X, y)
    folds, largest = make_folds(cv, target, groups), int(max_k or model.n_neighbors)
    return Validation(features, target, distance, folds, largest, model.drop_outliers, sample)


def score(validation: Validation, weights: str, scoring: str | None = None) -> ErrorCurve:
    """Count the votes of a validation's searches at every k."""
    scoring = scoring or scorings_for(validation.target)[0]
    largest_k = validation.largest_k
    pool = Pool(validation, scoring, largest_k)
    naive = Pool(validation, scoring, 1)
    ties, outliers = np.zeros((2, largest_k), int), {}
    for batch in validation:
        votes = batch.vote(weights)
        if scoring == "brier":
            _add_shares(pool, batch, weights)
        else:
            pool.add(batch.fold, batch.rows, votes.predicted)
        naive.add(batch.fold, batch.rows, naive_guess(batch.target, scoring, len(batch.rows)))
        ties[:, : votes.tied_vote.shape[1]] += (
            split_ties(batch.neighbors).sum(axis=0),
            votes.tied_vote.sum(axis=0),
        )
        outliers[batch.fold] = batch.outliers
    return ErrorCurve(
        k=np.arange(1, pool.width + 1),
        error=pool.error(),
        std_error=pool.std_error(),
        fold_errors=pool.fold_errors(),
        baseline=float(naive.error()[0]),
        distance_ties=ties[0, : pool.width],
        level_votes=ties[1, : pool.width],
        outliers=list(outliers.values()),
        scoring=scoring,
        remarks=_remarks(validation, pool.width),
        weights=weights,
        validation=validation,
    )


def _add_shares(pool: Pool, batch: Batch, weights: str) -> None:
    """A few rows at a time, as each has a share for every k and class."""
    size = max(1, BATCH_CELLS // (batch.neighbors.rows.shape[1] * batch.target.width))
    for start in range(0, len(batch.rows), size):
        part = slice(start, start + size)
        pool.add(batch.fold, batch.rows[part], batch.vote(weights, shares=True, part=part).shares)


def _remarks(validation: Validation, last_k: int) -> list[str]:
    notes, target = [], validation.target
    if last_k < validation.max_k:
        less = " without its outliers" if last_k < validation.largest_k else ""
        notes.append(f"The curve stops at k = {last_k}, the size of the smallest training fold{less}.")
    if validation.folds.leave_one_out:
        notes.append(
            "Leave-one-out learns medians, scaling and outliers once, from the features of all rows."
        )
    if unknown := len(target.classes) - len(target.known):
        notes.append(f"{counted(unknown, 'row')} without a target took no part.")
    if target.labels is not None:
        lone = target.labels[target.sizes == 1]
        notes += [
            f"Class {cell_text(label)} has one row, so it can never be predicted when held out."
            for label in lone[:3]
        ]
        if len(lone) > 3:
            notes.append(f"The same goes for {len(lone) - 3:,} more.")
    if validation.is_sampled:
        notes.append(describe_sample(validation))
    return notes


def describe_sample(validation: Validation, rows: str = "held-out rows") -> str:
    """For a validation that scores only some of its held-out rows."""
    counts = f"A random {validation.scored_count:,} of the {validation.held_out_count:,} {rows}"
    by_class = "" if validation.target.is_regression else ", sampled by class and weighted back"
    return f"{counts} were scored against all training rows{by_class}."


@dataclass(frozen=True, eq=False)
class DistanceCurve:
    """The distance from a row to its k-th neighbour: its median and quartiles over the rows."""

    k: np.ndarray
    low: np.ndarray
    median: np.ndarray
    high: np.ndarray


def distance_curve(distances: np.ndarray) -> DistanceCurve:
    low, median, high = np.percentile(distances, [25, 50, 75], axis=0)
    return DistanceCurve(np.arange(1, distances.shape[1] + 1), low, median, high)
