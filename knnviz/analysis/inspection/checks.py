"""Running every check."""

from dataclasses import replace
from typing import Any, get_args

import numpy as np
import pandas as pd

from knnviz.analysis.inspection import targets
from knnviz.analysis.inspection.columns import TARGET, Columns, check_columns, incomplete_rows
from knnviz.analysis.inspection.duplicates import find_duplicates
from knnviz.analysis.inspection.graph import Graph, search
from knnviz.analysis.inspection.outliers import find_outliers
from knnviz.analysis.inspection.report import Report
from knnviz.data.dataset import Dataset, Role, Task, with_distinct_labels
from knnviz.data.io.records import Column
from knnviz.data.row_names import RowNames
from knnviz.data.targets import guess_task
from knnviz.engine.features import encode_features
from knnviz.engine.metrics import Distance
from knnviz.engine.outliers import OUTLIER_NEIGHBORS
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.target import Target, encode_target
from knnviz.errors import InputError, require_choice
from knnviz.text import counted


def inspect(
    X: Any,
    y: Any = None,
    *,
    task: Task | None = None,
    metric: str = "euclidean",
    p: float = 2,
    scaling: str | None = "standard",
) -> Report:
    """Find suspect labels, outliers, duplicates, missing values and troublesome columns.

    Parameters
    ----------
    X : Dataset, or array-like or DataFrame of shape (n_rows, n_features)
        The rows. They may hold text and missing values. A Dataset brings its target and task, and its
        identifiers, which name the rows and tell equal ones apart. If its index repeats, rows go by position.
    y : array-like of shape (n_rows,), optional
        Each row's class or number, unless X is a Dataset. Without it, the checks of the target are skipped.
    task : {"classification", "regression"}, optional
        By default the Dataset's. Otherwise text and a few repeated whole numbers are classes, and other numbers
        are for regression.
    metric : str, default="euclidean"
        "euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "mahalanobis" or "gower".
    p : float, default=2
        The power of the "minkowski" metric: finite, and 1 or more. No other metric takes one.
    scaling : {None, "standard", "minmax"}, default="standard"
        How numeric columns are scaled. "gower" always scales by range.

    Returns
    -------
    Report
        A table for each kind of finding, worst first. Print it for a summary.

    Raises
    ------
    InputError
        If there is only one row, a value is infinite, or under "cosine" a row is all zeros.

    Examples
    --------
    >>> import knnviz as kv
    >>> iris = kv.load("iris")
    >>> y = iris.y.copy()
    >>> y[0] = "virginica"
    >>> kv.inspect(iris.X, y).suspect_labels.loc[0, ["label", "suggested"]].tolist()
    ['virginica', 'setosa']
    """
    require_choice("task", task, (None, *get_args(Task)))
    data = with_distinct_labels(X) if isinstance(X, Dataset) else None
    if data is not None:
        if y is not None:
            raise InputError(
                "X is a Dataset, which brings its own target. Leave y out, or pass data.X with it."
            )
        X, y, task = data.X, data.y, task or data.task
    features = encode_features(X)
    labels = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(len(features))
    target = None if y is None else encode_target(y, task or _guess_task(y, len(features)), len(features))
    name = getattr(y, "name", None)
    columns = Columns(features, target, "target" if name is None else name, data.vectors if data else {})
    report = examine(columns, Distance(metric, p, scaling), labels, data)
    if target is not None and target.is_regression and task is None and _could_number_classes(columns):
        report.notes.append(
            "The target was read as numeric. If it numbers classes, pass task='classification'."
        )
    return report


def _could_number_classes(columns: Columns) -> bool:
    """Class numbers are whole, repeat, and run up from 0 or 1 with few gaps."""
    values = columns.values[TARGET]
    is_dense = values.distinct[0] in (0, 1) and values.span < 1.1 * len(values)
    return bool(is_dense and values.counts.min() > 1 and not (values.distinct % 1).any())


def _guess_task(y: Any, rows: int) -> Task:
    coded = encode_target(y, "classification", rows)
    values = pd.Series(coded.decode(coded.classes[coded.known]))
    categorical = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
    if categorical or values.dtype.kind not in "iuf" or coded.width == 1:
        return "classification"
    return guess_task(Column(str(getattr(y, "name", "y")), values))


