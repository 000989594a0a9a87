import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import knnviz as kv
from knnviz.engine.metrics import minkowski
from knnviz.engine.outliers import outliers_among
from knnviz.engine.search.index import Index

RANDOM = np.random.default_rng(0)
X, Q = np.split(RANDOM.normal(size=(260, 4)) * [1, 5, 25, 0.2], [200])
LABELS, VALUES = RANDOM.choice(["x", "y", "z"], 200), RANDOM.normal(size=200)


@parametrize_with_checks(
    [
        model(metric=metric)
        for model in (kv.KNNClassifier, kv.KNNRegressor)
        for metric in ("euclidean", "learned")
    ]
)
def test_scikit_learn_protocol(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("scaling", "scaler"), [(None, None), ("standard", StandardScaler()), ("minmax", MinMaxScaler())]
)
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(
    "metric", [{}, {"metric": "manhattan"}, {"metric": "minkowski", "p": 3}, {"metric": "cosine"}]
)
def test_predictions_equal_scikit_learn_without_ties(metric, weights, scaling, scaler):
    settings = {"n_neighbors": 6, "weights": weights} | metric
    ours = kv.KNNClassifier(scaling=scaling, **settings).fit(X, LABELS)
    theirs = make_pipeline(scaler, KNeighborsClassifier(**settings)).fit(X, LABELS)
    assert_allclose(ours.predict_proba(Q), theirs.predict_proba(Q), atol=1e-9)
    assert_array_equal(ours.predict(Q), theirs.predict(Q))
    means = make_pipeline(scaler, KNeighborsRegressor(**settings)).fit(X, VALUES).predict(Q)
    assert_allclose(kv.KNNRegressor(scaling=scaling, **settings).fit(X, VALUES).predict(Q), means, atol=1e-9)


@pytest.mark.parametrize(
    ("ours", "theirs", "y"),
    [(kv.KNNClassifier, KNeighborsClassifier, LABELS), (kv.KNNRegressor, KNeighborsRegressor, VALUES)],
)
def test_a_grid_search_over_a_pipeline_scores_the_same(ours, theirs, y):
    def scores(kind):
        grid = {f"{kind.__name__.lower()}__n_neighbors": [1, 4, 9]}
        return (
            GridSearchCV(make_pipeline(StandardScaler(), kind()), grid)
            .fit(X, y)
            .cv_results_["mean_test_score"]
        )

    assert_allclose(scores(ours), scores(theirs))


def test_rows_without_a_target_do_not_vote():
    model = kv.KNNClassifier(1).fit([[0], [1], [5]], pd.Series(["a", None, "b"]))
    assert model.predict([[1], [4]]).tolist() == ["a", "b"]
    assert kv.KNNRegressor(2).fit([[0], [1], [5]], [2, np.nan, 4]).predict([[1]]) == 3


def test_labels_of_mixed_types_keep_their_types():
    model = pickle.loads(pickle.dumps(kv.KNNClassifier(1).fit([[0], [1], [2]], [10, "고양이", 2])))
    assert model.classes_.tolist() == [2, 10, "고양이"]
    assert model.predict([[0], [1]]).tolist() == [10, "고양이"]


def test_columns_match_by_name():
    table = pd.DataFrame(X, columns=list("abcd"))
    model = kv.KNNRegressor().fit(table, VALUES)
    assert_array_equal(model.predict(table[list("dcba")].assign(extra="x")), model.predict(table))


def test_outlier_factors_equal_scikit_learn():
    expected = -LocalOutlierFactor(20).fit(X).negative_outlier_factor_
    index = Index(X, minkowski(2, 4))
    assert_allclose(outliers_among(index, index.search(X, 20, np.arange(len(X))))[0], expected)


def test_outliers_leave_training_even_among_many_copies():
    cloud = np.random.default_rng(1).random((100, 2))
    table = np.vstack([cloud, np.repeat(cloud[:1], 50, axis=0), [[9, 9]]])
    model = kv.KNNClassifier(1, drop_outliers=True).fit(table, ["out", "out"] + ["in"] * 148 + ["out"])
    assert model.outliers_.tolist() == [150]
    assert model.predict([[9, 9]]) == ["in"]


@pytest.mark.parametrize(("size", "spread"), [(1, 0), (8, 0.3), (20, 0.3), (30, 300)])
def test_leaving_out_outliers_keeps_a_class_that_lies_apart(size, spread):
    random = np.random.default_rng(0)
    rare = random.normal(size=(size, 3)) * spread + [0, 14, 0]
    table, y = np.r_[random.normal(size=(600, 3)), [[0, -30, 0]], rare], ["usual"] * 601 + ["rare"] * size
    model = kv.KNNClassifier(1, drop_outliers=True).fit(table, y)
    assert model.outliers_.tolist() == [600]
    assert set(model.predict(rare)) == {"rare"}


@pytest.mark.parametrize(("far", "near"), [(2, 1), (2, 2), (3, 2), (3, 0)])
def test_a_held_out_label_has_no_say_in_which_outliers_stay(far, near):
    random = np.random.default_rng(0)
    table = np.r_[random.random((60 + near, 2)), random.random((far, 2)) + 40]
    y = np.array(["usual"] * 60 + ["rare"] * (near + far))
    model = kv.KNNClassifier(1, drop_outliers=True)
    once = kv.error_curve(model, table, y, 1, "loo")
    refitted = kv.error_curve(model, table, y, 1, once.folds)
    assert (
        once.predictions(1)["predicted"].tolist()[60:] == refitted.predictions(1)["predicted"].tolist()[60:]
    )


def test_nullable_labels_stay_whole_and_missing_labels_are_not_scored():
    table, y = [[0], [1], [5]], pd.Series([2**60, 2**60 + 1, None], dtype="Int64")
    model = kv.KNNClassifier(np.int16(1)).fit(table, y)
    assert (model.predict(table[:2]).tolist(), model.score(table, y)) == ([2**60, 2**60 + 1], 1)
    with pytest.raises(kv.InputError, match="weights is 'Distance'"):
        model.set_params(weights="Distance").predict(table)
