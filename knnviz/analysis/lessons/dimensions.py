"""What columns of pure noise do to neighbours."""

from dataclasses import dataclass

import numpy as np

from knnviz.analysis.lessons.fitting import search, two_classes
from knnviz.engine.votes import vote

ROWS = 200
TESTS = 500
MOST_K = 25
NOISE_COLUMNS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
# The classes' centres lie this far either side of 0 in both useful columns. Every column has noise of size 1.
OFFSET = 1.1


@dataclass(frozen=True, eq=False)
class Crowding:
    """The last four arrays have an entry for each count in NOISE_COLUMNS."""

    points: np.ndarray  # (rows, 2) the useful columns
    classes: np.ndarray
    query: np.ndarray  # (2,) one test point
    neighbors: np.ndarray  # (counts, k) of that point
    error: np.ndarray  # (counts, k) on the test points
    nearest: np.ndarray  # (counts,) a test point's least distance over its mean distance, averaged
    farthest: np.ndarray  # (counts,) likewise its greatest


def add_noise() -> Crowding:
    classes = np.arange(ROWS + TESTS) % 2
    table = np.random.default_rng(0).normal(size=(len(classes), 2 + NOISE_COLUMNS[-1]))
    table[:, :2] += OFFSET * (2 * classes[:, None] - 1)
    target = two_classes(classes[:ROWS])
    tests = table[ROWS:]
    example = search(tests[:, :2], None, np.full((1, 2), OFFSET), 1).rows[0, 0]  # Typical of its class.
    measured = []
    for count in NOISE_COLUMNS:
        neighbors = search(table[:ROWS, : 2 + count], target, tests[:, : 2 + count], ROWS)
        wrong = vote(neighbors, target, "uniform").predicted[:, :MOST_K] != classes[ROWS:, None]
        relative = (neighbors.distances / neighbors.distances.mean(axis=1, keepdims=True)).mean(axis=0)
        measured.append((neighbors.rows[example, :MOST_K], wrong.mean(axis=0), relative[0], relative[-1]))
    columns = map(np.array, zip(*measured, strict=True))
    return Crowding(table[:ROWS, :2].copy(), classes[:ROWS], tests[example, :2].copy(), *columns)
