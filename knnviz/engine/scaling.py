"""Filling missing values in numeric columns, and scaling them."""

from dataclasses import dataclass, field, replace

import numpy as np

SCALINGS = (None, "standard", "minmax")


@dataclass(frozen=True, eq=False)
class Scaler:
    """A value becomes (value - centre) / unit, and a missing value first becomes the training median."""

    training: np.ndarray
    centre: np.ndarray
    unit: np.ndarray
    noise: np.ndarray  # how far rounding alone moves a constant column
    identity: bool
    _medians: dict[int, float] = field(default_factory=dict)

    def fill(self, numbers: np.ndarray) -> np.ndarray:
        missing = np.isnan(numbers)
        if not missing.any():
            return numbers
        medians = [
            self._median(column) if wanted else 0.0 for column, wanted in enumerate(missing.any(axis=0))
        ]
        return np.where(missing, medians, numbers)

    def _median(self, column: int) -> float:
        if column not in self._medians:
            present = self.training[~np.isnan(self.training[:, column]), column]
            self._medians[column] = np.median(present) if len(present) else 0.0
        return self._medians[column]

    def apply(self, numbers: np.ndarray) -> np.ndarray:
        filled = self.fill(numbers)
        if self.identity:
            return filled
        with np.errstate(over="ignore"):
            scaled = filled - self.centre
            scaled /= self.unit
        if self.noise.any():
            scaled[np.abs(scaled) <= self.noise] = 0
        return scaled


def fit_scaler(numbers: np.ndarray, scaling: str | None) -> Scaler:
    zeros = np.zeros(numbers.shape[1])
    scaler = Scaler(numbers, zeros, zeros + 1, zeros, identity=True)
    if scaling:
        centre, unit, noise = _extent(scaler.fill(numbers), scaling)
        scaler = replace(scaler, centre=centre, unit=unit, noise=noise, identity=False)
    empty = np.isnan(numbers[0])
    empty[empty] = np.isnan(numbers[:, empty]).all(axis=0)
    # A column with no training value says nothing, whatever a query holds there.
    return (
        replace(scaler, unit=np.where(empty, np.inf, scaler.unit), identity=False) if empty.any() else scaler
    )


def _extent(numbers: np.ndarray, scaling: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    columns = np.array(numbers.T, order="C")
    low, high = columns.min(axis=1), columns.max(axis=1)
    # A column that varies only by rounding is constant: scaling it up would turn noise into distance.
    constant = high - low <= 4 * np.finfo(float).eps * np.maximum(-low, high)
    span = np.where(constant, 1.0, high - low)
    noise = np.where(constant, high - low, 0.0)
    if scaling == "minmax":
        return low, span, noise
    columns -= low[:, None]
    columns /= span[:, None]  # From 0 to 1, where squares neither overflow nor vanish.
    mean = columns.mean(axis=1)
    columns -= mean[:, None]
    deviation = np.sqrt(np.square(columns, out=columns).mean(axis=1))
    return low + mean * span, np.where(constant, 1.0, deviation * span), noise
