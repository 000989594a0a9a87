"""The time that importance, selection and the learned metric take."""

from collections.abc import Iterator, Sequence

import pandas as pd
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.neighbors import KNeighborsRegressor, NeighborhoodComponentsAnalysis

import knnviz as kv
from benchmarks.skill import SHARED
from benchmarks.timing import duration, ratio, table, timed


def _on_ames() -> Iterator[Sequence[object]]:
    data, model = kv.load(SHARED / "real" / "ames_train.csv"), kv.KNNRegressor(scaling="standard")
    X, y = data.X, data.y
    kv.select_features(model, X, y, max_features=1)  # So that no timing includes compiling.
    yield (
        "Ames: importance of 79 columns",
        duration(timed(lambda: kv.feature_importance(model, X, y), 2)[0]),
        "",
        "",
    )
    curve = timed(lambda: kv.error_curve(kv.KNNRegressor(metric="learned"), X, y), 2)[0]
    yield "Ames: ten-fold learned curve", duration(curve), "", ""
    ours, selection = timed(lambda: kv.select_features(model, X, y), 2)
    # The peer takes only numbers, so its preparation is done once, beforehand.
    numbers = X.select_dtypes("number")
    numbers = ((numbers - numbers.mean()) / numbers.std()).fillna(0)
    categories = X.drop(columns=numbers.columns)
    codes = categories.apply(lambda column: column.factorize(sort=True)[0])
    peer = SequentialFeatureSelector(
        KNeighborsRegressor(), n_features_to_select=len(selection.columns), cv=10
    )
    for coding, coded in (("one-hot", pd.get_dummies(categories, dtype=float)), ("numbered", codes)):
        theirs = timed(lambda: peer.fit(numbers.join(coded), y), 1)[0]  # noqa: B023
        name = f"Ames: selecting {len(selection.columns)}, against `SequentialFeatureSelector` on {coding} categories"
        yield name, duration(ours), duration(theirs), ratio(theirs, ours)


def _fits(seed: int) -> Iterator[Sequence[object]]:
    for rows in (3000, 30_000, 300_000):
        data = kv.generate("uniform", rows, dimensions=20, labelled=True, random_state=seed)
        ours = timed(lambda: kv.KNNClassifier(metric="learned").fit(data.X, data.y), 2)[0]  # noqa: B023
        if rows > 3000:
            yield f"One learned fit, {rows:,} x 20", duration(ours), "", ""
        else:
            theirs = timed(lambda: NeighborhoodComponentsAnalysis().fit(data.X, data.y), 1)[0]  # noqa: B023
            yield (
                "One learned fit, 3,000 x 20, against NCA",
                duration(ours),
                duration(theirs),
                ratio(theirs, ours),
            )


def run(seed: int = 0) -> str:
    rows = [*(_on_ames() if SHARED.is_dir() else ()), *_fits(seed)]
    return table(["Work", "knnviz", "scikit-learn", "Ratio"], rows)
