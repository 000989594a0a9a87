"""Training rows made searchable: what the estimators, the folds and the map all fit."""

from dataclasses import dataclass, replace

import numpy as np

from knnviz.engine.features import Features
from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.metrics import Distance
from knnviz.engine.outliers import find_far_rows, in_distant_class
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.search.index import Index
from knnviz.engine.target import ClassWeight, Target


@dataclass(frozen=True, eq=False)
class Model:
    preprocessor: Preprocessor
    index: Index
    rows: np.ndarray  # the row of the features that each indexed point is, ascending
    outliers: np.ndarray  # the training rows that were left out
    far: np.ndarray  # the same, and those that stayed because their class lies where they do
    class_weight: ClassWeight = None  # in place of the target's own, so that other weights need no new index

    @property
    def target(self) -> Target:
        assert self.index.target is not None
        if self.class_weight is None:
            return self.index.target
        return replace(self.index.target, class_weight=self.class_weight)

    def weighted(self, class_weight: ClassWeight) -> "Model":
        return replace(self, class_weight=class_weight)

    def _places_of(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where these rows of the features are among the training rows, and which of them are."""
        places = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
        return places, self.rows[places] == rows

    def classes_of(self, rows: np.ndarray) -> np.ndarray:
        """The class of each of these rows of the features, or -1 if it is no training row."""
        places, trained = self._places_of(rows)
        return np.where(trained, self.target.classes[places], -1)

    def among(self, is_candidate: np.ndarray) -> "Model":
        """The same distance, with neighbours only from the rows of the features that are marked."""
        at, target = np.flatnonzero(is_candidate[self.rows]), self.index.target
        index = Index(self.index.points[at], self.index.norm, target and target.take(at))
        return replace(self, index=index, rows=self.rows[at])

    def search(self, queries: Features, k: int, own: np.ndarray | None = None) -> NeighborLists:
        """`own` gives the row of the features that each query is, to leave it out of its own list."""
        points = self.preprocessor.transform(queries)
        if own is None:
            return self.index.search(points, k)
        places, trained = self._places_of(own)
        # Transforming again may round differently, so a training row is given its stored point.
        points = np.where(trained[:, None], self.index.points[places], points)
        return self.index.search(points, k, np.where(trained, places, -1))


def fit(
    features: Features,
    target: Target | None,
    distance: Distance,
    rows: np.ndarray | None = None,
    drop_outliers: bool = False,
    unlabelled: int | None = None,
) -> Model:
    """Fit on `rows`, by default all that have a target. The label of row `unlabelled` has no say in which stay."""
    if rows is None:
        rows = target.known if target else np.arange(len(features))
    preprocessor = Preprocessor(features.take(rows), distance, target and target.take(rows))
    points = preprocessor.points
    is_far = is_outlier = np.zeros(len(rows), bool)
    if drop_outliers:
        is_far = find_far_rows(Index(points, preprocessor.norm))
        hidden = np.array([] if unlabelled is None else [unlabelled], int)
        judged = target and target.hiding(hidden).take(rows)
        is_outlier = is_far & ~in_distant_class(is_far, judged)
        points = points[~is_outlier]
    inliers = rows[~is_outlier]
    return Model(
        preprocessor,
        Index(points, preprocessor.norm, target.take(inliers) if target else None),
        inliers,
        rows[is_outlier],
        rows[is_far],
    )
