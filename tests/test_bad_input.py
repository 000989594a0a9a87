"""Odd input to the API gives a finite result or an InputError, and nothing else."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold

import knnviz as kv
from knnviz.engine.metrics import METRICS
from tests.odd import ODD_TABLES


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", ODD_TABLES)
@pytest.mark.parametrize("metric", METRICS)
def test_every_function_on_odd_tables(name, metric):
    table, random = ODD_TABLES[name], np.random.default_rng(len(name) + len(metric))
    X, y = table.drop(columns="label", errors="ignore"), table.get("label")
    settings = {
        "metric": metric,
        "p": 3.5 if metric == "minkowski" else 2,
        "scaling": random.choice([None, "standard", "minmax"]),
    }
    kind = kv.KNNRegressor if y is not None and y.dtype.kind == "f" else kv.KNNClassifier
    model = kind(
        2,
        weights=str(random.choice(["uniform", "distance"])),
        drop_outliers=random.random() < 0.5,
        **settings,
    )
    for result, numbers in (
        (lambda: kv.neighbors(X, 1, **settings), lambda near: near.distances),
        (lambda: kv.error_curve(model, X, y, 5, 2), lambda curve: [curve.error, curve.std_error]),
        (lambda: kv.explain(model.fit(X, y), X[:1]), lambda why: why.columns),
        (lambda: kv.load(table), lambda data: len(data.table)),
    ):
        with suppress(kv.InputError):
            assert np.isfinite(numbers(made := result())).all()
            assert kv.plot(made).data


X4, Y4 = np.arange(4.0)[:, None], [0, 0, 1, 1]
WORDS = pd.DataFrame({"a": list("pqpq")})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: kv.error_curve(kv.KNNClassifier(), X4, Y4, cv=GroupKFold(2), groups=5), "groups"),
        (lambda: kv.inspect(X4).nearest(0, None), "k is None"),
        (lambda: kv.KNNClassifier(1).fit(X4, Y4).score(X4, Y4, sample_weight=[1] * 9), "sample_weight"),
        (lambda: kv.KNNClassifier(1).fit(WORDS, Y4).predict(pd.DataFrame({"a": [["p"]]})), "lists"),
        (lambda: kv.KNNClassifier(1).fit(X4, np.array([0.0, 1.0, 1.0, np.inf], object)), "infinity"),
        (lambda: kv.KNNRegressor(1).fit(X4, [1j, 2, 3, 4]), "Complex"),
        (lambda: kv.KNNRegressor(1).fit(X4, Y4).predict([[1j]]), "Complex"),
        (lambda: kv.KNNRegressor(1, drop_outliers="no").fit(X4, Y4), "drop_outliers"),
        (lambda: kv.neighbors(kv.load("iris")), "data.X"),
    ],
)
def test_a_bad_argument_is_named(call, cause):
    with pytest.raises(kv.InputError, match=cause):
        call()


def test_a_masked_target_is_a_gap():
    y = np.ma.array([0, 1, 2, -999.0], mask=[0, 0, 0, 1])
    assert kv.KNNRegressor(3).fit(X4, y).predict([[3]]).tolist() == [1]


def test_zeros_of_either_sign_are_one_point():
    assert kv.inspect([[0.0, 1], [-0.0, 1], [3, 2], [5, 9]]).duplicates.index.tolist() == [0, 1]
