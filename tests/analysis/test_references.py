import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import knnviz as kv

RANDOM = np.random.default_rng(0)
X = pd.DataFrame({"a": RANDOM.normal(size=150), "b": RANDOM.normal(50, 9, 150), "kind": list("pqr") * 50})
VALUES = X["a"] ** 2 + X["b"] / 9 + RANDOM.normal(size=150)
CLASSES = np.digitize(VALUES, [5.5, 7])
X.loc[::20, "b"] = np.nan
FOLDS = KFold(3, shuffle=True, random_state=1)


def held_out(model, y, method="predict"):
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    prepare = make_column_transformer((numbers, ["a", "b"]), (OneHotEncoder(sparse_output=False), ["kind"]))
    return cross_val_predict(make_pipeline(prepare, model), X, y, cv=FOLDS, method=method)


def test_regression_errors_equal_scikit_learn_s():
    models = [DummyRegressor(), KNeighborsRegressor(7), LinearRegression(), HistGradientBoostingRegressor()]
    table = kv.compare_models(kv.KNNRegressor(7, scaling="standard"), X, VALUES, FOLDS)
    assert table.index.tolist() == ["baseline", "knn", "linear", "boosted"]
    expected = [np.sqrt(np.mean((held_out(model, VALUES) - VALUES) ** 2)) for model in models]
    assert table["error"].tolist() == pytest.approx(expected)
    assert (table["std_error"] > 0).all()


@pytest.mark.parametrize("scoring", ["error", "brier"])
def test_errors_of_classes_equal_scikit_learn_s(scoring):
    models = [
        DummyClassifier(),
        KNeighborsClassifier(7),
        LogisticRegression(),
        HistGradientBoostingClassifier(),
    ]
    shares = [held_out(model, CLASSES, "predict_proba") for model in models]
    expected = {
        "error": [np.mean(each.argmax(axis=1) != CLASSES) for each in shares],
        "brier": [np.square(each - np.eye(3)[CLASSES]).sum(axis=1).mean() for each in shares],
    }
    model = kv.KNNClassifier(7, scaling="standard")
    table = kv.compare_models(model, X, CLASSES, FOLDS, scoring=scoring)
    assert table["error"].tolist() == pytest.approx(expected[scoring], abs=1e-4)
    curve = kv.error_curve(model, X, CLASSES, 20, FOLDS, scoring=scoring)
    assert [curve.baseline, curve.error[6]] == pytest.approx(expected[scoring][:2])


def test_the_brier_score_takes_the_shares_of_a_tie():
    curve = kv.error_curve(
        kv.KNNClassifier(), [[3], [7], [7], [5]], list("abba"), 1, [([0, 1, 2], [3])], scoring="brier"
    )
    assert curve.error[0] == pytest.approx((2 / 3) ** 2 + (2 / 3) ** 2)


def test_leave_one_out_and_a_fold_with_one_class_are_scored():
    table = kv.compare_models(kv.KNNClassifier(1), [[0], [1], [2], [9]], list("aaab"), "loo")
    assert table["error"].tolist() == [0.25] * 4


def test_a_k_that_no_fold_can_meet_is_refused():
    with pytest.raises(kv.InputError, match="k is 140, but a fold has only 100"):
        kv.compare_models(kv.KNNClassifier(140), X, CLASSES, FOLDS)
