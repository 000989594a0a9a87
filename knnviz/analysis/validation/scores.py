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
# The best of many values of k gains one standard error by luck alone, so a clear gain is more than that.
CLEAR_MARGIN = 2


def scorings_for(target: Target) -> tuple[str, ...]:
    """The scorings that suit a target, the default first."""
    return SCORINGS["regression" if target.is_regression else "classification"]


@dataclass(frozen=True, eq=False)
class Estimate:
    """One model's error."""

    error: float
    std_error: float
    fold_errors: np.ndarray

    def noise_of_gap(self, other: "Estimate") -> float:
        """The standard error of the difference. Some folds are hard for every model, so they are paired."""
        if len(self.fold_errors) == 1:
            return float(np.hypot(self.std_error, other.std_error))
        unit = max(self.error, other.error) or 1.0
        gaps = (other.fold_errors - self.fold_errors) / unit
        return float(gaps.std(ddof=1) / np.sqrt(len(gaps)) * unit)

    def is_clearly_below(self, other: "Estimate") -> bool:
        noise = self.noise_of_gap(other)
        return bool(self.error + CLEAR_MARGIN * noise < other.error * (1 - 1e-12))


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
        self._class_weights = self.validation.sample_weights
        if self.scoring == "balanced_error":
            self._class_weights = 1 / np.maximum(target.take(np.concatenate(folds)).sizes, 1)
        self._rows = self.validation.scored_count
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

    def fold_errors(self) -> np.ndarray:
        used = self._weight[:, 0] > 0
        return self._finish(self._loss[used] / self._weight[used])

    def estimate(self) -> Estimate:
        """Of the first column."""
        return Estimate(float(self.error()[0]), float(self.std_error()[0]), self.fold_errors()[:, 0])

    def std_error(self) -> np.ndarray:
        """From the spread between folds or, where there is only one, between its rows."""
        if not self._by_row:
            errors = self.fold_errors() / self._unit
            return errors.std(axis=0, ddof=1) / np.sqrt(len(errors)) * self._unit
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
    sizes = target.sizes
    if scoring == "brier":
        return np.broadcast_to(sizes / sizes.sum(), (rows, 1, target.width))
    return np.full((rows, 1), sizes.argmax())


def score_name(scoring: str) -> str:
    """As it is written inside a sentence."""
    name = SCORE_NAMES[scoring]
    return name if name.isupper() or scoring == "brier" else name.lower()


def format_error(error: float, scoring: str) -> str:
    return format_alike([error], scoring)[0]


def format_estimate(error: float, std_error: float, scoring: str) -> str:
    """Both to the same decimal place."""
    return " ± ".join(format_alike([error, std_error], scoring))


def format_alike(values: list[float], scoring: str) -> list[str]:
    """With the decimal places that suit the first, or more where a value would otherwise read as none or all."""
    is_percent = scoring.endswith("error")
    values = [100 * value if is_percent else value for value in values]
    if values[0] and not 1e-6 < values[0] < 1e15:
        return [rounded(value) + "%" * is_percent for value in values]
    if is_percent:
        places = max(1, _first_digit(values[0]) + 1, _first_digit(100 - values[0]))
    else:
        places = 4 if scoring == "brier" else _first_digit(values[0]) + 3
    # A spread of a millionth of the error is only rounding.
    places = max(0, places, *(_first_digit(value) for value in values if value > 1e-6 * values[0]))
    return [
        (f"{value:,.{places}f}" if value < 1e15 else rounded(value)) + "%" * is_percent for value in values
    ]


def _first_digit(value: float) -> int:
    """The decimal place of a number's first figure: 2 for 0.08, and -1 for 80."""
    return -int(f"{value:.3e}".partition("e")[2]) if value > 1e-12 else 0
