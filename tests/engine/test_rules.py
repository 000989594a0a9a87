"""The worked cases of docs/rules.md."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import StratifiedKFold, train_test_split

import knnviz as kv


def column(*values):
    return np.array(values, float)[:, None]


def test_ten_uniform_points():
    X = kv.generate("uniform", n=10, random_state=42).X
    assert_allclose(X.iloc[0], [0.37454012, 0.95071431])
    near = kv.neighbors(X, k=2)
    assert near.indices.tolist() == [
        [3, 4],
        [4, 6],
        [7, 9],
        [5, 0],
        [1, 0],
        [3, 0],
        [1, 9],
        [2, 9],
        [9, 4],
        [8, 7],
    ]
    assert_allclose(near.distances[0], [0.32755369, 0.33198071])
    assert kv.neighbors(X, k=9).indices[0].tolist() == [3, 4, 5, 8, 1, 9, 7, 2, 6]


def test_iris_split():
    iris = kv.load("iris")
    X, X_test, y, y_test = train_test_split(iris.X, iris.y, test_size=0.33, random_state=42)
    assert kv.KNNClassifier(3).fit(X, y).score(X_test, y_test) == 0.98
    curve = kv.error_curve(kv.KNNClassifier(), X, y, max_k=9, cv=StratifiedKFold(10))
    assert_allclose(curve.error, [0.06, 0.06, 0.06, 0.06, 0.06, 0.07, 0.06, 0.07, 0.06])
    assert curve.best_k == 1


@pytest.mark.parametrize("seed", range(5))
def test_sepal_errors_are_the_same_in_every_order(seed):
    table = kv.load("iris").table.sample(frac=1, random_state=seed)
    curve = kv.error_curve(kv.KNNClassifier(), table.iloc[:, :2], table.species, max_k=5, cv="loo")
    assert (curve.error[[0, 4]] * 150).round().tolist() == [46, 35]
    assert any("once" in note for note in curve.notes)


def test_distances_tie_as_on_paper():
    model = kv.KNNClassifier(1).fit([[5.1, 4.8], [5.0, 4.9]], ["a", "b"])
    assert model.predict_proba([[5.0, 4.8]]).tolist() == [[0.5, 0.5]]


def test_ties_end_at_a_billionth():
    assert kv.neighbors(column(1 + 9e-10, -1), 2, queries=[[0]]).indices.tolist() == [[0, 1]]
    assert kv.neighbors(column(1 + 11e-10, -1), 2, queries=[[0]]).indices.tolist() == [[1, 0]]


@pytest.mark.parametrize("rows", list(permutations([(3, "a"), (7, "b"), (7, "b")])))
def test_tied_rows_share_the_vote(rows):
    model = kv.KNNClassifier(1).fit([[x] for x, _ in rows], [label for _, label in rows])
    assert_allclose(model.predict_proba([[5]]), [[1 / 3, 2 / 3]])
    assert_allclose(kv.explain(model, [5]).neighbors["vote"], [1 / 3] * 3)


def test_a_tied_vote_goes_to_the_first_class():
    why = kv.explain(kv.KNNClassifier(2).fit(column(1, 9), ["pear", "apple"]), [[0]])
    assert (why.prediction, why.level, why.votes.to_dict()) == ("apple", True, {"apple": 0.5, "pear": 0.5})


def test_a_list_starts_the_next():
    X = column(2, -2, 1, -1, 0)
    assert [kv.neighbors(X, k, queries=[[0]]).indices[0].tolist() for k in (2, 3)] == [[4, 2], [4, 2, 3]]


def test_a_row_is_left_out_by_number():
    assert kv.neighbors(column(4, 4, 4, 9), 1).indices[:, 0].tolist() == [1, 0, 0, 0]


def test_only_voters_at_zero_count():
    assert kv.KNNRegressor(3, weights="distance").fit(column(2, 2, 5), [10, 20, 90]).predict([[2]]) == 15


@pytest.mark.parametrize("padding", [0, 40])
def test_a_row_is_exactly_zero_from_itself(padding):
    X = np.pad([[0.2, 7.7, 7.2], [0, 0, 0]], ((0, 0), (0, padding)))
    assert kv.neighbors(X, 2, queries=X[:1]).distances[0, 0] == 0
    assert kv.KNNRegressor(2, weights="distance").fit(X, [0, 1000]).predict(X[:1]) == 0


@pytest.mark.parametrize("padding", [0, 40])
def test_large_offsets_lose_nothing(padding):
    X = np.pad(
        column(1700000000, 1700000004, 1700000009, 1700000008), ((0, 0), (0, padding)), constant_values=7
    )
    near = kv.neighbors(X[:3], 3, queries=X[3:])
    assert (near.indices.tolist(), near.distances.tolist()) == ([[2, 1, 0]], [[1, 4, 8]])


def test_a_large_p_does_not_overflow():
    near = kv.neighbors([[5000, 0], [2000, 0]], 1, queries=[[0, 0]], metric="minkowski", p=100)
    assert (near.indices[0, 0], near.distances[0, 0]) == (1, 2000)


def test_mahalanobis_on_a_line():
    near = kv.neighbors([[1, 2], [2, 4], [4, 8], [7, 14]], 4, queries=[[5, 10]], metric="mahalanobis")
    assert near.indices.tolist() == [[2, 3, 1, 0]]
    assert_allclose(near.distances, [[0.377964, 0.755929, 1.133893, 1.511858]], atol=1e-6)


def test_cosine_names_the_row_with_no_direction():
    with pytest.raises(kv.InputError, match=r"row 0.*no direction"):
        kv.neighbors([[0, 0], [3, 4], [-1, 0]], 1, metric="cosine")


def test_a_curve_stops_at_the_smallest_fold():
    curve = kv.error_curve(kv.KNNClassifier(), column(*range(6)), list("aaabbb"), max_k=50, cv=3)
    assert_array_equal(curve.k, [1, 2, 3, 4])
    assert np.isfinite([curve.error, curve.std_error, curve.train_error]).all()
    assert "stops at k = 4" in curve.notes[0]


def test_a_class_of_one_row_is_noted():
    curve = kv.error_curve(kv.KNNClassifier(), column(0, 1, 2, 10, 11, 12, 50), list("aaabbbc"), cv=4)
    assert curve.error[0] == 1 / 7
    assert any("Class c has one row" in note and "never be predicted" in note for note in curve.notes)


def test_too_large_a_k_names_both_numbers():
    with pytest.raises(kv.InputError, match="k is 9, but there are only 4 training rows"):
        kv.KNNClassifier(9).fit(column(1, 2, 3, 4), list("aabb")).predict([[0]])


def test_fractional_targets_are_regression():
    table = pd.DataFrame({"x": [4, 1, 9, 3, 7, 2], "y": [1.5, 2.5, 1.7, 3.1, 1.5, 2.5]})
    assert kv.load(table, target="y").task == "regression"
