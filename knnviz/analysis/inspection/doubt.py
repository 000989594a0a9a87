"""The chance that each label is wrong.

Two witnesses speak for each class, neither having seen the row's own label: its neighbours, and a linear
boundary through the whole table. How far to believe each, and how many labels are random, is fitted.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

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
# The prior: a percentage of random labels that is no surprise,
# and the belief that each witness earns where classes are clear.
_USUAL_NOISE = 16.0
_CLEAR_BELIEF, _BELIEF_SPREAD = np.array([8.0, 1.0]), np.array([1.0, 1.0])

# The log chance of each class for the given rows, shape (rows, classes).
Witness = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Panel:
    """The rows that are fitted to: from each class an even spread, weighted to stand for the rest."""

    rows: np.ndarray
    weights: np.ndarray
    folds: np.ndarray  # of every row, on the panel or not


def doubt_labels(graph: Graph, target: Target) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the chance that its label is wrong, and the likeliest other class."""
    panel, shares = _panel(graph, target), _shares(target)
    trust = np.ones(len(target.classes))
    with serial_blas():
        votes = graph.poll(graph.balancing_weights, target, trust)
        doubt, _ = _weigh(votes, lambda rows: np.tile(np.log(shares), (len(rows), 1)), target, panel)
        # Wrong labels mislead both witnesses, so a second hearing discounts the rows just doubted.
        trust = 1 - doubt
        votes = graph.poll(graph.balancing_weights, target, trust)
        return _weigh(votes, _boundary(graph, target, panel, trust), target, panel)


def _shares(target: Target) -> np.ndarray:
    return np.bincount(target.classes) / len(target.classes)


def _panel(graph: Graph, target: Target) -> Panel:
    order, sizes = np.lexsort((graph.places, target.classes)), np.bincount(target.classes)
    folds, chosen = np.arange(len(order)) % _FOLDS, []
    most = len(order) if len(order) <= _FITTING_ROWS else max(_FOLDS, _FITTING_ROWS // target.width)
    for end, size in zip(np.cumsum(sizes), sizes, strict=True):
        chosen.append(np.linspace(end - size, end - 1, min(size, most)).round().astype(int))
    at = np.concatenate(chosen)
    folds[at] = np.arange(len(at)) % _FOLDS
    weights = (sizes / np.minimum(sizes, most))[target.classes[order[at]]]
    return Panel(order[at], weights / weights.mean(), folds[np.argsort(order)])


def _boundary(graph: Graph, target: Target, panel: Panel, trust: np.ndarray) -> Witness:
    """Logistic regression on standardised points, fitted for each fold on the others."""
    points = fit_scaler(graph.index.points, "standard").apply(graph.index.points)
    fitted = []
    for fold in range(_FOLDS):
        progress.report(fold / _FOLDS)
        others = panel.folds[panel.rows] != fold
        rows, weights = panel.rows[others], (panel.weights * trust[panel.rows])[others]
        fitted.append(_logistic(points[graph.places[rows]], target.take(rows), weights))

    def witness(rows: np.ndarray) -> np.ndarray:
        scores = np.empty((len(rows), target.width))
        for fold, (slopes, intercepts) in enumerate(fitted):
            at = panel.folds[rows] == fold
            scores[at] = points[graph.places[rows[at]]] @ slopes.T + intercepts
        return np.maximum(log_softmax(scores, axis=1), _LEAST_LOG_CHANCE)

    return witness


def _logistic(points: np.ndarray, target: Target, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A row of slopes and an intercept for every class, met or not."""
    from sklearn.linear_model import LogisticRegression

    slopes, intercepts = np.zeros((target.width, points.shape[1])), np.full(target.width, -np.inf)
    met = np.unique(target.classes)
    intercepts[met] = 0
    if len(met) > 1:
        with warnings.catch_warnings():  # A rough fit will do: it is believed as far as it earns.
            # No wider, because threads that overlap here can leave a filter in place.
            warnings.filterwarnings("ignore", "lbfgs failed to converge|The number of unique classes")
            # Lighter rows mean a stronger penalty, whose own parameter differs between scikit-learn's releases.
            model = LogisticRegression(tol=1e-3, max_iter=50).fit(points, target.classes, 0.3 * weights)
        free = met[-len(model.coef_) :]  # Of two classes, only the second has slopes.
        slopes[free], intercepts[free] = model.coef_, model.intercept_
    return slopes, intercepts


def _weigh(votes: csr_array, witness: Witness, target: Target, panel: Panel) -> tuple[np.ndarray, np.ndarray]:
    def evidence(rows: np.ndarray) -> np.ndarray:
        return np.stack([votes[rows].toarray(), witness(rows)])

    count, shares = len(target.classes), _shares(target)
    noise, *belief = _fit(evidence(panel.rows), target.classes[panel.rows], shares, panel.weights)
    doubt, rival = np.empty(count), np.empty(count, int)
    for rows in np.array_split(np.arange(count), 1 + count * target.width // BATCH_CELLS):
        chances = softmax(np.tensordot(belief, evidence(rows), 1), axis=1)
        own = np.arange(len(rows)), target.classes[rows]
        by_accident = noise * shares[own[1]]
        doubt[rows] = by_accident * (1 - chances[own]) / ((1 - noise) * chances[own] + by_accident)
        # There is no case unless another class fits better, and the evidence halves the label's chance.
        doubt[rows[chances[own] >= np.minimum(chances.max(axis=1), shares[own[1]] / 2)]] = 0
        chances[own] = -1
        rival[rows] = chances.argmax(axis=1)
    return doubt, rival


def _fit(evidence: np.ndarray, classes: np.ndarray, shares: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The likeliest share of random labels, then the belief due to each witness.

    Random labels are drawn as often as each class occurs, so that being rare is no ground for doubt.
    """
    own = np.arange(len(classes)), classes
    for_own, share = evidence[:, own[0], own[1]], shares[classes]

    def loss(guess: np.ndarray) -> tuple[float, np.ndarray]:
        noise, belief = guess[0] / 100, guess[1:]  # As a percentage, so that all three are of one size.
        chances = softmax(np.tensordot(belief, evidence, 1), axis=1)
        genuine = (1 - noise) * chances[own]
        likelihood = genuine + noise * share
        by_noise = weights @ ((share - chances[own]) / likelihood) / 100
        by_belief = (for_own - np.einsum("wic,ic->wi", evidence, chances)) @ (weights * genuine / likelihood)
        penalty, slopes = _prior(guess)
        return penalty - weights @ np.log(likelihood), slopes - np.r_[by_noise, by_belief]

    # Strays can be put down to noise or to overlap, and each account has its own optimum.
    starts, bounds = ([5, *_CLEAR_BELIEF], [0.1, 1, 1]), [(0.1, 60), (0, 50), (0, 50)]
    fits = [minimize(loss, start, jac=True, bounds=bounds) for start in starts]
    return min(fits, key=lambda fit: fit.fun).x / [100, 1, 1]


def _prior(guess: np.ndarray) -> tuple[float, np.ndarray]:
    """A penalty and its slopes. A few strays among clear classes are noise; a great many are overlap."""
    noise, excess = guess[0] / _USUAL_NOISE, (guess[1:] - _CLEAR_BELIEF) / _BELIEF_SPREAD
    # The logarithm stops a small table from proving that it has no noise at all.
    penalty = noise**4 - np.log(noise) / 4 + np.log1p(excess**2).sum()
    by_noise = (4 * noise**3 - 1 / (4 * noise)) / _USUAL_NOISE
    return penalty, np.r_[by_noise, 2 * excess / (1 + excess**2) / _BELIEF_SPREAD]
