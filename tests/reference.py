"""The rules of computation in plain NumPy, with the whole distance matrix."""

import numpy as np


def distances(X, Q, metric="euclidean", p=2):
    differences = np.abs(Q[:, None] - X[None])
    power = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "minkowski": p}[metric]
    return np.linalg.norm(differences, ord=power, axis=2)


def ties(row):
    """Groups of tied row numbers, nearest first. An infinite distance is a row left out."""
    left = [i for i in np.argsort(row) if np.isfinite(row[i])]
    while left:
        size = sum(row[i] - row[left[0]] <= 1e-9 * row[i] for i in left)
        yield sorted(left[:size])
        left = left[size:]


def nearest(row, k):
    listed = []
    for group in ties(row):
        listed += group
        if len(listed) >= k:
            return listed[:k]


def weights_of(row, k, weights):
    votes = np.zeros(len(row))
    for group in ties(row):
        votes[group] = min(1, k / len(group))
        k -= len(group)
        if k <= 0:
            break
    if weights == "distance":
        votes = votes * (row == 0) if (row == 0).any() else votes / row
    return votes / votes.sum()
