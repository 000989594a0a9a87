"""Every search path against the plain reference."""

import tracemalloc
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

import knnviz as kv
from knnviz.engine.votes import vote
from tests import reference

SHAPES = {
    "gaussian": lambda r, size: r.normal(size=size),
    "lattice": lambda r, size: r.integers(0, 3, size).astype(float),
    "tenths": lambda r, size: r.integers(40, 60, size) / 10,
    "duplicates": lambda r, size: r.normal(size=(5, size[1]))[r.integers(0, 5, size[0])],
    "offset": lambda r, size: 1.7e9 + r.integers(0, 50, size),
    "far clusters": lambda r, size: r.normal(size=size) + 1e7 * r.integers(0, 2, (size[0], 1)),
    "skewed": lambda r, size: np.exp(8 * r.normal(size=size)),
    "one-hot": lambda r, size: np.eye(size[1])[r.integers(0, size[1], size[0])],
}
PATHS = [
    ("euclidean", 2, False),
    ("euclidean", 2, True),
    ("manhattan", 2, False),
    ("chebyshev", 2, False),
    ("minkowski", 1.5, False),
    ("minkowski", 3, False),
    ("minkowski", 4.7, False),
]


def on_path(brute):
    return patch("knnviz.engine.search.index.brute_wins", return_value=brute)


@st.composite
def problems(draw):
    random, shape = (
        np.random.default_rng(draw(st.integers(0, 999))),
        SHAPES[draw(st.sampled_from(sorted(SHAPES)))],
    )
    rows, width = draw(st.sampled_from([2, 7, 64, 65, 300, 1100])), draw(st.sampled_from([1, 2, 3, 9, 33]))
    points = shape(random, (rows + 6, width))
    return points[:rows], points[rows:], min(rows - 1, draw(st.sampled_from([1, 2, 5, 40, 299]))), random


@pytest.mark.parametrize(("metric", "p", "brute"), PATHS)
@given(problems())
def test_lists_equal_the_reference(metric, p, brute, problem):
    X, Q, k, _ = problem
    with on_path(brute):
        asked, own = kv.neighbors(X, k, queries=Q, metric=metric, p=p), kv.neighbors(X, k, metric=metric, p=p)
    to_own = reference.distances(X, X[:6], metric, p)
    np.fill_diagonal(to_own, np.inf)
    for near, matrix in ((asked, reference.distances(X, Q, metric, p)), (own, to_own)):
        expected = np.array([reference.nearest(row, k) for row in matrix])
        assert_array_equal(near.indices[:6], expected)
        assert_allclose(near.distances[:6], np.take_along_axis(matrix, expected, axis=1), rtol=1e-13)


@pytest.mark.parametrize("brute", [False, True])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@given(problems(), st.sampled_from([3, 200]))
def test_votes_equal_the_reference(weights, brute, problem, classes):
    X, Q, k, random = problem
    labels, values = random.integers(0, classes, len(X)), random.normal(size=len(X))
    expected = np.array([reference.weights_of(row, k, weights) for row in reference.distances(X, Q)])
    with on_path(brute):
        classifier = kv.KNNClassifier(k, weights=weights).fit(X, labels)
        shares, winners = classifier.predict_proba(Q), classifier.predict(Q)
        means = kv.KNNRegressor(k, weights=weights).fit(X, values).predict(Q)
    assert_allclose(shares, expected @ (labels[:, None] == classifier.classes_), atol=1e-8)
    assert_array_equal(
        winners, classifier.classes_[(shares >= shares.max(axis=1)[:, None] - 1e-9).argmax(axis=1)]
    )
    assert_allclose(means, expected @ values, atol=1e-8)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@given(problems(), st.sampled_from([2, 4, 200]))
def test_winners_at_every_k_follow_from_the_shares(weights, problem, classes):
    X, Q, k, random = problem
    model = kv.KNNClassifier().fit(X, random.integers(0, classes, len(X))).fitted()
    neighbors = model.index.search(Q, k)
    quick, full = (vote(neighbors, model.target, weights, shares=shares) for shares in (False, True))
    leaders = full.shares >= full.shares.max(axis=2, keepdims=True) - 1e-9
    assert_array_equal(quick.predicted, leaders.argmax(axis=2))
    assert_array_equal(quick.tied_vote, leaders.sum(axis=2) > 1)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_paths_agree_on_several_tiles_and_levels(shape):
    X = SHAPES[shape](np.random.default_rng(6), (2700, 9))
    answers = []
    for brute in (False, True):
        with on_path(brute):
            answers.append((kv.neighbors(X, 7).indices, kv.neighbors(X, 7, queries=X[::-2]).indices))
    for by_tree, by_brute in zip(*answers, strict=True):
        assert_array_equal(by_tree, by_brute)
    assert answers[0][1][0].tolist() == reference.nearest(reference.distances(X, X[-1:])[0], 7)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine", "mahalanobis", "gower"])
