import numpy as np
import pandas as pd
import pytest

import knnviz as kv
from knnviz.data.changes import DropColumn
from tests.workspaces import houses, scene_of

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.uniform(1, 9, (500, 6)), columns=list("abcdef"))
PRICE = (10 * X["a"] + RANDOM.uniform(5, 40, 500)).round(1)


def leaks(X, y):
    return kv.inspect(X, y).columns.query("finding == 'gives the target away'").index.tolist()


@pytest.mark.parametrize(
    "derived",
    [np.log(PRICE), (PRICE > 90) * 1, pd.cut(PRICE, 3, labels=["low", "fair", "high"]), -PRICE.round()],
    ids=["logarithm", "threshold", "bands", "rounded"],
)
def test_a_column_worked_out_from_the_target_is_named_beside_the_error(derived):
    table = X.assign(derived=derived)
    assert leaks(table, PRICE) == ["derived"]
    assert kv.error_curve(kv.KNNRegressor(), table, PRICE, 3).notes[0].startswith('Column "derived"')


def test_columns_that_give_the_target_together_are_named():
    assert leaks(X.assign(rest=PRICE - X["b"] * 20), PRICE) == ["b", "rest"]
    assert leaks(X.assign(per_unit=PRICE / X["b"] ** 3), PRICE) == ["b", "per_unit"]


def test_a_threshold_on_grades_is_named():
    grades = (PRICE // 20).astype(int)
    assert leaks(X.assign(good=grades >= 4), grades) == ["good"]


def test_a_leak_of_a_rare_class_is_found_in_a_large_table():
    y = np.arange(20_000) % 500 == 0
    table = pd.DataFrame(RANDOM.normal(size=(20_000, 2))).assign(refund=np.where(y, 5.0, np.nan))
    assert "refund" in kv.error_curve(kv.KNNClassifier(), table, y, 1, 2).notes[0]


def test_good_features_are_no_leaks():
    assert kv.error_curve(kv.KNNRegressor(), X, PRICE, 3).notes == []
    assert leaks(X.assign(day=np.arange(500)), np.sin(np.arange(500) / 30)) == []
    iris = kv.load("iris")
    assert leaks(iris.X[:100], iris.y[:100]) == []


def test_a_scene_knows_the_leaks_of_its_distance():
    assert [leak.column for leak in scene_of(houses()).leaks] == ["tax"]
    assert scene_of(houses(), DropColumn("tax")).leaks == []
    assert scene_of(houses(), columns="plotted", x="area", y="age").leaks == []
