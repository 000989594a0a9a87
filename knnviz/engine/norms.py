"""The Minkowski family, as the kernels need it."""

import numpy as np

from knnviz.engine.kernels.records import LARGEST, SQUARES, SUM, Norm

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
