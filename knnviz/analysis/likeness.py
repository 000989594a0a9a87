"""In which columns a row's neighbours are like it, and in which they differ."""

from dataclasses import dataclass

import numpy as np

from knnviz.engine.preprocessing import Preprocessor

MOST_NAMED = 3
_SAMPLE = 100
# Neighbours are like a row in a column when their term in the distance is under this much of other rows'.
_ALIKE = 0.12


@dataclass(frozen=True, eq=False)
class Likeness:
    """Shape (ks, columns): how much nearer the neighbours are in each column than other rows, or 0."""

    gains: np.ndarray

    def most_alike(self, k: int) -> np.ndarray:
        """The positions of the few columns that most set the row and its neighbours apart from the rest."""
        gains = self.gains[min(k, len(self.gains)) - 1]
        first = np.argsort(-gains, kind="stable")[:MOST_NAMED]
        return first[gains[first] > 0]


def measure_likeness(preprocessor: Preprocessor, point: np.ndarray, neighbors: np.ndarray) -> Likeness:
    """`neighbors` are points, nearest first. They are compared with an even sample of the training rows."""
    others = preprocessor.points[:: -(-len(preprocessor.points) // _SAMPLE)]
    sizes = np.abs(preprocessor.differences(np.vstack([neighbors, others]), point))
    sizes = (sizes / (sizes.max() or 1)) ** min(preprocessor.distance.power, 2)
    starts = np.flatnonzero(np.diff(preprocessor.sources, prepend=-1))
    terms = np.zeros((len(sizes), len(preprocessor.schema.names)))
    terms[:, preprocessor.sources[starts]] = np.add.reduceat(sizes, starts, axis=1)
    near = np.cumsum(terms[: len(neighbors)], axis=0) / np.arange(1, len(neighbors) + 1)[:, None]
    # Capped, or a few odd rows would make it remarkable to share what nearly every row has.
    of_others = np.sort(terms[len(neighbors) :], axis=0)
    usual = np.minimum(of_others, of_others[2 * len(of_others) // 3]).mean(axis=0)
    return Likeness(np.where(near <= _ALIKE * usual, usual - near, 0))