@given(
    st.integers(0, 999),
    st.sampled_from([None, "standard", "minmax"]),
    st.sampled_from([2, 4, 12]),
    st.booleans(),
)
def test_the_order_of_rows_and_columns_changes_nothing(metric, seed, scaling, width, drop_outliers):
    random = np.random.default_rng(seed)
    X, Q = np.split(random.integers(1, 5, (130, width)) / 10, [100])
    X[0], y = 0.05, random.integers(0, 3, 100)
    X[0, 0] = 0.9  # Keeps every row away from the origin after scaling, for cosine.
    rows, columns = random.permutation(100), random.permutation(width)
    weights = ["uniform", "distance"][seed % 2]
    model = kv.KNNClassifier(
        1 + seed % 9, metric=metric, scaling=scaling, weights=weights, drop_outliers=drop_outliers
    )
    shares, winners = model.fit(X, y).predict_proba(Q), model.predict(Q)
    model.fit(X[rows][:, columns], y[rows])
    assert_allclose(model.predict_proba(Q[:, columns]), shares, atol=1e-9)
    assert_array_equal(model.predict(Q[:, columns]), winners)


@pytest.mark.parametrize("width", [2, 6, 30])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
def test_large_searches_equal_scikit_learn(metric, width):
    X = np.random.default_rng(1).normal(size=(9000, width))
    near = kv.neighbors(X, 12, metric=metric)
    distances, indices = NearestNeighbors(n_neighbors=13, metric=metric).fit(X).kneighbors(X[::30])
    assert_array_equal(near.indices[::30], indices[:, 1:])
    assert_allclose(near.distances[::30], distances[:, 1:], atol=1e-12)


@pytest.mark.parametrize("rank", [4, 2])
def test_mahalanobis_uses_the_pseudo_inverse(rank):
    random = np.random.default_rng(2)
    X, Q = (
        random.normal(size=(60, rank)) @ random.normal(size=(rank, 4)) * [1, 10, 100, 3],
        random.normal(size=(5, 4)),
    )
    expected = cdist(Q, X, "mahalanobis", VI=np.linalg.pinv(np.cov(X.T), rcond=1e-12))
    assert_allclose(
        kv.neighbors(X, 60, queries=Q, metric="mahalanobis").distances, np.sort(expected), rtol=1e-7
    )


def test_mahalanobis_keeps_a_column_in_small_units():
    X = np.random.default_rng(3).normal(size=(50, 3))
    near, scaled = (kv.neighbors(X * units, 5, metric="mahalanobis") for units in (1, [1e9, 1, 1e-9]))
    assert_allclose(scaled.distances, near.distances)


def test_parallel_rows_are_at_cosine_distance_zero():
    near = kv.neighbors(
        [[0.1, 0.2, 0.3], [0.7, 1.4, 2.1], [1, 2, 3], [3, 1, 1]], 3, queries=[[2, 4, 6]], metric="cosine"
    )
    assert (near.indices.tolist(), near.distances.tolist()) == ([[0, 1, 2]], [[0, 0, 0]])


@pytest.mark.parametrize("size", [1e300, 1e-300])
@pytest.mark.parametrize("width", [2, 20])
@pytest.mark.parametrize("scaling", [None, "standard"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "mahalanobis"])
def test_extreme_sizes_keep_their_neighbors(metric, scaling, width, size):
    X = np.random.default_rng(4).normal(size=(200, width))
    plain, extreme = (kv.neighbors(X * factor, 5, metric=metric, scaling=scaling) for factor in (1, size))
    assert_array_equal(extreme.indices, plain.indices)


def test_a_query_far_beyond_float32_is_answered():
    X = np.random.default_rng(5).normal(size=(100, 20))
    assert_allclose(kv.neighbors(X, 3, queries=np.full((1, 20), 1e60)).distances, 1e60 * 20**0.5)


def test_equal_rows_need_no_square_matrix():
    X, y = np.zeros((30_000, 3)), np.arange(30_000) % 3
    kv.error_curve(kv.KNNClassifier(), X[:9], y[:9], cv="loo")  # Compiles.
    tracemalloc.start()
    curve = kv.error_curve(kv.KNNClassifier(), X, y, max_k=5, cv="loo")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert curve.error.tolist() == [1.0] * 5  # Leaving a row out puts its class one vote behind.
    assert peak < len(X) ** 2 / 10


@pytest.mark.parametrize("shape", ["lattice", "duplicates", "tenths"])
def test_leaving_one_out_of_a_tie_among_many_classes(shape):
    random = np.random.default_rng(7)
    X, y = SHAPES[shape](random, (120, 2)), random.integers(0, 60, 120)
    apart = reference.distances(X, X)
    np.fill_diagonal(apart, np.inf)
    expected = np.array([reference.weights_of(row, 3, "uniform") for row in apart]) @ (
        y[:, None] == np.unique(y)
    )
    table = kv.error_curve(kv.KNNClassifier(), X, y, 3, "loo").predictions(3)
    assert_allclose(table.filter(like="share of"), expected, atol=1e-12)


def test_lists_hold_nothing_for_classes_outside_their_ties():
    X = np.random.default_rng(8).integers(0, 60, (4000, 2)).astype(float)
    neighbors = kv.KNNClassifier().fit(X, np.arange(4000) // 2).fitted().index.search(X, 5)
    assert 0 < len(neighbors.edge_sums) <= neighbors.edge_size.sum()
