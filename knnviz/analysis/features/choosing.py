"""Choosing columns one at a time, from one set of training rows."""

import numpy as np

from knnviz.analysis.validation.sampling import sample_by_class
from knnviz.analysis.validation.searches import Validation
from knnviz.engine.class_weights import class_weights
from knnviz.engine.kernels.trial import try_columns
from knnviz.engine.scaling import fit_scaler

# So many rows are predicted, from so many, to rank the columns.
_QUERIES, _VOTERS = 600, 2000
# Fewer neighbours rank columns by luck.
_FEWEST_NEIGHBORS = 5


class Chooser:
    """Adds the column that most lowers a leave-one-out vote's Brier score or absolute error, until none does."""

    def __init__(self, validation: Validation, rows: np.ndarray, scoring: str) -> None:
        target, distance = validation.target.take(rows), validation.distance
        voters = _sampled(target.classes, _VOTERS)
        queries = voters[_sampled(target.classes[voters], _QUERIES)]
        picked = np.r_[queries, np.setdiff1d(voters, queries)]
        features, self._target = validation.features.take(rows[picked]), target.take(picked)
        # A sample favours rare classes, which these weights undo.
        asked = target.take(queries)
        counts = np.ones(target.width) if scoring == "balanced_error" else target.sizes
        self._query_weights = (counts / np.maximum(asked.sizes, 1))[asked.classes]
        strengths = class_weights(target)[0] * target.sizes / np.maximum(self._target.sizes, 1)
        self._strengths = strengths[self._target.classes]

        numbers = fit_scaler(features.numbers, distance.scaling_used).apply(features.numbers)
        numbers = numbers - numbers[0]
        unit = max(np.abs(numbers).max(initial=0), 1)  # So that 32 bits hold the squares.
        schema = features.schema
        self._columns = np.empty((len(schema.names), len(picked)), np.float32)
        self._columns[schema.numeric], self._columns[list(schema.levels)] = numbers.T / unit, features.codes.T
        self._is_squared = distance.power >= 2
        self._mismatches = np.zeros(len(schema.names), np.float32)
        mismatch = (1 if distance.metric == "gower" else 2) / unit / (unit if self._is_squared else 1)
        self._mismatches[list(schema.levels)] = max(mismatch, 1e-30)

        self._k = min(max(validation.max_k, _FEWEST_NEIGHBORS), len(picked) - 1)
        self._distances = np.zeros((len(queries), len(picked)), np.float32)
        self._loss = np.inf
        self.chosen: list[int] = []
        self.is_done = False

    def add_next(self) -> None:
        if self.is_done:
            return
        candidates = np.setdiff1d(np.arange(len(self._columns)), self.chosen)
        losses = self._losses(candidates) if self._k else np.zeros(1)
        if losses.min() < self._loss * (1 - 1e-9):
            best, self._loss = int(candidates[losses.argmin()]), losses.min()
            gaps = np.abs(self._columns[best, : len(self._distances), None] - self._columns[best])
            mismatch = self._mismatches[best]
            self._distances += (
                mismatch * (gaps > 0) if mismatch else gaps * gaps if self._is_squared else gaps
            )
            self.chosen.append(best)
            self.is_done = len(candidates) == 1
        else:
            self.is_done = True

    def _losses(self, candidates: np.ndarray) -> np.ndarray:
        order, target = self._distances.argsort(axis=1), self._target
        so_far = np.sort(self._distances, axis=1)
        values = target.values / (np.abs(target.values).max() or 1)
        scratch = np.empty(self._k), np.empty(order.shape[1]), np.empty(target.width)
        losses = np.empty((len(candidates), len(order)))
        rules = self._columns, self._mismatches, self._is_squared, candidates
        try_columns(*rules, order, so_far, target.classes, values, self._strengths, *scratch, losses)
        # A few wild targets would otherwise decide which column comes next.
        return (np.sqrt(losses) if target.is_regression else losses) @ self._query_weights


def _sampled(classes: np.ndarray, most: int) -> np.ndarray:
    return np.flatnonzero(sample_by_class(classes, most)) if len(classes) > most else np.arange(len(classes))
