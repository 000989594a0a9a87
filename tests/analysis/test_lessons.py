"""The numbers of lessons 2 to 5, against theory and against independent code."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from knnviz.analysis.lessons import dimensions, flexibility, tradeoff
from knnviz.analysis.lessons.flexibility import Mixture, class_lines, zero_lines
from knnviz.analysis.lessons.nearness import neighborhood, scattered


@pytest.fixture(scope="module")
def fitted():
    return flexibility.fit_sample()


@pytest.fixture(scope="module")
def samples():
    return tradeoff.draw_samples()


@pytest.mark.parametrize(
    ("metric", "p", "power"),
    [("euclidean", 2, 2), ("manhattan", 2, 1), ("chebyshev", 2, np.inf), ("minkowski", 3.3, 3.3)],
)
def test_the_outline_passes_through_the_last_neighbor(metric, p, power):
    near, distances = neighborhood(scattered(), 7, metric, p), np.linalg.norm(scattered(), power, axis=1)
    assert near.rows.tolist() == distances.argsort()[:7].tolist()
    np.testing.assert_allclose(np.linalg.norm(near.outline, power, axis=1), distances[near.rows[-1]])


@pytest.mark.parametrize(("stretch", "column"), [(1000, 0), (0.001, 1)])
def test_a_unit_hands_the_choice_to_one_column_until_standardised(stretch, column):
    points = scattered()
    before, after = neighborhood(points, 7), neighborhood(points, 7, stretch=stretch)
    assert set(after.rows) == set(np.abs(points[:, column]).argsort()[:7]) != set(before.rows)
    assert after.first_column_share == pytest.approx(1 - column, abs=1e-4)
    standard = neighborhood(points, 7, stretch=stretch, scaling="standard")
    assert standard.rows.tolist() == before.rows.tolist()
    np.testing.assert_allclose(standard.outline, before.outline, atol=1e-9)


@pytest.mark.parametrize(("centre", "spread"), [((0.5, 0), 0.5), ((0.3, 0.7), 0.45)])
def test_two_gaussians_have_the_bayes_error_and_boundary_of_theory(centre, spread):
    centre = np.array(centre)
    pair = flexibility.fit_sample(Mixture(np.array([[centre], [-centre]]), spread))
    assert pair.bayes_error == pytest.approx(norm.cdf(-np.linalg.norm(centre) / spread), abs=3e-4)
    assert np.nanmax(np.abs(pair.bayes_boundary @ centre)) < 1e-9


def test_true_and_bayes_errors_are_what_new_points_measure(fitted):
    points, classes = flexibility.MIXTURE.draw(40_000, np.random.default_rng(1))
    assert (np.abs(points) > flexibility.HALF_WIDTH).any(axis=1).mean() < 0.001
    bayes = (flexibility.MIXTURE.density(points).argmax(axis=0) != classes).mean()
    assert fitted.bayes_error == pytest.approx(bayes, abs=0.005)
    for k in (1, 10, 100):
        model = KNeighborsClassifier(k).fit(fitted.points, fitted.classes)
        assert fitted.true_error[k - 1] == pytest.approx(1 - model.score(points, classes), abs=0.005)
    assert fitted.bayes_error < fitted.true_error.min() < fitted.true_error[[0, -1]].min() - 0.02


@pytest.mark.parametrize("k", [1, 8, 100])
def test_training_and_cross_validated_errors_equal_scikit_learn(fitted, k):
    model, data = KNeighborsClassifier(k), (fitted.points, fitted.classes)
    held_out = cross_val_score(model, *data, cv=fitted.curve.folds).mean()
    assert fitted.curve.error[k - 1] == pytest.approx(1 - held_out)
    assert fitted.curve.train_error[k - 1] == pytest.approx(1 - model.fit(*data).score(*data))


def test_redrawn_samples_disagree_as_counted_pair_by_pair():
    redraws = flexibility.redraw(count=3)
    a, b, c = redraws.regions[:, 0]
    pairs = [redraws.chances[one != other].sum() for one, other in ((a, b), (a, c), (b, c))]
    assert redraws.disagreement(1) == pytest.approx(np.mean(pairs))
    assert redraws.disagreement(1) > 2 * redraws.disagreement(100)


def test_outlines_follow_a_circle_and_close():
    axis = np.linspace(-2, 2, 41)
    inside = 1.03 - np.hypot(*np.meshgrid(axis - 0.3, axis))
    for lines, within in ((zero_lines(inside, axis), 0.003), (class_lines(inside > 0, axis), 0.05)):
        np.testing.assert_allclose(np.hypot(*(lines[:-1] - [0.3, 0]).T), 1.03, atol=within)
        np.testing.assert_array_equal(lines[0], lines[-2])
    assert class_lines(inside > 9, axis).shape == (0, 2)


@pytest.mark.parametrize("noise", [0, 0.4, 1])
def test_squared_bias_variance_and_noise_add_up_to_the_measured_error(samples, noise):
    parts = tradeoff.decompose(samples, noise)
    np.testing.assert_allclose(parts.total, parts.test_error, rtol=0.02)
    model = KNeighborsRegressor(6).fit(parts.x[:, None], parts.y)
    np.testing.assert_allclose(parts.fits[0, :, 5], model.predict(tradeoff.PLACES[:, None]), atol=1e-12)


def test_noise_adds_its_variance_over_k(samples):
    added = tradeoff.decompose(samples, 1).variance - tradeoff.decompose(samples, 0).variance
    np.testing.assert_allclose(added[:10], 1 / np.arange(1, 11), rtol=0.1)


def test_noise_columns_raise_the_error_and_level_the_distances():
    crowding = dimensions.add_noise()
    assert crowding.error[0, -1] == pytest.approx(norm.cdf(-dimensions.OFFSET * 2**0.5), abs=0.02)
    assert (crowding.error[-1] > 3 * crowding.error[0]).all()
    assert (np.diff(crowding.nearest / crowding.farthest) > 0).all()
    # In d columns a row's distances have a relative spread of sqrt(3 / 8d); 200 normals span 5.5 of those.
    spread = 5.5 * (3 / 8 / (dimensions.NOISE_COLUMNS[-1] + 2)) ** 0.5
    assert crowding.farthest[-1] - crowding.nearest[-1] == pytest.approx(spread, rel=0.1)
