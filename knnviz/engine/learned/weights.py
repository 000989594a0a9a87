"""Tuning a weight for each group of columns, so that a soft vote of the other rows predicts each row well."""

import numpy as np

# So many rows are predicted, from so many.
_QUERIES, _VOTERS = 600, 1000
_STEPS = 14
# How strongly the logarithm of a column's weight, and of the axis's, is pulled to where it started.
_PULL, _PULL_ON_AXIS = 2.0, 0.4
_FIRST_SHARPNESS = 5.0
# Keeps the slope finite at a distance of 0.
_LEAST_SQUARE = 0.05
# Without this, where few rows are wrong, any column that happened to mend one would get a large weight.
_LEAST_LOSS = 0.15


def fit_weights(
    points: np.ndarray, groups: np.ndarray, responses: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """`groups` gives each column's group, of which the last is the axis. The rows are in random order."""
    from scipy.optimize import minimize

    if len(points) < 3:
        return start
    voters, responses = points[:_VOTERS] - points.mean(axis=0), responses[:_VOTERS]
    pulls = np.r_[np.full(len(start) - 1, _PULL), _PULL_ON_AXIS] / min(len(voters), _QUERIES)

    def objective(logs: np.ndarray) -> tuple[float, np.ndarray]:
        """The first value sharpens the vote as a whole, and the others move the weights."""
        loss, slopes = _soft_vote_loss(voters * (start * np.exp(logs[0] + logs[1:]))[groups], responses)
        slopes = np.bincount(groups, slopes, len(start)) / (loss + _LEAST_LOSS)
        value = np.log(loss + _LEAST_LOSS) + pulls @ np.square(logs[1:])
        return value, np.r_[slopes.sum(), slopes + 2 * pulls * logs[1:]]

    first = np.r_[np.log(_FIRST_SHARPNESS), np.zeros(len(start))]
    options = {"maxfun": _STEPS, "maxiter": _STEPS, "ftol": 1e-5}
    logs = minimize(
        objective, first, jac=True, method="L-BFGS-B", bounds=[(-3, 5)] * len(first), options=options
    ).x
    return start * np.exp(logs[1:])


def _soft_vote_loss(points: np.ndarray, responses: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean squared error of votes weighted by exp(-distance), and its slope by each column's log weight."""
    queries, squares = points[:_QUERIES], np.square(points)
    count, norms = len(queries), squares.sum(axis=1)
    distances = (-2 * queries) @ points.T
    distances += norms[:count, None] + _LEAST_SQUARE
    distances += norms
    np.sqrt(np.maximum(distances, _LEAST_SQUARE, out=distances), out=distances)
    np.fill_diagonal(distances, np.inf)
    votes = distances.min(axis=1, keepdims=True) - distances
    np.exp(np.maximum(votes, -60, out=votes), out=votes)
    votes /= votes.sum(axis=1, keepdims=True)
    predicted = votes @ responses
    misses = predicted - responses[:count]
    # How much the loss falls as each pair's squared distance grows.
    pairs = (
        np.column_stack([misses, -(misses * predicted).sum(axis=1)])
        @ np.column_stack([responses, np.ones(len(points))]).T
    )
    pairs *= votes
    pairs /= distances
    summed = (
        pairs.sum(axis=1) @ squares[:count]
        + pairs.sum(axis=0) @ squares
        - 2 * (queries * (pairs @ points)).sum(axis=0)
    )
    return float(np.square(misses).sum() / count), -2 * summed / count
