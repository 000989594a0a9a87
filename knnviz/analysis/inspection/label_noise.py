"""The chance that each label is wrong.

Two predictors score each class, neither having seen the row's own label: a vote of its neighbours, and a
logistic regression on the table. A coefficient for each, and the share of labels that are random, are fitted.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax, softmax

from knnviz.analysis import progress
from knnviz.analysis.inspection.graph import Graph
from knnviz.engine.scaling import fit_scaler
from knnviz.engine.search.index import BATCH_CELLS
from knnviz.engine.target import Target
from knnviz.engine.threads import serial_blas

# The few fitted numbers settle long before this many rows. Every row is still judged.
_FITTING_ROWS = 3000
_FOLDS = 5
_LEAST_LOG_CHANCE = -15.0
# What "a few" wrong labels are: this many, but no more than this share.
_FEW, _FEW_SHARE = 4, 0.03
# The prior: a percentage of random labels that is no surprise,
# and the coefficient that each predictor gets where classes are clear.
_USUAL_NOISE = 16.0
_CLEAR_COEFFICIENTS = np.array([8.0, 1.0])
_COEFFICIENT_SPREAD = np.array([1.0, 1.0])

# The log chance of each class for the given rows, shape (rows, classes).
Predictor = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class FitSample:
    """The rows that are fitted to: from each class an even spread, weighted to stand for the rest."""

    rows: np.ndarray
    weights: np.ndarray
    folds: np.ndarray  # of every row, in the sample or not


class Verdicts(NamedTuple):
    """One entry for each row."""

    chance_wrong: np.ndarray
    # The same, were a few labels known to be wrong. Correcting the others lowers the first, but hardly this one.
    chance_among_others: np.ndarray
    suggested: np.ndarray  # the likeliest other class


def estimate_label_noise(graph: Graph, target: Target) -> Verdicts:
    sample = _fit_sample(graph, target)
    shares = _shares(target)
    trust = np.ones(len(target.classes))
    with serial_blas():
        votes = graph.poll(graph.balancing_weights, target, trust)
        chance_wrong, _, _ = _combine(
            votes, lambda rows: np.tile(np.log(shares), (len(rows), 1)), target, sample
        )
        # Wrong labels mislead both predictors, so a second pass gives less weight to rows that look wrong.
        trust = 1 - chance_wrong
        votes = graph.poll(graph.balancing_weights, target, trust)
        return _combine(votes, _linear_predictor(graph, target, sample, trust), target, sample)


def _shares(target: Target) -> np.ndarray:
    return np.bincount(target.classes) / len(target.classes)


def _fit_sample(graph: Graph, target: Target) -> FitSample:
    order = np.lexsort((graph.places, target.classes))
    sizes = np.bincount(target.classes)
    folds, chosen = np.arange(len(order)) % _FOLDS, []
    most = len(order) if len(order) <= _FITTING_ROWS else max(_FOLDS, _FITTING_ROWS // target.width)
    for end, size in zip(np.cumsum(sizes), sizes, strict=True):
        chosen.append(np.linspace(end - size, end - 1, min(size, most)).round().astype(int))
    at = np.concatenate(chosen)
    folds[at] = np.arange(len(at)) % _FOLDS
    weights = (sizes / np.minimum(sizes, most))[target.classes[order[at]]]
    return FitSample(order[at], weights / weights.mean(), folds[np.argsort(order)])


def _linear_predictor(graph: Graph, target: Target, sample: FitSample, trust: np.ndarray) -> Predictor:
    """Logistic regression on standardised points, fitted for each fold on the others."""
    points = fit_scaler(graph.index.points, "standard").apply(graph.index.points)
    fitted = []
    for fold in range(_FOLDS):
        progress.report(fold / _FOLDS)
        others = sample.folds[sample.rows] != fold
        rows = sample.rows[others]
        weights = (sample.weights * trust[sample.rows])[others]
        fitted.append(_logistic(points[graph.places[rows]], target.take(rows), weights))

    def predictor(rows: np.ndarray) -> np.ndarray:
        scores = np.empty((len(rows), target.width))
        for fold, (slopes, intercepts) in enumerate(fitted):
            at = sample.folds[rows] == fold
            scores[at] = points[graph.places[rows[at]]] @ slopes.T + intercepts
        return np.maximum(log_softmax(scores, axis=1), _LEAST_LOG_CHANCE)

    return predictor


def _logistic(points: np.ndarray, target: Target, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A row of slopes and an intercept for every class, met or not."""
    from sklearn.linear_model import LogisticRegression

    slopes = np.zeros((target.width, points.shape[1]))
    intercepts = np.full(target.width, -np.inf)
    met = np.unique(target.classes)
    intercepts[met] = 0
    if len(met) > 1:
        with warnings.catch_warnings():  # A rough fit will do: a poor one gets a small coefficient.
            # No wider, because threads that overlap here can leave a filter in place.
            warnings.filterwarnings("ignore", "lbfgs failed to converge|The number of unique classes")
            # Lighter rows mean a stronger penalty, whose own parameter differs between scikit-learn's releases.
            model = LogisticRegression(tol=1e-3, max_iter=50).fit(points, target.classes, 0.3 * weights)
        free = met[-len(model.coef_) :]  # Of two classes, only the second has slopes.
        slopes[free] = model.coef_
        intercepts[free] = model.intercept_
    return slopes, intercepts


