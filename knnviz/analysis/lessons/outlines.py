"""The lines along which values on a grid change sign, by marching squares."""

import numpy as np


def zero_lines(values: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """Shape (points, 2), with a row of NaN after each line. `values` is (y, x), both along `axis`."""
    size, flat = len(axis), values.ravel()
    edges = np.array(_chain(_crossings(values > 0)), dtype=int)
    start = np.maximum(edges, 0) // 2
    upright = np.maximum(edges, 0) % 2
    with np.errstate(invalid="ignore", divide="ignore"):  # Only at the gaps.
        along = flat[start] / (flat[start] - flat[start + np.where(upright, size, 1)]) * (axis[1] - axis[0])
        lines = np.c_[axis[start % size] + along * (1 - upright), axis[start // size] + along * upright]
    lines[edges < 0] = np.nan
    return lines


def _crossings(inside: np.ndarray) -> dict[int, int]:
    """For each edge by which a line enters a cell, the edge by which it leaves.

    Edge 2i runs right from grid point i, and edge 2i + 1 runs up from it.
    """
    size = len(inside)
    corners = np.stack([inside[:-1, :-1], inside[:-1, 1:], inside[1:, 1:], inside[1:, :-1]])
    y, x = np.nonzero(corners.any(axis=0) & ~corners.all(axis=0))
    corners = corners[:, y, x].T
    edges = 2 * (y * size + x)[:, None] + np.array([0, 3, 2 * size, 1])  # Anticlockwise, from the bottom.
    changes = corners != np.roll(corners, -1, axis=1)
    return dict(zip(edges[changes & corners].tolist(), edges[changes & ~corners].tolist(), strict=True))


def _chain(following: dict[int, int]) -> list[int]:
    """Edges in drawing order, with -1 after each line. Open lines go first, so that none starts midway."""
    edges = []
    for edge in [*sorted(following.keys() - following.values()), *following]:
        if edge in following:
            while edge in following:
                edges.append(edge)
                edge = following.pop(edge)
            edges += [edge, -1]
    return edges


def class_lines(second: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """The boundary of a true or false grid, with the grid's staircase eased by less than a cell."""
    lines = zero_lines(second - 0.5, axis)
    for _ in range(2):
        eased = (lines[:-2] + 2 * lines[1:-1] + lines[2:]) / 4
        lines[1:-1] = np.where(np.isnan(eased), lines[1:-1], eased)
    return lines
