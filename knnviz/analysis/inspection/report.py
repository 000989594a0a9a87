"""What an inspection found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from knnviz.analysis.inspection.duplicates import Flattery, measure_flattery
from knnviz.analysis.inspection.graph import NEAREST
from knnviz.analysis.inspection.summary import summarise
from knnviz.engine.features import Features
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.search.index import Index
from knnviz.engine.target import Target
from knnviz.errors import InputError, require_whole


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The tables hold only what was flagged, worst first. Those of rows are indexed by X's row labels."""

    suspect_labels: pd.DataFrame  # label, suggested, score and, for classes, agreeing
    outliers: pd.DataFrame  # score, columns, share
    duplicates: pd.DataFrame  # group, kind, size and, with a target, conflict and label
    columns: pd.DataFrame  # finding, score, value, detail; indexed by column name
    overlap: pd.DataFrame | None  # classes by their neighbours' classes
    notes: list[str]
    target_checked: bool
    row_labels: pd.Index
    positions: dict[str, np.ndarray]  # of the rows in each table of rows, since labels may repeat
    features: Features
    target: Target | None
    preprocessor: Preprocessor

    @cached_property
    def summary(self) -> list[str]:
        return summarise(self)

    def __repr__(self) -> str:
        return "\n".join(self.summary + self.notes)

    @cached_property
    def _index(self) -> Index:
        return Index(self.preprocessor.points, self.preprocessor.norm)

    def nearest(self, position: int, k: int = NEAREST) -> pd.Series:
        """The distances to the rows nearest to the one at this position, indexed by their positions."""
        require_whole("position", position, 0)
        require_whole("k", k, 1)
        if position >= (count := len(self.features)):
            raise InputError(
                f"position is {position}, but the last row is {count - 1}. Choose a smaller one."
            )
        own = np.array([position])
        neighbors = self._index.search(self.preprocessor.points[own], min(k, count - 1), own)
        return pd.Series(neighbors.distances[0], neighbors.rows[0], name="distance")

    def flattery(self, max_k: int = 20, sample: int | None = None) -> Flattery:
        """How far the duplicates flatter cross-validation. Costs two error curves."""
        if self.target is None:
            raise InputError("There is no error to flatter without a target. Pass y to inspect.")
        require_whole("max_k", max_k, 1)
        if sample is not None:
            require_whole("sample", sample, 1)
        groups = self.duplicates["group"].set_axis(self.positions["duplicates"])
        return measure_flattery(self.features, self.target, self.preprocessor.distance, groups, max_k, sample)

    def findings(self) -> pd.DataFrame:
        """Every finding in one table."""
        causes = [", ".join(map(str, names)) for names in self.outliers["columns"]]
        of_rows = [
            self.suspect_labels.astype(object).assign(finding="suspect label"),
            self.outliers.assign(finding="outlier", column=causes),
            self.duplicates.astype(object).assign(
                finding=[f"{kind} duplicate" for kind in self.duplicates["kind"]]
            ),
        ]
        parts = [self.columns.reset_index().astype(object)]
        parts += [
            part.assign(row=pd.Series(part.index.tolist(), part.index, object).array) for part in of_rows
        ]
        order = ["finding", "row", "column", "score", "label", "suggested", "group", "conflict", "detail"]
        return pd.concat(parts, ignore_index=True).reindex(columns=order).astype({"score": float})
