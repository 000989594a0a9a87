"""The neighbour search that feeds the checks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array

from knnviz.analysis import progress
from knnviz.analysis.validation.folds import SEED
from knnviz.engine.kernels.records import NeighborLists, Norm
from knnviz.engine.outliers import OUTLIER_NEIGHBORS
from knnviz.engine.search.index import Index, distinct_rows
from knnviz.engine.search.lists import blank
from knnviz.engine.target import Target
from knnviz.engine.threads import parallel_for, serial_blas

# How many neighbours count where a plain share is reported, and how many stand beside a row as evidence.
NEAREST = 5
_CHUNK_CELLS = 400_000
# A longer search goes in batches, so that it can report progress and be stopped.
_UNBROKEN_SECONDS = 3.0


@dataclass(frozen=True, eq=False)
class Graph:
    """Each distinct point's nearest others. Copies stand at one point, so that they cannot crowd a list."""

    index: Index
    neighbors: NeighborLists
    places: np.ndarray  # (rows,) the point at which each row stands

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of rows at each point."""
        return np.bincount(self.places)

    @cached_property
    def even_weights(self) -> csr_array:
        listed = self.neighbors.rows[:, :NEAREST]
        return _sparse(listed, np.full(listed.shape, 1 / max(listed.shape[1], 1)))

    @cached_property
    def balancing_weights(self) -> csr_array:
        """Weights under which a point's neighbours average to about the point itself.

        A plain vote leans to the side where rows are denser, which is wrong just where classes meet.
        """
        points = self.index.points
        listed = self.neighbors.rows
        weights = np.empty(listed.shape)

        def solve(part: slice) -> None:
            weights[part] = _balance(points[listed[part]] - points[part, None])

        if listed.size:
            with serial_blas():
                parallel_for(
                    solve, len(points), max(1, _CHUNK_CELLS // (listed.shape[1] * max(points.shape[1], 20)))
                )
        return _sparse(listed, weights)

    def poll(self, weights: csr_array, target: Target, values: np.ndarray) -> csr_array:
        """For each row, the weighted mean of the other rows' `values` by class. Shape (rows, classes)."""
        rows = np.arange(len(values))
        copies = self.sizes[self.places] - 1
        own = csr_array((values, (rows, target.classes)), shape=(len(rows), target.width))
        sums = csr_array((values, (self.places, target.classes)), shape=(len(self.sizes), target.width))
        around = (weights @ (diags_array(1 / self.sizes) @ sums))[self.places]
        if not copies.any():
            return around
        # Each copy of the row counts as one more among its nearest neighbours.
        others = min(NEAREST, self.neighbors.rows.shape[1])
        each = 1 / np.maximum(copies + others, 1)
        return diags_array(each) @ (others * around + (sums[self.places] - own))


def search(points: np.ndarray, norm: Norm) -> Graph:
    firsts, groups = distinct_rows(points)
    # Lists break ties by position, so points are put in an order that the order of rows cannot change.
    blend = np.random.default_rng(SEED).random(points.shape[1]) / points.shape[1]
    order = np.argsort(np.einsum("ij,j->i", points, blend)[firsts])
    index = Index(points[firsts[order]], norm)
    return Graph(index, _nearest_others(index), np.argsort(order)[groups])


def _nearest_others(index: Index) -> NeighborLists:
    count = len(index)
    k = min(OUTLIER_NEIGHBORS, len(index) - 1)
    if k == 0:
        return blank(1, 0, 0)
    own, parts = np.arange(count), []
    if count <= index.affordable(_UNBROKEN_SECONDS, k):  # In one piece, each distance serves both its ends.
        return index.search(index.points, k, own)
    for part in index.batches(count, k):
        progress.report(part.start / count)
        parts.append(index.search(index.points[part], k, own[part]))
    return NeighborLists(*map(np.concatenate, zip(*parts, strict=True)))


def _balance(offsets: np.ndarray) -> np.ndarray:
    """The weights of locally linear embedding (Roweis and Saul, 2000), held towards even ones by a ridge."""
    count, listed, _ = offsets.shape
    offsets /= np.abs(offsets).max(axis=(1, 2), keepdims=True)
    gram = offsets @ offsets.transpose(0, 2, 1)
    diagonal = np.einsum("ijj->ij", gram)
    diagonal += diagonal.mean(axis=1, keepdims=True)
    weights = np.linalg.solve(gram, np.ones((count, listed, 1)))[..., 0]
    return weights / weights.sum(axis=1, keepdims=True)


def _sparse(listed: np.ndarray, weights: np.ndarray) -> csr_array:
    count, width = listed.shape
    return csr_array(
        (weights.flatten(), listed.flatten(), np.arange(count + 1) * width), shape=(count, count)
    )
