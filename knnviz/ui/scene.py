"""From the visitor's choices to results. Each stage is cached on just what it depends on."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knnviz.analysis.default_view import informative_pair
from knnviz.analysis.validation.scores import scorings_for
from knnviz.analysis.validation.splits import Plan, Split, split, split_off_test
from knnviz.data.dataset import Dataset
from knnviz.engine.features import Features, encode_features
from knnviz.engine.model import Model, fit
from knnviz.engine.norms import minkowski
from knnviz.engine.outliers import OUTLIER_NEIGHBOURS
from knnviz.engine.search.cost import seconds_per_query
from knnviz.engine.target import Target, encode_target
from knnviz.errors import InputError
from knnviz.ui import sketching, sources, state
from knnviz.ui.cache import Value, remember
from knnviz.ui.choices import IN_UNLIKE_UNITS, MOST_ENCODED_CELLS, PRIVATE, Choices
from knnviz.ui.guard import LongWork
from knnviz.ui.widgets.progress import waiting

# On a set this small, k runs up to the number of training rows.
SMALL_SET = 300
USUAL_MAX_K = 50
_OUTLIER_SECONDS = 20


@dataclass(frozen=True, eq=False)
class Scene:
    data: Dataset
    choices: Choices
    # A sketch's classes keep their colours, whichever of them have been drawn so far.
    labels: tuple[object, ...] | None = None
    # One of several that are being compared. Its results must not displace those of the scene in use.
    rival: bool = False

    def remember(self, stage: str, key: Hashable, compute: Callable[[], Value]) -> Value:
        stage = f"a rival's {stage}" if self.rival else stage
        return remember(stage, (self.data.digest, self.labels, key), compute, private=self.is_private)

    @property
    def is_private(self) -> bool:
        return self.choices.data in PRIVATE

    def with_choices(self, **changes: object) -> "Scene":
        return replace(self, choices=replace(self.choices, **changes))  # type: ignore[arg-type]

    @cached_property
    def plan(self) -> Plan:
        plan = self.choices.plan
        return plan if plan.by in self.data.table and plan.by != self.data.target else replace(plan, by=None)

    @cached_property
    def usable(self) -> list[str]:
        """The features, less the column that forms the folds' groups."""
        names = [
            name
            for name in self.data.having("feature")
            if (self.plan.scheme, self.plan.by) != ("group", name)
        ]
        if not names:
            raise InputError("No column is a feature, so there is no distance. Choose some on the Data page.")
        return names

    @cached_property
    def measures(self) -> list[str]:
        """The columns that can be axes."""
        usable = set(self.usable)
        return [name for name in self.data.measures if name in usable]

    @cached_property
    def axes(self) -> tuple[str, ...]:
        """The plotted columns; none for principal components."""
        measures, x, y = self.measures, self.choices.x, self.choices.y
        if len(self.usable) == len(measures) == 1:
            return (measures[0],)
        if len(measures) < 2 or (self.choices.pca and len(self.usable) > 2):
            return ()
        if x in measures:
            return x, y if y in measures and y != x else next(name for name in measures if name != x)
        if len(self.usable) == 2 or self.choices.data not in IN_UNLIKE_UNITS:
            return measures[0], measures[1]
        return self.remember("pair", self._test_key, self._informative_pair)

    def _informative_pair(self) -> tuple[str, ...]:
        target = self.training_target
        if target is None or len(target.known) < 10:
            return ()
        return informative_pair(encode_features(self.data.table[self.measures]), target) or ()

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that distance is measured on, in the table's order, so that swapping axes keeps the model."""
        plotted = self.axes and self.choices.columns == "plotted"
        return tuple(name for name in self.usable if name in self.axes or not plotted)

    @cached_property
    def features(self) -> Features:
        features = self.remember(
            "features", self.columns, lambda: encode_features(self.data.table[list(self.columns)])
        )
        schema, rows = features.schema, len(features)
        if rows * schema.prepared_width > MOST_ENCODED_CELLS:
            widest = max(schema.levels, key=lambda position: len(schema.levels[position]))
            raise InputError(
                f"{rows:,} rows by {schema.prepared_width:,} columns, one for each category, are over the limit of "
                f"{MOST_ENCODED_CELLS:,} numbers. On the Data page, ignore columns of many categories, such as "
                f"{schema.names[widest]!r}."
            )
        return features

    @cached_property
    def target(self) -> Target | None:
        data, task = self.data, self.data.task
        if task is None:
            return None
        return self.remember(
            "target", (), lambda: encode_target(data.y, task, len(data.table)).among(self.labels)
        )

    @property
    def _test_key(self) -> Hashable:
        return replace(self.plan, folds=0, holdout=0) if self.plan.test or self.plan.by else None

    @cached_property
    def test_rows(self) -> np.ndarray:
        target = self.target
        if target is None or not self.plan.test:
            return np.empty(0, int)
        return self.remember(
            "test", self._test_key, lambda: split_off_test(self.plan, target, self.data.table)[1]
        )

    @cached_property
    def training_target(self) -> Target | None:
        """The target with the test set hidden, so that it can play no part."""
        if self.target is None or not len(self.test_rows):
            return self.target
        classes = self.target.classes.copy()
        classes[self.test_rows] = -1
        return replace(self.target, classes=classes)

    @cached_property
    def split(self) -> Split:
        target = self.target
        assert target is not None
        return self.remember("split", self.plan, lambda: split(self.plan, target, self.data.table))

    @property
    def model_key(self) -> Hashable:
        return (
            self.columns,
            self.choices.distance,
            self.choices.drop_outliers,
            self._test_key,
        )

    @cached_property
    def model(self) -> Model:
        if self.choices.drop_outliers and not self.choices.every_row:
            self._require_quick_outliers()

        def compute() -> Model:
            with waiting("Finding outliers" if self.choices.drop_outliers else "Preparing the rows"):
                return fit(
                    self.features,
                    self.training_target,
                    self.choices.distance,
                    None,
                    self.choices.drop_outliers,
                )

        return self.remember("model", self.model_key, compute)

    def _require_quick_outliers(self) -> None:
        """No sample can find them: every row is searched, in every fold."""
        rows, width = len(self.features), self.features.schema.prepared_width
        each = seconds_per_query(
            (rows, width), minkowski(self.choices.distance.power, width), OUTLIER_NEIGHBOURS
        )
        fits = 2 + (1 if self.plan.scheme in ("loo", "holdout") else self.plan.folds)
        if each * rows * fits > _OUTLIER_SECONDS:
            raise LongWork(
                f"Finding outliers among {rows:,} rows, in every fold, may take minutes. "
                "Run it in full, or switch off Leave outliers out of training."
            )

    @property
    def scoring(self) -> str:
        assert self.target is not None
        suitable = scorings_for(self.target)
        return self.choices.scoring if self.choices.scoring in suitable else suitable[0]

    @cached_property
    def max_k(self) -> int:
        """Where the curve is asked to end."""
        rows = len(self.training_target.known) if self.training_target else len(self.data.table)
        return max(
            self.choices.max_k or (rows if rows <= SMALL_SET else USUAL_MAX_K), min(self.choices.k, rows)
        )


def current() -> Scene:
    if not len(sources.dataset().table):
        raise InputError("The sketch is empty. Draw some points on the Explore page.")
    return Scene(sources.dataset(), state.choices(), sketch.labels if (sketch := sketching.shown()) else None)
