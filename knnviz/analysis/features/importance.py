"""How the error changes without each column."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from knnviz.analysis import progress
from knnviz.analysis.validation.curve import validation_of
from knnviz.analysis.validation.references import baseline_estimate, estimate_at_k
from knnviz.analysis.validation.scores import CLEAR_MARGIN, scorings_for
from knnviz.analysis.validation.searches import Batch, Validation
from knnviz.engine.model import fit
from knnviz.engine.search.index import Index
from knnviz.engine.threads import parallel_map, serial_blas
from knnviz.text import listed

if TYPE_CHECKING:
    from knnviz.engine.estimators import KNN

_SEPARABLE = ("euclidean", "manhattan", "chebyshev", "minkowski")
_MOST_KEPT_CELLS = 12_000_000


@dataclass(frozen=True)
class Importance:
    column: Any
    importance: float
    std_error: float
    error_without: float


def feature_importance(
    model: "KNN",
    X: Any,
    y: Any,
    cv: Any = 10,
    *,
    scoring: str | None = None,
    groups: Any = None,
    sample: int | None = None,
) -> pd.DataFrame:
    """Cross-validate a model without each column in turn, on the same folds.

    Columns that stand in for each other can each seem unimportant, because the other is still there.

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
    DataFrame of shape (n_features, 3)
        Indexed by column, most useful first. `importance` is how much the error rises without the column, and is
        negative for one that hurts. `std_error` is that of the rise, and `error_without` the error itself.

    Raises
    ------
    InputError
        If the rows cannot be split as asked, a fold has too few for k, or `scoring` does not suit the model.

    Examples
    --------
    >>> import knnviz as kv
    >>> iris = kv.load("iris")
    >>> kv.feature_importance(kv.KNNClassifier(), iris.X, iris.y, scoring="brier").index[0]
    'petal length (cm)'
    """
    validation = validation_of(model, X, y, cv, groups, sample)
    return importance_table(
        importances(validation, model.weights, scoring or scorings_for(validation.target)[0])
    )


def importances(validation: Validation, weights: str, scoring: str) -> Iterator[Importance]:
    """One column at a time, at the validation's largest k."""
    names = validation.features.schema.names
    with progress.part(0, len(names) + 1):
        whole = estimate_at_k(validation, validation, weights, scoring)
    search_without = _column_dropper(validation)
    for position, name in enumerate(names):
        with progress.part(position + 1, len(names) + 1):
            if len(names) == 1:
                without = baseline_estimate(validation, scoring)
            else:
                without = estimate_at_k(validation, search_without(position), weights, scoring)
            progress.report(1)
        yield Importance(name, without.error - whole.error, whole.noise_of_gap(without), without.error)


def _column_dropper(validation: Validation) -> Callable[[int], Iterable[Batch]]:
    """A function from a column's position to the validation's searches without it."""
    features, folds = validation.features, validation.folds

    def refitting(position: int) -> Iterable[Batch]:
        others = np.delete(np.arange(len(features.schema.names)), position).tolist()
        return replace(validation, features=features.select(others), stored=())

    # Where each column is prepared by itself, the others need not be prepared again.
    is_separable = validation.distance.metric in _SEPARABLE and not (
        validation.drop_outliers or folds.leave_one_out
    )
    cells = len(features) * (len(folds.pairs) * features.schema.prepared_width + validation.max_k)
    if not is_separable or cells > _MOST_KEPT_CELLS:
        return refitting
    models = [fit(features, validation.target, validation.distance, train) for train, _ in folds.pairs]
    queries = [
        model.preprocessor.transform(features.take(rows))
        for model, rows in zip(models, validation.held_out, strict=True)
    ]

    def search(fold: int, position: int) -> Batch:
        model = models[fold]
        others = model.preprocessor.sources != position
        index = Index(model.index.points.compress(others, axis=1), model.index.norm, model.target)
        found = index.search(queries[fold].compress(others, axis=1), validation.max_k)
        return Batch(fold, validation.held_out[fold], found, model.rows, model.target, 0)

    def reusing(position: int) -> Iterable[Batch]:
        with serial_blas():
            return [
                batch
                for batch in parallel_map(partial(search, position=position), len(models))
                if len(batch.rows)
            ]

    return reusing


def importance_table(results: Iterable[Importance]) -> pd.DataFrame:
    table = pd.DataFrame(map(vars, results), columns=list(Importance.__annotations__)).set_index("column")
    return table.sort_values("importance", ascending=False, kind="stable")


def describe_importance(table: pd.DataFrame) -> str:
    is_clear = table["importance"].abs() > CLEAR_MARGIN * table["std_error"]
    helping = list(table.index[is_clear & (table["importance"] > 0)])
    hurting = list(table.index[is_clear & (table["importance"] < 0)][::-1])
    first = (
        f"The error clearly rises without {listed(helping, 3)}."
        if helping
        else "No one feature is clearly needed."
    )
    return first + (f" It clearly falls without {listed(hurting, 3)}." if hurting else "")
