"""Directions for a picture in which each neighbour stands at its true distance from one row."""

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import pdist, squareform

# Only this many of the nearest are arranged. Each of the others stands beside the one that is most like it.
_MOST_ARRANGED = 60
# This share of the circle goes to keeping markers apart, and the rest to gaps between unlike ones.
_ROOM_SHARE = 0.8


def neighbor_angles(offsets: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """An angle in radians for each neighbour, given its offset and distance from the row, nearest first.

    Neighbours that differ from the row in a like way stand side by side, and a gap parts unlike groups.
    """
    sizes = np.abs(offsets).max(axis=1, keepdims=True)
    directions = np.divide(offsets, sizes, out=np.zeros_like(offsets), where=sizes > 0)
    directions /= np.maximum(np.sqrt(np.square(directions).sum(axis=1, keepdims=True)), 1)
    arranged, others = directions[:_MOST_ARRANGED], directions[_MOST_ARRANGED:]
    count = len(arranged)
    if count < 3:
        return np.pi / 2 + np.pi * np.arange(count)
    apart = pdist(arranged)
    order = leaves_list(linkage(apart, "average", optimal_ordering=True))
    gaps = np.square(squareform(apart)[order, np.roll(order, 1)])
    # The very nearest have larger markers and names, on smaller circles, so they need more of an angle.
    radii = np.maximum(distances[:count] / (distances[count - 1] or 1), 0.4)
    needs = ((1 + 3 / (1 + (np.arange(count) / 8) ** 4)) / radii)[order]
    room = (needs + np.roll(needs, 1)) / 2 / needs.sum()
    steps = _ROOM_SHARE * room + (1 - _ROOM_SHARE) * (gaps / gaps.sum() if gaps.any() else room)
    angles = np.empty(count)
    angles[order] = 2 * np.pi * np.cumsum(steps)
    angles += np.pi / 3 - angles[0]  # The nearest is always in the same direction.
    # Multiples of the golden ratio spread evenly, however many there are.
    nudges = ((np.arange(len(others)) * 0.618) % 1 - 0.5) * 4 * np.pi / count
    return np.r_[angles, angles[(others @ arranged.T).argmax(axis=1)] + nudges] % (2 * np.pi)
