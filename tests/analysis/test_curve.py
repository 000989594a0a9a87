from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn import model_selection as ms
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knnviz as kv
from knnviz.engine.search.index import Index
from tests import reference

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(90, 3)) * [1, 10, 100]
VALUES = X[:, 0] + RANDOM.normal(size=90)
LABELS, GROUPS = np.digitize(VALUES, [-1, 1]), RANDOM.integers(0, 8, 90)
WITH_MISSING = np.where((np.arange(90) % 9 == 0)[:, None] & [False, True, False], np.nan, X)
SCORES = {
    "error": metrics.zero_one_loss,
    "balanced_error": lambda *pair: 1 - metrics.balanced_accuracy_score(*pair),
    "rmse": metrics.root_mean_squared_error,
    "mae": metrics.mean_absolute_error,
}


def pooled(model, X, y, pairs, score):
    predicted = [clone(model).fit(X[train], y[train]).predict(X[test]) for train, test in pairs]
    return score(np.concatenate([y[test] for _, test in pairs]), np.concatenate(predicted))


@pytest.mark.parametrize("scoring", SCORES)
@pytest.mark.parametrize(
    "cv", [5, ms.ShuffleSplit(1, test_size=0.3, random_state=1), ms.GroupKFold(4), ms.TimeSeriesSplit(4)]
)
def test_each_scheme_equals_a_pipeline_at_every_k(cv, scoring):
    classes = scoring.endswith("error")
    ours, theirs, y = (
        (kv.KNNClassifier, KNeighborsClassifier, LABELS)
        if classes
        else (kv.KNNRegressor, KNeighborsRegressor, VALUES)
    )
    groups = GROUPS if isinstance(cv, ms.GroupKFold) else None
    curve = kv.error_curve(ours(scaling="standard"), WITH_MISSING, y, 8, cv, scoring=scoring, groups=groups)
    splitter = (
        (ms.StratifiedKFold if classes else ms.KFold)(5, shuffle=True, random_state=0) if cv == 5 else cv
    )
    pairs = list(splitter.split(X, y, groups))
    pipelines = [
        make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), theirs(k)) for k in curve.k
    ]
    assert_allclose(
        curve.error, [pooled(model, WITH_MISSING, y, pairs, SCORES[scoring]) for model in pipelines]
    )


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_leave_one_out_equals_scikit_learn(weights):
    curve = kv.error_curve(kv.KNNClassifier(weights=weights), X, LABELS, 4, "loo")
    hits = [
        ms.cross_val_predict(KNeighborsClassifier(k, weights=weights), X, LABELS, cv=curve.folds) == LABELS
        for k in curve.k
    ]
    assert_allclose(curve.error, 1 - np.mean(hits, axis=1))
    assert_allclose(curve.std_error, np.std(hits, axis=1, ddof=1) / np.sqrt(90))


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_leave_one_out_among_ties_equals_the_reference(weights):
    lattice = np.random.default_rng(1).integers(0, 3, (90, 2)).astype(float)
    matrix = reference.distances(lattice, lattice) + np.diag(np.full(90, np.inf))
    means = np.array(
        [[reference.weights_of(row, k, weights) @ VALUES for row in matrix] for k in range(1, 13)]
    )
    curve = kv.error_curve(kv.KNNRegressor(weights=weights), lattice, VALUES, 12, "loo")
    assert_allclose(curve.error, np.sqrt(((means - VALUES) ** 2).mean(axis=1)))


def test_band_baseline_and_training_error():
    curve = kv.error_curve(kv.KNNClassifier(), X, LABELS, 5, 6)
    by_fold = ms.cross_val_score(KNeighborsClassifier(5), X, LABELS, cv=curve.folds)
    assert curve.std_error[4] == pytest.approx(by_fold.std(ddof=1) / np.sqrt(6))
    assert curve.baseline == pytest.approx(pooled(DummyClassifier(), X, LABELS, curve.folds, SCORES["error"]))
    assert_allclose(
        curve.train_error, [1 - KNeighborsClassifier(k).fit(X, LABELS).score(X, LABELS) for k in curve.k]
    )
    best = curve.best_k - 1
    assert_array_equal(curve.good_k, curve.k[curve.error <= curve.error[best] + curve.std_error[best]])


