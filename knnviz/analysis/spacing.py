"""Distance against k: the curve for data that has no target."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class DistanceCurve:
    """The distance from a row to its k-th neighbour: its median and quartiles over the rows."""

    k: np.ndarray
    low: np.ndarray
    median: np.ndarray
    high: np.ndarray


def distance_curve(distances: np.ndarray) -> DistanceCurve:
    low, median, high = np.percentile(distances, [25, 50, 75], axis=0)
    return DistanceCurve(np.arange(1, distances.shape[1] + 1), low, median, high)
