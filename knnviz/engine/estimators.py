"""The scikit-learn estimators."""

import warnings
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.metrics import r2_score

from knnviz.data.categories import describe_unseen, match_categories
from knnviz.data.dataset import Task
from knnviz.engine.class_weights import with_class_weight
from knnviz.engine.features import Features, encode_features
from knnviz.engine.metrics import Distance
from knnviz.engine.model import Model, fit
from knnviz.engine.target import Target, encode_target
from knnviz.engine.votes import WEIGHTS, Votes, vote
from knnviz.errors import InputError, require_choice, require_whole


class KNN(BaseEstimator):
    """What the classifier and the regressor share. X may hold text and missing values; rows without a y are skipped."""

    task: ClassVar[Task]
    class_weight: str | Mapping[Any, float] | None = None  # a parameter of the classifier alone

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        metric: str = "euclidean",
        p: float = 2,
        weights: str = "uniform",
        scaling: str | None = None,
        drop_outliers: bool = False,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.p = p
        self.weights = weights
        self.scaling = scaling
        self.drop_outliers = drop_outliers

    def code(self, X: Any, y: Any) -> tuple[Features, Target, Distance]:
        """Check the parameters and the data, and encode both for the engine. For knnviz's own functions.

        Parameters
        ----------
        X, y : array-like
            As for `fit`.

        Returns
        -------
        tuple of Features, Target and Distance
        """
        self._check_vote()
        if not isinstance(self.drop_outliers, bool | np.bool_):
            raise InputError(f"drop_outliers is {self.drop_outliers!r}. Choose True or False.")
        distance = Distance(self.metric, self.p, self.scaling)
        features = encode_features(X)
        target = encode_target(y, self.task, len(features))
        if target.labels is not None and target.labels.dtype.kind == "f" and (target.labels % 1).any():
            raise InputError(
                f"Unknown label type: y is continuous, with values such as {target.labels[target.labels % 1 > 0][0]}. "
                "Use KNNRegressor, or give the classes as text."
            )
        return features, with_class_weight(target, self.class_weight), distance

    def _check_vote(self) -> None:
        require_whole("n_neighbors", self.n_neighbors, 1)
        require_choice("weights", self.weights, WEIGHTS)

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the preprocessing from the training rows, and store them.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_rows, n_features)
            The training rows. Text columns are one-hot encoded, and a missing number becomes its column's median.
        y : array-like of shape (n_rows,)
            Each row's class or number. Rows where it is missing are skipped.

        Returns
        -------
        self

        Raises
        ------
        InputError
            If a parameter is invalid, a value is infinite, or y does not suit the model.

        Examples
        --------
        >>> import knnviz as kv
        >>> iris = kv.load("iris")
        >>> kv.KNNClassifier(scaling="standard").fit(iris.X, iris.y).n_features_in_
        4
        """
        features, target, distance = self.code(X, y)
        if np.asarray(y).ndim == 2:
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=2)
        self.model_ = fit(features, target, distance, drop_outliers=self.drop_outliers)
        self.outliers_ = self.model_.outliers
        self.row_labels_ = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(len(features))
        names = features.schema.names
        self.n_features_in_ = len(names)
        self.__dict__.pop("feature_names_in_", None)
        if all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)
        if not target.is_regression:
            self.classes_ = target.labels
        return self

    def fitted(self) -> Model:
        """The engine's model, or a `NotFittedError`. For knnviz's own functions."""
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit(X, y) first.")
        self._check_vote()  # These two may have been set since fitting.
        return self.model_

    def predict(self, X: Any) -> np.ndarray:
        """Predict each row's class or, for regression, its number.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_rows, n_features)
            The rows to predict. A DataFrame's columns are matched by name, and an array's by position.

        Returns
        -------
        ndarray of shape (n_rows,)

        Raises
        ------
        InputError
            If X lacks a training column, or `n_neighbors` exceeds the number of training rows.
        NotFittedError
            If `fit` has not been called.

        Examples
        --------
        >>> import knnviz as kv
        >>> kv.KNNClassifier(1).fit([[0], [9]], ["low", "high"]).predict([[2], [7]]).tolist()
        ['low', 'high']
        """
        predicted = np.concatenate([votes.predicted[:, 0] for votes in self._votes(X, shares=False)])
        return self.model_.target.decode(predicted)

    def _scored(self, X: Any, y: Any, weights: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """The targets, predictions and weights of the rows that have a target."""
        predicted = self.predict(X)
        target = encode_target(y, self.task, len(predicted))
        if weights is not None and np.shape(weights) != predicted.shape:
            raise InputError(f"sample_weight has shape {np.shape(weights)}. Give one weight for each row.")
        known = target.known
        return (
            target.decode(target.truth[known]),
            predicted[known],
            None if weights is None else np.asarray(weights)[known],
        )

    def _votes(self, X: Any, shares: bool) -> Iterator[Votes]:
        model, k = self.fitted(), int(self.n_neighbors)
        queries = model.preprocessor.encode(X, type(self).__name__)
        for part in model.index.batches(max(len(queries), 1), k):
            yield vote(model.search(queries.take(part), k), model.target, self.weights, k, shares=shares)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class KNNClassifier(ClassifierMixin, KNN):
    """Predict the class with most votes among the k nearest rows. A scikit-learn estimator.

    All rows tied at the k-th distance share the remaining votes equally, so no prediction depends on the order
    of rows. A tied vote goes to the class that sorts first.

    Parameters
    ----------
    n_neighbors : int, default=5
        k, the number of votes.
    metric : str, default="euclidean"
        "euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "mahalanobis", "gower", or "learned", which
        fits a weight for each column, and one more axis, to the target.
    p : float, default=2
        The power of the "minkowski" metric: finite, and 1 or more. No other metric takes one.
    weights : {"uniform", "distance"}, default="uniform"
        "distance" divides each vote by its distance. Where some voters are at distance 0, only they count.
    scaling : {None, "standard", "minmax"}, default=None
        How numeric columns are scaled, as learned from the training rows. "gower" always scales by range,
        and "learned" standardises.
    drop_outliers : bool, default=False
        Whether to leave out the training rows that `inspect` would call outliers under this metric and scaling.
    class_weight : {None, "balanced"} or dict, default=None
        Multiplies each vote by its class's weight. "balanced" is one over the class's share of the training rows.
        In a dict from labels to weights, the classes that it leaves out weigh 1.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels, sorted.
    n_features_in_ : int
        The number of columns of the training rows.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Present only if all are strings.
    outliers_ : ndarray of shape (n_outliers,)
        The positions of the training rows that `drop_outliers` left out.

    Examples
    --------
    >>> import knnviz as kv
    >>> model = kv.KNNClassifier(n_neighbors=3).fit([[0], [1], [2], [9]], ["a", "a", "b", "b"])
    >>> model.predict([[0.5], [8]]).tolist()
    ['a', 'b']
    """

    task = "classification"

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        metric: str = "euclidean",
        p: float = 2,
        weights: str = "uniform",
        scaling: str | None = None,
        drop_outliers: bool = False,
        class_weight: str | Mapping[Any, float] | None = None,
    ) -> None:
        super().__init__(
            n_neighbors, metric=metric, p=p, weights=weights, scaling=scaling, drop_outliers=drop_outliers
        )
        self.class_weight = class_weight

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Measure the accuracy on these rows.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_rows, n_features)
            The rows to predict. A DataFrame's columns are matched by name, and an array's by position.
        y : array-like of shape (n_rows,)
            Their true class. Rows where it is missing are not scored.
        sample_weight : array-like of shape (n_rows,), optional
            How much each row counts. By default all count equally.

        Returns
        -------
        float
            The share of rows that are predicted rightly, from 0 to 1.

        Examples
        --------
        >>> import knnviz as kv
        >>> kv.KNNClassifier(1).fit([[0], [9]], ["a", "b"]).score([[1], [2]], ["a", "b"])
        0.5
        """
        actual, predicted, weights = self._scored(X, y, sample_weight)
        assert self.classes_ is not None
        codes, labels = pd.factorize(actual)
        places = match_categories(labels, self.classes_)[codes]
        if (places < 0).any():
            unseen = pd.Series(actual[places < 0], name=getattr(y, "name", None) or "y")
            warnings.warn(describe_unseen(unseen, is_target=True), stacklevel=2)
        return float(np.average((places >= 0) & (self.classes_[places] == predicted), weights=weights))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give each class's share of the vote.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_rows, n_features)
            The rows to predict. A DataFrame's columns are matched by name, and an array's by position.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            Columns are in the order of `classes_`, and each row sums to 1.

        Examples
        --------
        All three rows are 2 away from the query, so they share the one vote.

        >>> import knnviz as kv
        >>> kv.KNNClassifier(1).fit([[3], [7], [7]], ["a", "b", "b"]).predict_proba([[5]]).round(2)
        array([[0.33, 0.67]])
        """
        return np.concatenate([votes.shares[:, 0] for votes in self._votes(X, shares=True)])


class KNNRegressor(RegressorMixin, KNN):
    """Predict the mean target of the k nearest rows. A scikit-learn estimator.

    All rows tied at the k-th distance share the remaining votes equally, so no prediction depends on the order
    of rows.

    Parameters
    ----------
    n_neighbors : int, default=5
        k, the number of votes.
    metric : str, default="euclidean"
        "euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "mahalanobis", "gower", or "learned", which
        fits a weight for each column, and one more axis, to the target.
    p : float, default=2
        The power of the "minkowski" metric: finite, and 1 or more. No other metric takes one.
    weights : {"uniform", "distance"}, default="uniform"
        "distance" divides each vote by its distance. Where some voters are at distance 0, only they count.
    scaling : {None, "standard", "minmax"}, default=None
        How numeric columns are scaled, as learned from the training rows. "gower" always scales by range,
        and "learned" standardises.
    drop_outliers : bool, default=False
        Whether to leave out the training rows that `inspect` would call outliers under this metric and scaling.

    Attributes
    ----------
    n_features_in_ : int
        The number of columns of the training rows.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Present only if all are strings.
    outliers_ : ndarray of shape (n_outliers,)
        The positions of the training rows that `drop_outliers` left out.

    Examples
    --------
    >>> import knnviz as kv
    >>> model = kv.KNNRegressor(n_neighbors=2).fit([[0], [1], [5]], [10, 20, 90])
    >>> model.predict([[0.2], [4]])
    array([15., 55.])
    """

    task = "regression"

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Measure R squared on these rows.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_rows, n_features)
            The rows to predict. A DataFrame's columns are matched by name, and an array's by position.
        y : array-like of shape (n_rows,)
            Their true target. Rows where it is missing are not scored.
        sample_weight : array-like of shape (n_rows,), optional
            How much each row counts. By default all count equally.

        Returns
        -------
        float
            1 for perfect predictions, 0 for those no better than the mean of y, and negative for worse ones.

        Examples
        --------
        >>> import knnviz as kv
        >>> kv.KNNRegressor(1).fit([[0], [9]], [10, 20]).score([[1], [8]], [10, 30])
        0.5
        """
        actual, predicted, weights = self._scored(X, y, sample_weight)
        return float(r2_score(actual, predicted, sample_weight=weights))


def require_estimator(model: object) -> None:
    if not isinstance(model, KNN):
        raise InputError(
            f"The model is a {type(model).__name__}. Give a knnviz KNNClassifier() or KNNRegressor()."
        )