def test_one_search_a_fold_serves_every_k():
    with patch.object(Index, "search", autospec=True, side_effect=Index.search) as search:
        kv.error_curve(kv.KNNClassifier(), X, LABELS, 40, 7)
    assert search.call_count == 7


def test_predictions_are_those_behind_the_curve():
    curve = kv.error_curve(kv.KNNClassifier(), X, LABELS, 9, 5)
    table = curve.predictions(4)
    assert_array_equal(
        table["predicted"], ms.cross_val_predict(KNeighborsClassifier(4), X, LABELS, cv=curve.folds)
    )
    assert table["level vote"].sum() == curve.level_votes[3] > 0


def test_ties_are_counted():
    curve = kv.error_curve(kv.KNNClassifier(), [[0], [1], [2], [9]], list("abab"), 3, "loo")
    assert curve.distance_ties.tolist() == [1, 0, 0]
    assert curve.level_votes.tolist() == [0, 3, 0]


def test_outliers_leave_training_but_are_still_scored():
    table, y = np.vstack([np.random.default_rng(2).random((59, 2)), [[50, 50]]]), [0.0] * 59 + [60.0]
    curve = kv.error_curve(kv.KNNRegressor(drop_outliers=True), table, y, 3, 4, scoring="mae")
    assert sorted(curve.outliers) == [0, 1, 1, 1]
    assert_allclose(curve.error, 1)


def test_rows_without_a_target_take_no_part():
    with_missing = kv.error_curve(kv.KNNRegressor(), X, np.where(np.arange(90) < 10, np.nan, VALUES))
    assert_allclose(with_missing.error, kv.error_curve(kv.KNNRegressor(), X[10:], VALUES[10:]).error)
    assert with_missing.notes == ["10 rows without a target took no part."]


def test_a_sample_is_scored_against_all_training_rows():
    full, part = (kv.error_curve(kv.KNNRegressor(), X, VALUES, sample=sample) for sample in (None, 30))
    sampled = part.predictions(3)
    assert len(sampled) == 30
    assert_allclose(sampled["predicted"], full.predictions(3)["predicted"][sampled.index])


@pytest.mark.parametrize("size", [1e300, 1e-300])
def test_extreme_targets_scale_the_error(size):
    plain, extreme = (kv.error_curve(kv.KNNRegressor(), X, VALUES * factor) for factor in (1, size))
    assert_allclose([extreme.error / size, extreme.std_error / size], [plain.error, plain.std_error])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cv": 91}, "91 folds for 90 rows"),
        ({"cv": "ten"}, "cv must be"),
        ({"cv": [([0, 1], [90])]}, "from 0 to 89"),
        ({"cv": ms.GroupKFold()}, "groups"),
        ({"groups": GROUPS}, "splitter"),
        ({"scoring": "rmse"}, "'balanced_error'"),
        ({"y": None}, "target"),
        ({"y": VALUES}, "KNNRegressor"),
        ({"y": LABELS[:5]}, "90 rows, but y has 5"),
        ({"model": KNeighborsClassifier()}, "KNNClassifier"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(kv.InputError, match=message):
        kv.error_curve(**{"model": kv.KNNClassifier(), "X": X, "y": LABELS} | arguments)


def test_predefined_and_bootstrap_folds():
    with_missing, folds = np.where(np.arange(90) == 0, np.nan, VALUES), np.arange(90) % 3
    predefined = kv.error_curve(kv.KNNRegressor(), X, with_missing, 5, ms.PredefinedSplit(folds))
    assert_allclose(
        predefined.error,
        kv.error_curve(kv.KNNRegressor(), X[1:], VALUES[1:], 5, ms.PredefinedSplit(folds[1:])).error,
    )
    once, twice = (
        kv.error_curve(kv.KNNRegressor(), X, VALUES, 120, [(np.tile(range(60), n), range(60, 90))])
        for n in (1, 2)
    )
    assert_allclose(twice.error[1::2], once.error)


def test_one_huge_target_hides_no_others():
    alone = kv.error_curve(kv.KNNRegressor(), np.zeros((4, 1)), [1e17, 1, 2, 3], 1, "loo")
    assert alone.predictions(1)["predicted"][0] == 2
    assert kv.error_curve(kv.KNNRegressor(), [[0], [1], [2]], [1, 4, 1e300], 1, [([0], [1])]).error == [3]
