"""The scikit-learn estimators."""

import warnings
from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.metrics import r2_score

from knnviz.data.dataset import Task
from knnviz.engine.features import Features, encode_features
from knnviz.engine.metrics import Distance
from knnviz.engine.model import Model, fit
from knnviz.engine.target import Target, encode_target
from knnviz.engine.votes import WEIGHTS, Votes, vote
from knnviz.errors import InputError, require_choice, require_whole


class KNN(BaseEstimator):
    """What the classifier and the regressor share. X may hold text and missing values; rows without a y are skipped."""

    task: ClassVar[Task]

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
        """Check the parameters and the data, and put both in the engine's terms."""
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
        return features, target, distance

    def _check_vote(self) -> None:
        require_whole("n_neighbors", self.n_neighbors, 1)
        require_choice("weights", self.weights, WEIGHTS)

    def fit(self, X: Any, y: Any) -> Self:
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
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit(X, y) first.")
        self._check_vote()  # These two may have been set since fitting.
        return self.model_

    def predict(self, X: Any) -> np.ndarray:
        """The winning class, or the mean target, of each row's neighbours. Shape (rows,)."""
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
        queries = encode_features(X, model.preprocessor.schema, type(self).__name__)
        for part in model.index.batches(max(len(queries), 1), k):
            yield vote(model.search(queries.take(part), k), model.target, self.weights, k, shares=shares)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class KNNClassifier(ClassifierMixin, KNN):
    """Predicts the class with most votes among the `n_neighbors` nearest rows; tied rows share votes."""

    task = "classification"

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows with a target that are predicted rightly."""
        actual, predicted, weights = self._scored(X, y, sample_weight)
        return float(np.average(actual == predicted, weights=weights))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the vote. Shape (rows, classes), in the order of `classes_`."""
        return np.concatenate([votes.shares[:, 0] for votes in self._votes(X, shares=True)])


class KNNRegressor(RegressorMixin, KNN):
    """Predicts the mean target of the `n_neighbors` nearest rows; tied rows share votes."""

    task = "regression"

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R squared, over the rows with a target."""
        actual, predicted, weights = self._scored(X, y, sample_weight)
        return float(r2_score(actual, predicted, sample_weight=weights))


def require_estimator(model: object) -> None:
    if not isinstance(model, KNN):
        raise InputError(
            f"The model is a {type(model).__name__}. Give a knnviz KNNClassifier() or KNNRegressor()."
        )
