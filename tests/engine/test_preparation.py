from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import knnviz as kv

PEOPLE = pd.DataFrame({"age": [20, 30, np.nan, 60], "town": ["Bath", "York", None, "Bath"]})


def distances(X, query, **settings):
    near = kv.neighbors(X, len(X), queries=query, **settings)
    return near.distances[0][np.argsort(near.indices[0])]


def test_a_missing_value_is_the_training_median_and_a_missing_category_is_its_own():
    query = pd.DataFrame({"age": [np.nan], "town": [None]})
    assert_allclose(distances(PEOPLE, query, metric="manhattan"), [12, 2, 0, 32])


def test_an_unseen_category_matches_none():
    with pytest.warns(UserWarning, match='"Hull"'):
        found = distances(PEOPLE, pd.DataFrame({"town": ["Hull"], "age": [30]}))
    assert_allclose(found**2, [101, 1, 1, 901])


@pytest.mark.filterwarnings("ignore:.*never saw")
@pytest.mark.parametrize(("town", "differs"), [("Bath", [0, 1, 1, 0]), ("Hull", [1, 1, 1, 1])])
def test_gower_averages_over_the_original_columns(town, differs):
    expected = (np.array([0, 10, 10, 40]) / 40 + differs) / 2
    assert_allclose(distances(PEOPLE, pd.DataFrame({"age": [20], "town": [town]}), metric="gower"), expected)


def test_only_numeric_columns_are_scaled():
    assert_allclose(distances(PEOPLE, PEOPLE[:1], metric="manhattan", scaling="minmax"), [0, 2.25, 2.25, 1])


@pytest.mark.parametrize("scaling", [None, "standard", "minmax"])
@pytest.mark.parametrize("metric", ["euclidean", "mahalanobis"])
def test_constant_and_empty_columns_add_nothing(metric, scaling):
    X = np.random.default_rng(0).normal(size=(30, 2))
    padded = np.column_stack(
        [X, np.full(30, np.nan), np.where(X[:, 0] > 0, 0.1 + 0.2, 0.3), np.full(30, 7.0)]
    )
    plain, wide = (kv.neighbors(table, metric=metric, scaling=scaling) for table in (X, padded))
    assert_allclose(wide.distances, plain.distances)


def test_numbers_beside_text_in_a_list_stay_numbers():
    assert_allclose(distances([[1, "a"], [4, "a"], [1, "b"]], [[2, "a"]], metric="manhattan"), [1, 2, 3])


def test_nullable_and_categorical_columns_work():
    typed = PEOPLE.astype({"age": "Int64", "town": "category"})
    assert_allclose(distances(typed, typed[2:3]), distances(PEOPLE, PEOPLE[2:3]))


def test_a_fitted_model_does_not_follow_later_edits_to_X():
    X = np.array([[0.0], [10.0]])
    model = kv.KNNClassifier(1).fit(X, ["near", "far"])
    X[:] = X[::-1].copy()
    assert model.predict([[1]]) == ["near"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": [[1, 2], [3, np.inf]]}, "Row 1 has inf in column 1"),
        ({"X": [1, 2, 3]}, "Reshape"),
        ({"X": [[1, 2], [3]]}, "differ in length"),
        ({"X": [[1]]}, "only 0 other rows"),
        ({"X": PEOPLE, "k": 0}, "k is 0"),
        ({"X": PEOPLE, "k": 1.5}, "whole number"),
        ({"X": PEOPLE, "metric": "taxi"}, "'manhattan'"),
        ({"X": PEOPLE, "metric": "minkowski", "p": 0.5}, "p is 0.5"),
        ({"X": PEOPLE, "p": 1}, "only minkowski"),
        ({"X": PEOPLE, "scaling": "robust"}, "'standard'"),
        ({"X": PEOPLE, "queries": PEOPLE[["age"]]}, "'town'"),
        ({"X": PEOPLE, "queries": PEOPLE.assign(age="old")}, "'age' holds numbers, but row 0 has 'old'"),
        ({"X": PEOPLE.assign(born=pd.Timestamp(2000, 1, 1))}, "'born'"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(kv.InputError, match=message):
        kv.neighbors(**{"k": 1} | arguments)


@pytest.mark.parametrize(
    "X",
    [
        pd.DataFrame({"x": [0, 1.5, 0], "f": [False, False, True]}),
        pd.DataFrame({"x": [Decimal(0), Decimal("1.5"), None], "f": pd.array([False, None, True])}).fillna(
            {"x": 0, "f": False}
        ),
        np.array([[0, 0, "a"], [1.5, 0, "a"], [0, 1, "a"]]),
        np.ma.masked_equal([[0, 0, -999], [1.5, 0, 4], [0, 1, 4]], -999),
    ],
)
def test_numbers_in_other_clothes_are_numbers(X):
    assert kv.neighbors(X, 2).distances[0].tolist() == [1, 1.5]


@pytest.mark.parametrize(
    ("column", "message"), [([1, 2, "?"], "row 2 has '[?]'"), ([date(2020, 1, 1)] * 3, "Dates")]
)
def test_a_column_is_not_silently_made_categories(column, message):
    with pytest.raises(kv.InputError, match=message):
        kv.neighbors(pd.DataFrame({"x": column}), 1)
