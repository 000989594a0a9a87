"""The metrics. Each is a Minkowski norm on rows that may first be reshaped."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from knnviz.engine.kernels.records import LARGEST, SQUARES, SUM, Norm
from knnviz.engine.scaling import SCALINGS, fit_scaler
from knnviz.errors import InputError, require_choice

# Two distances are tied when they differ by at most this much of the larger.
TIE = 1e-9
TIE_RATIO = 1 / (1 - TIE)
_BLOCK = 2**16


def minkowski(p: float, width: int, unit: float = 1.0) -> Norm:
    """The norm of power p, from 1 to infinity, on `width` columns."""
    if p == 2:
        return Norm(SQUARES, 0.0, 1.0, True, unit, TIE_RATIO**2, 0.0)
    if p in (1, np.inf):
        return Norm(SUM if p == 1 else LARGEST, 0.0, 1.0, False, unit, TIE_RATIO, 0.0)
    if p < 2:
        return Norm(SUM, float(p), float(width ** (1 - 1 / p)), False, unit, TIE_RATIO, 0.0)
    return Norm(LARGEST, float(p), 1.0, False, unit, TIE_RATIO, 0.0)


def squares_safely(points: np.ndarray) -> bool:
    """Whether no difference between such values can overflow or vanish when squared."""
    values = points.reshape(-1)
    blocks = (np.abs(values[start : start + _BLOCK]) for start in range(0, len(values), _BLOCK))
    return not any(sizes.max() > 1e140 or ((sizes < 1e-130) & (sizes > 0)).any() for sizes in blocks)


def careful_euclidean(norm: Norm) -> Norm:
    """The same distance without squares, for values near the ends of float64's range."""
    return Norm(LARGEST, 2.0, 1.0, False, norm.unit, TIE_RATIO, norm.zero**0.5)


# The power of each metric's norm. Minkowski's is the user's p.
POWERS = {
    "euclidean": 2.0,
    "manhattan": 1.0,
    "chebyshev": np.inf,
    "minkowski": None,
    "cosine": 2.0,
    "mahalanobis": 2.0,
    "gower": 1.0,
    "learned": 2.0,
}
# Those that need no target.
METRICS = tuple(metric for metric in POWERS if metric != "learned")
# These metrics scale the columns in their own way.
FIXED_SCALINGS = {"gower": "minmax", "learned": "standard"}
_EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Distance:
    """Everything that decides which rows are near."""

    metric: str = "euclidean"
    p: float = 2.0
    scaling: str | None = None

    def __post_init__(self) -> None:
        require_choice("metric", self.metric, tuple(POWERS))
        require_choice("scaling", self.scaling, SCALINGS)
        if not isinstance(self.p, Real) or not 1 <= self.p < np.inf:
            raise InputError(f"p is {self.p!r}. Give a finite number, 1 or more; for infinity use chebyshev.")
        if self.p != 2 and self.metric != "minkowski":
            raise InputError(
                f"p is {self.p}, but only minkowski takes a p. Set metric='minkowski', or leave p out."
            )

    @property
    def scaling_used(self) -> str | None:
        return FIXED_SCALINGS.get(self.metric, self.scaling)

    @property
    def power(self) -> float:
        return POWERS[self.metric] or float(self.p)


# Takes prepared rows and their row numbers, and returns the rows that the norm measures.
Reshape = Callable[[np.ndarray, np.ndarray], np.ndarray]


def fit_metric(distance: Distance, prepared: np.ndarray, columns: int) -> tuple[Norm, Reshape | None]:
    """The norm and reshaping for prepared training rows that stand for `columns` original columns."""
    width = prepared.shape[1]
    norm = minkowski(distance.power, width, unit=1 / columns if distance.metric == "gower" else 1.0)
    if distance.metric == "cosine":  # Half the squared distance between unit rows.
        return norm._replace(root=False, unit=0.5, tie=TIE_RATIO, zero=(16 * _EPSILON) ** 2), _unit_rows
    if distance.metric == "mahalanobis":
        whiten = _Whitening(prepared)
        return norm._replace(zero=whiten.noise**2), whiten
    return norm, None


def _unit_rows(prepared: np.ndarray, rows: np.ndarray) -> np.ndarray:
    largest = np.abs(prepared).max(axis=1, keepdims=True)
    if not largest.all():
        raise InputError(
            f"Cosine distance cannot use row {rows[largest.argmin()]}: after scaling, if any, it is all zeros, "
            "so it has no direction. Remove it, or choose another metric or scaling."
        )
    shrunk = prepared / largest
    return shrunk / np.sqrt(np.einsum("ij,ij->i", shrunk, shrunk))[:, None]


class _Whitening:
    """Reshapes rows so that Euclidean distance is Mahalanobis distance, each axis staying close to its column."""

    def __init__(self, prepared: np.ndarray) -> None:
        # Rank is judged on standardised columns, so that one in small units is not mistaken for none.
        self.scaler = fit_scaler(prepared, "standard")
        standard = self.scaler.apply(prepared)
        variances, axes = np.linalg.eigh(standard.T @ standard / max(len(standard) - 1, 1))
        real = variances > max(variances[-1], 1) * len(variances) * 64 * _EPSILON
        rows, width = prepared.shape
        if real.sum() >= rows - 1 > 1:  # The rows then span a simplex with equal sides.
            raise InputError(
                f"Mahalanobis distance needs more rows: with {rows:,} training rows and {width:,} columns, every "
                "distance between them comes out equal. Use fewer columns, or another metric."
            )
        self.matrix = axes[:, real] / np.sqrt(variances[real]) @ axes[:, real].T
        if not real.all():
            # The pseudo-inverse ignores what is perpendicular to the data in the columns' own units.
            unit = self.scaler.unit[:, None] / self.scaler.unit.max()
            flat = np.where(np.abs(axes[:, ~real]) > 1e-9, axes[:, ~real], 0)
            across, _ = np.linalg.qr(flat / unit)
            self.matrix -= (unit * across) @ ((across / unit).T @ self.matrix)
        self.noise = float(16 * _EPSILON * len(variances) * np.abs(self.matrix).max())

    def __call__(self, prepared: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self.scaler.apply(prepared) @ self.matrix
