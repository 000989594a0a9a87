"""Figures from textbooks, through the public API."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import train_test_split

import knnviz as kv


def right(model, X, y, train, ks):
    curve = kv.error_curve(model, X, y, max(ks), [(np.flatnonzero(train), np.flatnonzero(~train))])
    return [round((1 - curve.error[k - 1]) * (~train).sum()) for k in ks]


def test_smarket(published):
    data = kv.load(published / "Smarket.csv", target="Direction")
    assert right(
        kv.KNNClassifier(), data.table[["Lag1", "Lag2"]], data.y, data.table["Year"] < 2005, [1, 3]
    ) == [126, 134]


def test_wisconsin(published):
    data = kv.load(published / "wisc_bc_data.csv", target="diagnosis")
    train, ks = np.arange(569) < 469, [1, 5, 11, 15, 21, 27]
    beforehand = (data.X - data.X.min()) / (data.X.max() - data.X.min())
    assert right(kv.KNNClassifier(), beforehand, data.y, train, ks) == [96, 98, 97, 97, 98, 96]
    assert right(kv.KNNClassifier(scaling="minmax"), data.X, data.y, train, ks) == [98, 98, 97, 98, 98, 97]


def test_fish(published):
    data = kv.load(published / "fish.csv", target="Species")
    X, X_test, y, y_test = train_test_split(data.X, data.y, random_state=42)
    assert (kv.KNNClassifier(3, scaling="standard").fit(X, y).predict(X_test) == y_test).sum() == 34


def test_mixture(published):
    data, grid = (
        kv.load(published / "mixture_train.csv", target="y"),
        pd.read_csv(published / "mixture_grid.csv"),
    )
    assert kv.error_curve(kv.KNNClassifier(), data.X, data.y, 15).train_error[14] == 0.155

    def error(predicted):
        return np.average(np.where(predicted == 1, 1 - grid["prob"], grid["prob"]), weights=grid["marginal"])

    errors = [error(kv.KNNClassifier(k).fit(data.X, data.y).predict(grid)) for k in (1, 7, 15)]
    assert [error(grid["prob"] > 0.5), *errors] == pytest.approx([0.2101, 0.2955, 0.2245, 0.2506], abs=5e-5)
