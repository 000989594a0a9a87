"""Which of a scene's features matter. It looks at all that are in use, and never at the test set."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import pandas as pd

from knnviz.analysis.features.importance import Importance, importances
from knnviz.analysis.features.selection import USUAL_MAX_FEATURES, Selection, selections
from knnviz.analysis.validation.scores import format_alike, score_name
from knnviz.analysis.validation.searches import Validation
from knnviz.data.changes import SetRoles
from knnviz.data.dataset import Dataset
from knnviz.engine.learned import fit_seconds
from knnviz.engine.metrics import minkowski
from knnviz.engine.search.cost import seconds_per_query
from knnviz.workspace import scoring
from knnviz.workspace.background import Job
from knnviz.workspace.cache import size_of
from knnviz.workspace.record import Workspace
from knnviz.workspace.scene import Scene

# Every column costs a whole cross-validation, so fewer rows are scored than for the curve.
_MOST_SCORED = 3000
_CHOOSER_BYTES = 6_000_000


@dataclass(frozen=True, eq=False)
class FeatureStudy:
    in_use: Scene

    @cached_property
    def scene(self) -> Scene:
        return self.in_use.with_settings(columns="all")

    @cached_property
    def validation(self) -> Validation:
        """At the chosen k."""
        scene, model = self.scene, self.scene.settings.model
        folds = scene.split.folds
        k = min(model.k, *(len(train) - folds.leave_one_out for train, _ in folds.pairs))
        sample = (
            None
            if scene.settings.validation.every_row
            else scoring.round_sample(_MOST_SCORED, len(scene.split.train))
        )
        search = scoring.Search("held-out rows", model.distance, model.drop_outliers, k, sample)
        return scoring.weighted(scene, scoring.validation(scene, search, slot="features"), "features")

    @property
    def importance(self) -> Job[Importance]:
        return self.scene.stage(
            _importance_job, self.validation, self.scene.settings.model.weights, self.scene.scoring
        )

    @property
    def selection(self) -> Job[Selection]:
        return self.scene.stage(
            _selection_job, self.validation, self.scene.settings.model.weights, self.scene.scoring
        )

    @property
    def learned_shares(self) -> pd.DataFrame:
        """Each column's share of the learned distance between training rows, largest first."""
        preprocessor = self.scene.with_settings(metric="learned").model.preprocessor
        assert preprocessor.learned is not None
        shares = pd.DataFrame(preprocessor.learned.shares, preprocessor.schema.names, ["weight", "axis"])
        return shares.loc[shares.sum(axis=1).sort_values(ascending=False, kind="stable").index]


def validation_seconds(validation: Validation) -> float:
    """Roughly how long it takes on one core."""
    rows, width = len(validation.features), validation.features.schema.prepared_width
    fit = (
        2e-3
        + rows * width * 2e-8
        + (fit_seconds(rows, width) if validation.distance.metric == "learned" else 0)
    )
    query = seconds_per_query((rows, width), minkowski(validation.distance.power, width), validation.max_k)
    queries = validation.scored_count + validation.drop_outliers * rows * len(validation.folds.pairs)
    return len(validation.folds.pairs) * fit + 2 * queries * query


def _importance_job(validation: Validation, weights: str, scoring: str) -> Job[Importance]:
    count = len(validation.features.schema.names)
    steps = importances(validation, weights, scoring)
    return Job(steps, count, size_of(validation, set()), count * validation_seconds(validation))


def _selection_job(validation: Validation, weights: str, scoring: str) -> Job[Selection]:
    columns, folds = len(validation.features.schema.names), len(validation.folds.pairs)
    count = min(USUAL_MAX_FEATURES, columns)
    seconds = count * (folds * (0.02 + columns * 4e-4) + validation_seconds(validation) / 4)
    nbytes = size_of(validation, set()) + folds * _CHOOSER_BYTES
    return Job(selections(validation, weights, scoring), count, nbytes, seconds)


def describe_selection(selection: Selection) -> str:
    values = [selection.error[-1], selection.std_error[-1], selection.error_with_all, selection.baseline]
    error, spread, with_all, baseline = format_alike(values, selection.scoring)
    others = f"{with_all} with all features and {baseline} for the baseline"
    return f"{score_name(selection.scoring)} {error} ± {spread}, against {others}"


def adopted_error(scene: Scene) -> str | None:
    """The fair error of the features in use, if they were selected on the rows that the curve scores."""
    target, columns, error = scene.settings.pages.selected or (None, (), None)
    return error if target == scene.data.target and set(columns) == set(scene.usable) else None


def with_features(workspace: Workspace, data: Dataset, names: list[Any]) -> Workspace:
    """With just these of the table's columns as features."""
    now = data.having("feature")
    roles = (
        SetRoles(tuple(name for name in names if name not in now), "feature"),
        SetRoles(tuple(name for name in now if name not in names), "ignored"),
    )
    return reduce(Workspace.with_change, [change for change in roles if change.columns], workspace)


def with_selection(workspace: Workspace, data: Dataset, selection: Selection) -> Workspace:
    selected = str(data.target), tuple(selection.columns), describe_selection(selection)
    changed = with_features(workspace, data, selection.columns)
    # Keeping every feature selects nothing, and so flatters nothing.
    return changed.with_settings(
        columns="all", selected=selected if changed.changes != workspace.changes else None
    )