def examine(columns: Columns, distance: Distance, labels: pd.Index, data: Dataset | None) -> Report:
    """`inspect`, for rows that are already coded. With `data`, the labels are the numbers of its rows."""
    features, target = columns.features, columns.target
    if len(features) < 2:
        raise InputError("There is only 1 row, so it has no neighbours to be compared with. Add more rows.")
    preprocessor = Preprocessor(features, distance)
    graph = search(preprocessor.points, preprocessor.norm)
    outliers = find_outliers(columns, graph, preprocessor)
    if target is not None and TARGET in columns.codes:  # A code would mislead its neighbours.
        target = target.hiding(np.flatnonzero(columns.is_code(TARGET)))
    obstacle = _obstacle(target)
    suspects = pd.DataFrame(columns=["label", "suggested", "score"], index=np.arange(0))
    overlap = None
    if target is not None and not obstacle:
        suspects, overlap = _check_target(graph, preprocessor, target)
    identifiers, ignored = (_having(data, role, labels) for role in ("identifier", "ignored"))
    # An outlier's neighbours are too far off to judge its target; its features are the likelier fault.
    unjudged = outliers.index[outliers["share"] > 0]
    tables = {
        "suspect_labels": suspects.drop(unjudged, errors="ignore").sort_values(
            "score", ascending=False, kind="stable"
        ),
        "outliers": outliers,
        "duplicates": find_duplicates(graph, features, target, distance, identifiers, ignored),
        "missing": incomplete_rows(columns),
    }
    return Report(
        **{name: table.set_axis(labels[table.index]) for name, table in tables.items()},
        columns=check_columns(
            columns, graph, preprocessor, identifiers.iloc[:, 0] if identifiers.size else None
        ),
        overlap=overlap,
        notes=_notes(graph, target, obstacle),
        target_checked=target is not None and not obstacle,
        row_labels=labels,
        names=RowNames() if data is None else data.names,
        positions={name: table.index.to_numpy() for name, table in tables.items()},
        features=features,
        target=target,
        target_name=columns.target_name,
        preprocessor=preprocessor,
    )


def _having(data: Dataset | None, role: Role, labels: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(index=labels) if data is None else data.table[data.having(role)].loc[labels]


def _obstacle(target: Target | None) -> str:
    """Why the target cannot be checked, if it cannot."""
    if target is None:
        return ""
    if len(target.known) < targets.FEWEST_ROWS:
        return f"fewer than {targets.FEWEST_ROWS} rows have one"
    if target.is_regression:
        return ""
    classes = len(np.unique(target.classes[target.known]))
    rows_a_class = 5 if classes > 10 else 2  # Among many tiny classes, every label looks out of place.
    if classes > min(targets.MOST_CLASSES, len(target.known) / rows_a_class):
        return f"{classes:,} classes are too many to compare in {len(target.known):,} rows"
    return "it has only one class" if classes == 1 else ""


def _check_target(
    graph: Graph, preprocessor: Preprocessor, target: Target
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    known = target.known
    if len(known) < len(target.classes):  # Rows without a target would fill the lists with nothing to say.
        graph = search(preprocessor.points[known], preprocessor.norm)
        target = target.take(known)
    if target.labels is None:
        suspects = targets.suspect_values(graph, target)
        overlap = None
    else:
        present, classes = np.unique(target.classes, return_inverse=True)
        target = replace(target, classes=classes, labels=target.labels[present])
        nearby = graph.poll(graph.even_weights, target, target.values)
        suspects = targets.suspect_classes(graph, target, nearby)
        overlap = targets.class_overlap(target, nearby)
    return suspects.set_axis(known[suspects.index]), overlap


def _notes(graph: Graph, target: Target | None, obstacle: str) -> list[str]:
    notes = [f"The target was not checked: {obstacle}."] if obstacle else []
    if target is not None and (unknown := len(target.classes) - len(target.known)):
        notes.append(f"{counted(unknown, 'row')} without a target took part only in the other checks.")
    if len(graph.index) <= OUTLIER_NEIGHBORS + 1:
        notes.append(f"With only {counted(len(graph.index), 'distinct row')}, no outlier can stand out.")
    return notes
