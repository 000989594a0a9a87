"""Odd input to the API gives a finite result or an InputError, and nothing else."""

from contextlib import suppress

import numpy as np
import pytest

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
