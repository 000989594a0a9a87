"""The inspection of a scene's table, within a budget of work."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from knnviz.analysis.inspection import Report, examine
from knnviz.analysis.inspection.cleaning import with_earlier_suspects
from knnviz.analysis.inspection.columns import MISSING, Columns
from knnviz.analysis.inspection.duplicates import Flattery
from knnviz.analysis.projection import Projection, default_projection
from knnviz.analysis.validation.folds import SEED
from knnviz.data.dataset import Dataset
from knnviz.engine.features import Features
from knnviz.engine.metrics import Distance
from knnviz.engine.outliers import OUTLIER_NEIGHBORS
from knnviz.engine.target import Target
from knnviz.errors import InputError
from knnviz.text import counted
from knnviz.workspace import scoring
from knnviz.workspace.scene import Scene
from knnviz.workspace.settings import OPTIONS

# Past this much searching, or this many rows, a sample is inspected unless all are asked for.
_BUDGET_SECONDS = 3.0
_MOST_ROWS = 100_000
_SCALINGS = {None: "unscaled", "standard": "standardised", "minmax": "scaled from 0 to 1"}


@dataclass(frozen=True, eq=False)
class Inspection:
    """On every feature, whichever are plotted, and without the test set, which must play no part in any choice."""

    in_use: Scene

    @cached_property
    def scene(self) -> Scene:
        scene = self.in_use.with_settings(columns="all", drop_outliers=False)
        # A distance that was fitted to the labels cannot judge them.
        is_learned = scene.settings.model.metric == "learned"
        return scene.with_settings(metric="euclidean", scaling="standard") if is_learned else scene

    @property
    def row_count(self) -> int:
        """How many rows there are to inspect."""
        return len(self.scene.data.table) - len(self.scene.test_rows)

    @cached_property
    def affordable_rows(self) -> int | None:
        """How many rows can be inspected promptly, or None if all can."""
        scene = self.scene.before_cleaning or self.scene  # So that excluding a row draws no other sample.
        count = len(scene.data.table) - len(scene.test_rows)
        if count <= scoring.FEWEST_ROWS:
            return None
        # Fewer rows make both fewer queries and cheaper ones.
        size = int(np.sqrt(float(scene.model.index.affordable(_BUDGET_SECONDS, OUTLIER_NEIGHBORS)) * count))
        return scoring.round_sample(min(size, _MOST_ROWS), count)

    @property
    def sample_size(self) -> int | None:
        return None if self.scene.settings.pages.inspect_every_row else self.affordable_rows

    @cached_property
    def report(self) -> Report:
        """Its row labels are the rows' numbers."""
        report = self._report_of(self.scene)
        if self.scene.before_cleaning is None or report.overlap is None:
            return report
        return self.scene.stage(with_earlier_suspects, report, self._report_of(self.scene.before_cleaning))

    def _report_of(self, scene: Scene) -> Report:
        before = scene.before_cleaning or scene
        numbers = scene.stage(_inspected_numbers, before.data, before.test_rows, self.sample_size)
        inputs = (scene.edited, scene.features, scene.target, scene.settings.model.distance, numbers)
        return scene.stage(_report, *inputs, doing="Inspecting the rows")

    @property
    def counts(self) -> dict[str, int]:
        """How many findings each topic has. Missing values are counted by cell, and the others by column or row."""
        report = self.report
        return {
            "columns": int((report.columns["finding"] != MISSING).sum()),
            "missing": int(report.missing["count"].sum()),
            **({"suspect_labels": len(report.suspect_labels)} if report.target_checked else {}),
            "outliers": len(report.outliers),
            "duplicates": len(report.duplicates),
            "changes": len(self.scene.workspace.changes),
        }

    @property
    def basis(self) -> str:
        """Which rows were inspected, and by what distance."""
        scene, rows = self.scene, counted(len(self.report.features), "row")
        distance, columns = (
            scene.settings.model.distance,
            counted(len(scene.columns), "number" if scene.edited.vectors else "column"),
        )
        measure = f"{OPTIONS['metric'][distance.metric]} distance on {columns}, {_SCALINGS[distance.scaling]}"
        if self.sample_size:
            basis = f"A random {rows} of {self.row_count:,} were inspected, by {measure}."
            basis += " The sample misses the faults of other rows, and most duplicates."
        else:
            basis = f"{rows} inspected, by {measure}."
        test = len(scene.test_rows)
        return basis + (f" The test set of {counted(test, 'row')} is left out." if test else "")

    @cached_property
    def projection(self) -> Projection:
        return self.scene.stage(_projection, self.report)

    def flattery(self, sample: int | None) -> Flattery:
        doing = "Cross-validating with and without duplicates"
        return self.scene.stage(
            Report.flattery, self.report, self.scene.settings.model.k, sample, doing=doing
        )


def _inspected_numbers(data: Dataset, test_rows: np.ndarray, sample: int | None) -> np.ndarray:
    numbers = np.delete(data.table.index.to_numpy(), test_rows)
    return numbers if sample is None else np.random.default_rng(SEED).choice(numbers, sample, replace=False)


def _report(
    data: Dataset, features: Features, target: Target | None, distance: Distance, numbers: np.ndarray
) -> Report:
    rows = np.flatnonzero(np.isin(features.rows, numbers))
    if len(rows) < min(2, len(numbers)) or not len(rows):
        raise InputError("Too few rows are left to compare. Undo the last change.")
    columns = Columns(features.take(rows), target and target.take(rows), data.target, data.vectors)
    return examine(columns, distance, pd.Index(features.rows[rows]), data)


def _projection(report: Report) -> Projection:
    return default_projection(report.preprocessor, report.features)