def _combine(votes: csr_array, predictor: Predictor, target: Target, sample: FitSample) -> Verdicts:
    def evidence(rows: np.ndarray) -> np.ndarray:
        return np.stack([votes[rows].toarray(), predictor(rows)])

    count, shares = len(target.classes), _shares(target)
    noise, *coefficients = _fit(evidence(sample.rows), target.classes[sample.rows], shares, sample.weights)
    noises = np.array([[noise], [max(noise, min(_FEW / count, _FEW_SHARE))]])
    chance_wrong = np.empty((2, count))
    suggested = np.empty(count, int)
    for rows in np.array_split(np.arange(count), 1 + count * target.width // BATCH_CELLS):
        chances = softmax(np.tensordot(coefficients, evidence(rows), 1), axis=1)
        own = np.arange(len(rows)), target.classes[rows]
        by_accident = noises * shares[own[1]]
        chance_wrong[:, rows] = by_accident * (1 - chances[own]) / ((1 - noises) * chances[own] + by_accident)
        # A label is suspect only if another class fits better and its chance is under half its class's share.
        chance_wrong[:, rows[chances[own] >= np.minimum(chances.max(axis=1), shares[own[1]] / 2)]] = 0
        chances[own] = -1
        suggested[rows] = chances.argmax(axis=1)
    return Verdicts(chance_wrong[0], chance_wrong[1], suggested)


def _fit(evidence: np.ndarray, classes: np.ndarray, shares: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The likeliest share of random labels, then the coefficient of each predictor.

    Random labels are drawn as often as each class occurs, so that being rare does not make a label suspect.
    """
    own = np.arange(len(classes)), classes
    for_own = evidence[:, own[0], own[1]]
    share = shares[classes]

    def loss(guess: np.ndarray) -> tuple[float, np.ndarray]:
        noise, coefficients = guess[0] / 100, guess[1:]  # As a percentage, so that all three are of one size.
        chances = softmax(np.tensordot(coefficients, evidence, 1), axis=1)
        genuine = (1 - noise) * chances[own]
        likelihood = genuine + noise * share
        by_noise = weights @ ((share - chances[own]) / likelihood) / 100
        by_coefficients = (for_own - np.einsum("wic,ic->wi", evidence, chances)) @ (
            weights * genuine / likelihood
        )
        penalty, slopes = _prior(guess)
        return penalty - weights @ np.log(likelihood), slopes - np.r_[by_noise, by_coefficients]

    # Misfitting labels can be explained by noise or by overlap. Each is a local optimum, so start from both.
    starts = ([5, *_CLEAR_COEFFICIENTS], [0.1, 1, 1])
    bounds = [(0.1, 60), (0, 50), (0, 50)]
    fits = [minimize(loss, start, jac=True, bounds=bounds) for start in starts]
    return min(fits, key=lambda fit: fit.fun).x / [100, 1, 1]


def _prior(guess: np.ndarray) -> tuple[float, np.ndarray]:
    """A penalty and its slopes. A few misfits among clear classes are noise; a great many are overlap."""
    noise = guess[0] / _USUAL_NOISE
    excess = (guess[1:] - _CLEAR_COEFFICIENTS) / _COEFFICIENT_SPREAD
    # The logarithm stops a small table from proving that it has no noise at all.
    penalty = noise**4 - np.log(noise) / 4 + np.log1p(excess**2).sum()
    by_noise = (4 * noise**3 - 1 / (4 * noise)) / _USUAL_NOISE
    return penalty, np.r_[by_noise, 2 * excess / (1 + excess**2) / _COEFFICIENT_SPREAD]
