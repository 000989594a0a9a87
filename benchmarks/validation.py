"""Ten-fold error for k = 1 to 50, and prediction, against scikit-learn and the fastest search."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knnviz as kv
from benchmarks.peers import Search, peers
from benchmarks.timing import draw, duration, ratio, table, timed

KS = np.arange(1, 51)
CURVES = [
    (2_000, 4, True, False),
    (2_000, 30, False, True),
    (20_000, 3, False, False),
    (20_000, 6, True, True),
    (10_000, 32, True, False),
]
PREDICTIONS = [(150, 4, 1), (100_000, 3, 1), (20_000, 50, 1), (100_000, 3, 100_000), (20_000, 50, 20_000)]


def _problem(rows: int, columns: int, classes: bool, seed: int) -> tuple[np.ndarray, np.ndarray]:
    X = draw("gaussian", rows, columns, seed)
    y = X[:, 0] + X[:, 1] + np.random.default_rng(seed + 1).normal(size=rows)
    return X, np.digitize(y, [-1, 1]) if classes else y


def _cumulative(search: Search, X: np.ndarray, y: np.ndarray, folds: list, scaled: bool) -> np.ndarray:
    classes, losses = y.dtype.kind == "i", np.zeros(len(KS))
    for train, test in folds:
        known, asked = X[train], X[test]
        if scaled:
            centre, unit = known.mean(axis=0), known.std(axis=0)
            known, asked = (known - centre) / unit, (asked - centre) / unit
        targets = y[train][search(known, asked, len(KS))[1]]
        if classes:
            losses += (
                (targets[:, :, None] == np.arange(3)).cumsum(axis=1).argmax(axis=2) != y[test, None]
            ).sum(axis=0)
        else:
            losses += ((targets.cumsum(axis=1) / KS - y[test, None]) ** 2).sum(axis=0)
    return losses / len(y) if classes else np.sqrt(losses / len(y))


def _curve_row(rows: int, columns: int, classes: bool, scaled: bool, seed: int) -> Sequence[object]:
    X, y = _problem(rows, columns, classes, seed)
    folds = list(KFold(10, shuffle=True, random_state=0).split(X))
    model = (kv.KNNClassifier if classes else kv.KNNRegressor)(scaling="standard" if scaled else None)
    ours, curve = timed(lambda: kv.error_curve(model, X, y, 50, folds), 2)

    def loop() -> np.ndarray:
        kind, scoring = (
            (KNeighborsClassifier, "accuracy") if classes else (KNeighborsRegressor, "neg_mean_squared_error")
        )
        models = (make_pipeline(StandardScaler(), kind(k)) if scaled else kind(k) for k in KS)
        scores = np.array([cross_val_score(each, X, y, cv=folds, scoring=scoring).mean() for each in models])
        return 1 - scores if classes else np.sqrt(-scores)

    looping, errors = timed(loop, most=1)
    tie_free = curve.distance_ties == 0
    np.testing.assert_allclose(curve.error[tie_free], errors[tie_free], rtol=1e-9)
    searches = peers("euclidean", 2, columns)
    runs = {name: timed(lambda: _cumulative(searches[name], X, y, folds, scaled)) for name in searches}  # noqa: B023
    best = min(runs, key=lambda name: runs[name][0])
    np.testing.assert_allclose(curve.error, runs[best][1], rtol=5e-3)
    label = f"{rows:,} x {columns}, {'classes' if classes else 'regression'}{', scaled' if scaled else ''}"
    return label, duration(ours), ratio(looping, ours), f"{ratio(runs[best][0], ours)} ({best})"


def _prediction_rows(seed: int) -> Iterator[Sequence[object]]:
    for rows, columns, count in PREDICTIONS:
        (X, y), Q = _problem(rows, columns, True, seed), draw("gaussian", count, columns, seed + 2)
        models = [kv.KNNClassifier(), KNeighborsClassifier(), KNeighborsClassifier(n_jobs=-1)]
        runs = [timed(lambda model=model.fit(X, y): model.predict(Q)) for model in models]  # noqa: B008, B023
        np.testing.assert_array_equal(runs[0][1], runs[1][1])
        ours, theirs = runs[0][0], min(runs[1][0], runs[2][0])
        yield f"{rows:,} x {columns}", f"{count:,}", duration(ours), duration(theirs), ratio(theirs, ours)


def run(seed: int = 0) -> str:
    header = ["Data", "knnviz", "Against a `cross_val_score` loop", "Against one peer search a fold"]
    curves = table(header, (_curve_row(*case, seed) for case in CURVES))
    return (
        curves
        + "\n\n"
        + table(
            ["Training rows", "Rows predicted", "knnviz", "scikit-learn", "Ratio"], _prediction_rows(seed)
        )
    )
