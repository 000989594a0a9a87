import numpy as np
import pytest
from numpy.testing import assert_array_equal

import knnviz as kv
from benchmarks.layout import neighbors_kept
from knnviz.analysis import layout
from knnviz.analysis.neighborhood import neighbor_angles
from knnviz.engine.metrics import METRICS

RANDOM = np.random.default_rng(0)


def test_digits_keep_as_many_neighbors_as_under_default_tsne():
    X = kv.load("digits").X
    assert neighbors_kept(kv.layout(X), kv.neighbors(X).indices) >= 0.59


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.filterwarnings("error")
def test_a_layout_is_seeded_and_keeps_the_neighbors_of_its_metric(metric):
    X = kv.load("wine").X
    places = kv.layout(X, metric=metric, scaling="standard")
    assert_array_equal(places, kv.layout(X, metric=metric, scaling="standard"))
    assert neighbors_kept(places, kv.neighbors(X, metric=metric, scaling="standard").indices) > 0.45


def test_a_layout_follows_the_metric():
    X = RANDOM.normal(size=(300, 3)) * RANDOM.lognormal(0, 2, (300, 1))
    by_angle = kv.neighbors(X, metric="cosine").indices
    assert neighbors_kept(kv.layout(X, metric="cosine"), by_angle) > 2 * neighbors_kept(
        kv.layout(X), by_angle
    )


def test_rows_beyond_the_sample_are_placed_in_their_own_cluster(monkeypatch):
    monkeypatch.setattr(layout, "MOST_LAID_OUT", 300)
    clusters = np.arange(1500) % 5
    places = kv.layout(RANDOM.normal(size=(1500, 8)) + 12 * np.eye(8)[clusters])
    assert (clusters[kv.neighbors(places, 3).indices] == clusters[:, None]).all()
    assert len(np.unique(places, axis=0)) == 1500


@pytest.mark.parametrize("rows", [1, 2, 4, 5, 12])
@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
@pytest.mark.filterwarnings("error")
def test_few_and_equal_rows_get_places(rows, unit):
    places = kv.layout(np.tile(RANDOM.normal(size=(rows, 3)) * unit, (2, 1)))
    assert np.isfinite(places).all()
    assert_array_equal(places[:rows], places[rows:])
    assert len(np.unique(places, axis=0)) == rows


@pytest.mark.parametrize("count", [30, 200])
def test_similar_neighbors_share_a_direction(count):
    kinds = np.arange(count) % 3
    offsets = np.eye(10)[kinds] + 0.05 * RANDOM.normal(size=(count, 10))
    around = kinds[np.argsort(neighbor_angles(offsets, np.ones(count)))]
    assert np.count_nonzero(around != np.roll(around, 1)) <= (3 if count == 30 else 12)
