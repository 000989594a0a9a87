"""Pooling errors over held-out rows."""

from dataclasses import dataclass

import numpy as np

from knnviz.analysis.validation.searches import Validation
from knnviz.engine.target import Target
from knnviz.errors import require_choice
from knnviz.text import rounded

SCORE_NAMES = {
    "error": "Error rate",
    "balanced_error": "Balanced error",
    "brier": "Brier score",
    "rmse": "RMSE",
    "mae": "MAE",
}
SCORINGS: dict[str | None, tuple[str, ...]] = {
    "classification": ("error", "balanced_error", "brier"),
    "regression": ("rmse", "mae"),
}


def scorings_for(target: Target) -> tuple[str, ...]:
    """The scorings that suit a target, the default first."""
    return SCORINGS["regression" if target.is_regression else "classification"]


@dataclass
class Pool:
    """Running sums of weighted losses, with a column for each k."""

    validation: Validation
    scoring: str
    width: int

    def __post_init__(self) -> None:
        target = self.validation.target
        folds = self.validation.held_out
        require_choice("scoring", self.scoring, scorings_for(target))
        # Losses are summed in units of the largest target, so that their squares cannot overflow.
        self._unit = 2.0 ** np.frexp(self._largest_target())[1] if target.is_regression else 1.0
        self._class_weights = np.ones(target.width)
        if self.scoring == "balanced_error":
            sizes = np.bincount(target.classes[np.concatenate(folds)], minlength=target.width)
            self._class_weights /= np.maximum(sizes, 1)
        self._rows = sum(map(len, folds))
        self._by_row = sum(len(rows) > 0 for rows in folds) == 1
        self._loss = np.zeros((len(folds), self.width))
        self._weight = np.zeros((len(folds), 1))
        self._moments = np.zeros((3, self.width))

    def _largest_target(self) -> float:
        sizes = np.abs(self.validation.target.values)
        return max(sizes[rows].max() for pair in self.validation.folds.pairs for rows in pair)

    def add(self, fold: int, rows: np.ndarray, predicted: np.ndarray) -> None:
        """Score predictions (rows, ks) or, for the Brier score, shares (rows, ks, classes).

        Values of k that any batch lacks are dropped.
        """
        self.width = width = min(self.width, predicted.shape[1])
        target = self.validation.target
        truth = target.truth[rows, None]
        weights = self._class_weights[target.classes[rows]]
        if target.is_regression:
            loss = (predicted[:, :width] - truth) / self._unit
            loss = loss * loss if self.scoring == "rmse" else np.abs(loss)
        elif self.scoring == "brier":
            loss = np.square(predicted[:, :width] - (truth == np.arange(target.width))[:, None]).sum(axis=2)
        else:
            loss = predicted[:, :width] != truth
        self._loss[fold, :width] += np.einsum("i,ij->j", weights, loss)
        self._weight[fold] += weights.sum()
        if self._by_row:
            self._moments[:, :width] += [np.einsum("i,ij->j", weights**2, loss**power) for power in range(3)]

    def error(self) -> np.ndarray:
        return self._finish(self._loss.sum(axis=0) / self._weight.sum())

    def std_error(self) -> np.ndarray:
        """From the spread between folds or, where there is only one, between its rows."""
        if not self._by_row:
            used = self._weight[:, 0] > 0
            errors = self._finish(self._loss[used] / self._weight[used]) / self._unit
            return errors.std(axis=0, ddof=1) / np.sqrt(used.sum()) * self._unit
        mean = self._loss.sum(axis=0) / self._weight.sum()
        zeroth, first, second = self._moments
        variance = np.maximum(second - 2 * mean * first + mean**2 * zeroth, 0) / self._weight.sum() ** 2
        spread = np.sqrt(variance * self._rows / max(self._rows - 1, 1))
        if self.scoring == "rmse":  # The delta method: the slope of the root.
            spread = np.divide(spread, 2 * np.sqrt(mean), out=np.zeros_like(mean), where=mean > 0)
        return spread[: self.width] * self._unit

    def _finish(self, mean_loss: np.ndarray) -> np.ndarray:
        return (np.sqrt(mean_loss) if self.scoring == "rmse" else mean_loss)[..., : self.width] * self._unit


def naive_guess(target: Target, scoring: str, rows: int) -> np.ndarray:
    """For `Pool.add`, what ignores the features: the mean, the commonest class, or the classes' shares."""
    if target.is_regression:
        return np.full((rows, 1), target.values.mean())
    sizes = np.bincount(target.classes, minlength=target.width)
    if scoring == "brier":
        return np.broadcast_to(sizes / sizes.sum(), (rows, 1, target.width))
    return np.full((rows, 1), sizes.argmax())


def format_error(error: float, scoring: str) -> str:
    if scoring == "brier":
        return f"{error:.4f}"
    return f"{error:.1%}" if scoring.endswith("error") else rounded(error)
