import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

import knnviz as kv
from knnviz.workspace.features import FeatureStudy, with_selection
from knnviz.workspace.judging import Judgement
from knnviz.workspace.scene import Scene
from tests.odd import ODD_TABLES
from tests.workspaces import scene_of

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(300, 12))).add_prefix("noise ")
X = X.assign(
    bent=RANDOM.normal(size=300), kind=RANDOM.choice(list("pqr"), 300), other=RANDOM.choice(list("st"), 300)
)
Y = 2 * np.abs(X["bent"]) + 2 * (X["kind"] == "q") + RANDOM.normal(0, 0.3, 300)
CLASSES = np.digitize(Y, [1.5, 3])
LEARNED = kv.KNNRegressor(metric="learned")


def test_importance_equals_scikit_learn_s_error_without_each_column():
    numbers, folds = X[["noise 0", "bent", "noise 1"]], KFold(3)

    def error(table):
        return np.sqrt(np.mean((cross_val_predict(KNeighborsRegressor(), table, Y, cv=folds) - Y) ** 2))

    table = kv.feature_importance(kv.KNNRegressor(), numbers, Y, folds)
    assert table.index[0] == "bent"
    assert table["importance"].tolist() == pytest.approx(
        [error(numbers.drop(columns=name)) - error(numbers) for name in table.index]
    )


@pytest.mark.parametrize(
    ("model", "y"), [(kv.KNNRegressor(), Y), (kv.KNNClassifier(metric="gower"), CLASSES)]
)
def test_planted_columns_are_found_among_noise(model, y):
    assert set(kv.feature_importance(model, X, y, 3).index[:2]) == {"bent", "kind"}
    selection = kv.select_features(model, X, y, 3)
    assert set(selection.columns[:2]) == {"bent", "kind"}
    assert len(selection.columns) <= 4
    assert selection.error[-1] < 0.6 * selection.error_with_all


def test_reusing_the_prepared_columns_gives_the_error_of_a_table_without_one():
    model, table = (
        kv.KNNClassifier(scaling="standard", class_weight="balanced"),
        X[["bent", "kind", "other"]].round(1),
    )
    errors = kv.feature_importance(model, table, CLASSES, 3, sample=100)["error_without"]
    for name in table:
        assert errors[name] == pytest.approx(
            kv.error_curve(model, table.drop(columns=name), CLASSES, 5, 3, sample=100).error[-1]
        )


def test_the_learned_metric_leans_on_the_planted_columns_and_halves_the_error():
    shares = FeatureStudy(scene_of(X.assign(target=Y))).learned_shares.sum(axis=1)
    assert shares[["bent", "kind"]].sum() > 0.75
    assert shares.sum() == pytest.approx(1)
    plain = kv.error_curve(kv.KNNRegressor(), X, Y, cv=3).error.min()
    assert kv.error_curve(LEARNED, X, Y, cv=3).error.min() < plain / 2


def test_on_noise_with_more_columns_than_rows_nothing_beats_the_baseline():
    errors = []
    for seed in range(6):
        noise, y = np.random.default_rng(seed).normal(size=(60, 150)), np.arange(60) % 2
        learned = kv.error_curve(kv.KNNClassifier(metric="learned"), noise, y, 5, cv=5).error[-1]
        errors.append([learned, kv.select_features(kv.KNNClassifier(), noise, y, 5).error[-1]])
    assert (np.mean(errors, axis=0) > 0.44).all()


def test_the_learned_metric_ignores_the_order_of_rows_and_the_held_out_targets():
    order = RANDOM.permutation(200)
    first = kv.KNNRegressor(metric="learned").fit(X[:200], Y[:200]).predict(X[200:])
    assert_allclose(kv.KNNRegressor(metric="learned").fit(X.iloc[order], Y[order]).predict(X[200:]), first)
    curve = kv.error_curve(LEARNED, X, Y.where(X.index < 200, -99), 5, [(range(200), range(200, 300))])
    assert_allclose(curve.predictions(5)["predicted"], first)


def test_explain_stays_true_under_the_learned_metric():
    model = kv.KNNRegressor(3, metric="learned").fit(X, Y)
    why, fitted = kv.explain(model, X.iloc[7]), model.fitted()
    assert why.neighbors["distance"].iloc[0] == 0
    parts = fitted.preprocessor.differences(fitted.index.points[why.neighbors.index], fitted.index.points[7])
    assert_allclose(np.linalg.norm(parts, axis=1), why.neighbors["distance"], atol=1e-12)
    assert sorted(why.columns.index) == sorted(X)
    assert why.columns.sum() == pytest.approx(1)


def test_what_cannot_be_refitted_or_has_no_target_is_refused():
    with pytest.raises(kv.InputError, match="needs a model with a target"):
        kv.neighbors(X, metric="learned")
    with pytest.raises(kv.InputError, match="learn the metric again"):
        kv.error_curve(LEARNED, X, Y, cv="loo")
    with pytest.raises(kv.InputError, match="select the features again"):
        kv.select_features(kv.KNNRegressor(), X, Y, "loo")


@pytest.mark.parametrize(
    "name", [name for name, table in ODD_TABLES.items() if "label" in table and len(table) < 400]
)
def test_odd_tables_give_results_or_messages(name):
    table = ODD_TABLES[name]
    arguments = (
        kv.KNNClassifier(1, metric="learned"),
        table.drop(columns="label").iloc[:, :6],
        table["label"].astype("str"),
        2,
    )
    try:
        assert np.isfinite(kv.select_features(*arguments, max_features=2).error).all()
        assert np.isfinite(kv.feature_importance(*arguments)["importance"]).all()
    except kv.InputError as error:
        assert str(error).endswith(".")


def test_the_verdict_offers_the_learned_metric_only_when_it_wins_and_knows_of_a_selection():
    for scene, wins in ((scene_of(X.assign(target=Y), folds=3), True), (scene_of("moons", folds=3), False)):
        Judgement(scene).learning.finish()
        assert bool(Judgement(scene).learned_offer) == wins
    scene = scene_of(X.assign(target=Y), folds=3, test=20)
    job = FeatureStudy(scene).selection
    job.finish()
    training = scene.data.table.iloc[scene.split.train]
    expected = kv.select_features(
        kv.KNNRegressor(scaling="standard"), training[list(X)], training["target"], scene.split.cv
    )
    assert (job.results[-1].columns, job.results[-1].error) == (
        expected.columns,
        pytest.approx(expected.error),
    )
    adopted = Scene(with_selection(scene.workspace, scene.edited, job.results[-1]))
    assert set(adopted.columns) == set(expected.columns)
    assert Judgement(adopted).headline.startswith("Judge these features by the error of selecting them")


def test_on_the_titanic_sex_comes_first_and_fare_hurts(real):
    data = kv.load(real / "seaborn_titanic.csv", "survived")
    features = data.table[["pclass", "sex", "age", "sibsp", "parch", "fare", "embarked"]]
    importance = kv.feature_importance(kv.KNNClassifier(15, scaling="standard"), features, data.y)[
        "importance"
    ]
    assert importance.index[0] == "sex"
    assert importance["fare"] < 0
