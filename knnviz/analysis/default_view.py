"""A good first picture: which two columns to plot, and where to put the query."""

from itertools import combinations

import numpy as np

from knnviz.analysis.projection import grid_points
from knnviz.analysis.validation.curve import score
from knnviz.analysis.validation.folds import SEED, make_folds
from knnviz.analysis.validation.searches import Validation
from knnviz.engine.features import Features, encode_features
from knnviz.engine.metrics import Distance, minkowski
from knnviz.engine.scaling import fit_scaler
from knnviz.engine.search.index import Index
from knnviz.engine.target import Target

_ROWS = 600
_CANDIDATES = 6
_K = 10
# A column with fewer values than this piles its points into a few lines.
_FEW_VALUES = 8


def informative_pair(features: Features, target: Target) -> tuple[str, str] | None:
    """The two well-spread numeric columns on which KNN does best, judged on a sample."""
    rows = np.random.default_rng(SEED).permutation(target.known)[:_ROWS]
    sample = features.numbers[rows]
    target = target.take(rows)
    numbers = fit_scaler(sample, "standard").apply(sample)
    spread = [i for i, column in enumerate(numbers.T) if len(np.unique(column)) >= _FEW_VALUES]
    if len(spread) < 2:
        return None
    folds = make_folds("loo", target)

    def error(pair: tuple[int, ...]) -> float:
        validation = Validation(encode_features(numbers[:, pair]), target, Distance(), folds, _K)
        return score(validation, "uniform").error[_K // 2 :].mean()

    candidates = sorted(sorted(spread, key=lambda i: -_association(numbers[:, i], target))[:_CANDIDATES])
    x, y = min(combinations(candidates, 2), key=error)
    names = features.schema.names
    numeric = features.schema.numeric
    return names[numeric[x]], names[numeric[y]]


def _association(column: np.ndarray, target: Target) -> float:
    """The variance of a standardised column that lies between classes, or between fifths of the target."""
    groups = target.classes
    if target.is_regression:
        groups = np.searchsorted(np.quantile(target.values, [0.2, 0.4, 0.6, 0.8]), target.values)
    return float((np.bincount(groups, column) ** 2 / np.maximum(np.bincount(groups), 1)).sum())


def first_query(positions: np.ndarray, target: Target | None) -> list[float]:
    """A central place, clear of the markers, among neighbours who disagree. No metric setting moves it."""
    rows = np.arange(0, len(positions), -(-len(positions) // _ROWS))
    low = np.quantile(positions[rows], 0.01, axis=0)
    spans = np.ptp(np.quantile(positions[rows], [0.01, 0.99], axis=0), axis=0)
    sizes = np.where(spans > 0, spans, 1)
    points = np.clip((positions[rows] - low) / sizes, -9, 9)
    steps = np.linspace(0.113, 0.893, 27)
    places = grid_points(steps, steps) * (spans > 0)
    neighbors = Index(points, minkowski(2, 2)).search(places, min(5, len(rows)))
    merit = -np.abs(neighbors.distances[:, 0] - 0.07) - 0.05 * np.hypot(
        *(places - np.median(points, axis=0)).T
    )
    if target:
        merit += 0.04 * (np.ptp(target.classes[rows][neighbors.rows], axis=1) > 0)
    return rounded_place(low, sizes, places[merit.argmax()])


def rounded_place(low: np.ndarray, sizes: np.ndarray, shares: np.ndarray) -> list[float]:
    """The place at these shares of a box, with just the digits that its size calls for."""
    place = low + shares * sizes
    digits = 2 - np.floor(np.log10(np.where(sizes > 0, sizes, 1))).astype(int)
    return [round(float(value), int(count)) for value, count in zip(place, digits, strict=True)]
