"""From a workspace to results: source, table, changes, features, model. It draws nothing and knows no button."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from knnviz.analysis.default_view import informative_pair
from knnviz.analysis.leaks import Leak, find_leaks
from knnviz.analysis.validation.scores import scorings_for
from knnviz.analysis.validation.splits import Plan, Split, TestSplit, split, split_off_test
from knnviz.analysis.validation.thresholds import find_positive, rare_class
from knnviz.data.changes import Cleaning, ColumnChange, DropColumn, RowChange
from knnviz.data.dataset import Dataset
from knnviz.data.editing import edit_table, interpret_columns
from knnviz.data.sketch import Sketch
from knnviz.data.sources import File, Generated, Table, TableFile, as_reading, read_source
from knnviz.engine.class_weights import threshold_weights
from knnviz.engine.features import Features, encode_features
from knnviz.engine.metrics import minkowski
from knnviz.engine.model import Model, fit
from knnviz.engine.outliers import OUTLIER_NEIGHBORS
from knnviz.engine.search.cost import seconds_per_query
from knnviz.engine.target import ClassWeight, Target, encode_target
from knnviz.errors import InputError
from knnviz.text import exact_text
from knnviz.workspace.cache import Cache, Key, Value
from knnviz.workspace.record import Workspace, has_unlike_units
from knnviz.workspace.settings import Settings

# Given what is being done, a host gives a context in which it may show how far that work is.
Progress: TypeAlias = Callable[[str], AbstractContextManager[Any]]

# On a set this small, k runs up to the number of training rows.
SMALL_SET = 300
USUAL_MAX_K = 50
# A model holds several copies, and running out of memory would end every visitor's session.
MOST_ENCODED_CELLS = 100_000_000
_OUTLIER_SECONDS = 20
_FEW_COLUMNS = 4


class LongWork(InputError):
    """Work that is past the budget and cannot be sampled, so the person is asked first."""


@dataclass(frozen=True, eq=False)
class Scene:
    """Each result is worked out when first read, and cached on just what it depends on."""

    workspace: Workspace
    cache: Cache = field(default_factory=Cache)
    progress: Progress = nullcontext
    # A scene that is only compared with the one in use has a name, so that its results displace none of that one's.
    name: str = ""
    _keys: dict[int, tuple[Any, Key]] = field(default_factory=dict)  # each result so far, by its id

    def stage(self, function: Callable[..., Value], *inputs: Any, slot: str = "", doing: str = "") -> Value:
        """`function(*inputs)`, cached on its inputs: immutable records, or results of other stages.

        `slot` tells apart several uses of one function, and `doing` is what a progress bar would say.
        """

        def compute() -> Value:
            with self.progress(doing) if doing else nullcontext():
                return function(*inputs)

        key = Key(function, *map(self._key_of, inputs))
        result = self.cache.get(f"{self.name} {function.__name__} {slot}", key, compute)
        if not isinstance(result, tuple | str | int | None):  # Plain values are their own keys.
            self._keys.setdefault(id(result), (result, key))
        return result

    def _key_of(self, value: Any) -> Hashable:
        if id(value) in self._keys:
            return self._keys[id(value)][1]
        if isinstance(value, TableFile):
            return Key(self._key_of(value.file), value.options)
        return self.cache.store.key_of(value) if isinstance(value, File | Sketch) else value

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    def with_settings(self, **values: Any) -> "Scene":
        return replace(self, workspace=self.workspace.with_settings(**values))

    def without(self, kinds: Any, name: str) -> "Scene":
        """The scene that there would be without changes of these kinds."""
        changes = tuple(change for change in self.workspace.changes if not isinstance(change, kinds))
        if changes == self.workspace.changes:
            return self
        return replace(self, workspace=replace(self.workspace, changes=changes), name=f"{self.name} {name}")

    def changes(self, kinds: Any) -> tuple[Any, ...]:
        return tuple(change for change in self.workspace.changes if isinstance(change, kinds))

    @cached_property
    def table(self) -> Table:
        """The source as it was read."""
        return self.stage(read_source, self.workspace.source)

    @cached_property
    def all_rows(self) -> Dataset:
        """With the roles, kinds and missing values as changed, but no row or column taken out or relabelled."""
        return self.stage(interpret_columns, self.table, self.changes(ColumnChange))

    @cached_property
    def edited(self) -> Dataset:
        """With every change. The table's index holds the rows' numbers; all other results use positions."""
        changes = self.changes(RowChange | DropColumn)
        return self.stage(edit_table, self.all_rows, changes) if changes else self.all_rows

    @cached_property
    def data(self) -> Dataset:
        """The same, as the model sees it: a feature that holds vectors is spread over numeric columns."""
        return self.stage(Dataset.flattened, self.edited)

    @cached_property
    def before_cleaning(self) -> "Scene | None":
        """The scene with no row excluded or relabelled, if any is."""
        return self.without(Cleaning, "before cleaning") if self.changes(Cleaning) else None

    @cached_property
    def plan(self) -> Plan:
        plan, data = self.settings.validation.plan, self.all_rows
        return plan if plan.by in data.table and plan.by != data.target else replace(plan, by=None)

    @cached_property
    def usable(self) -> tuple[str, ...]:
        """The features, less the column that forms the folds' groups."""
        if not len(self.data.table):
            raise InputError("The sketch is empty. Draw some points on the Explore page.")
        groups = self.plan.by if self.plan.scheme == "group" else None
        names = tuple(name for name in self.data.having("feature") if name != groups)
        if not names:
            raise InputError("No column is a feature, so there is no distance. Choose some on the Data page.")
        return names

    @cached_property
    def measures(self) -> tuple[str, ...]:
        """The numeric features."""
        usable = set(self.usable)
        return tuple(name for name in self.data.measures if name in usable)

    @cached_property
    def plottable(self) -> tuple[str, ...]:
        """The columns that can be axes or colours: all but those that hold vectors."""
        return tuple(
            name for name, dtype in self.edited.table.dtypes.items() if not isinstance(dtype, pd.ArrowDtype)
        )

    @cached_property
    def view(self) -> str:
        """What the map shows: "axes", "pca", "layout" or "neighborhood"."""
        chosen, measures = self.settings.view, self.measures
        is_only_column = len(self.usable) == len(measures) == 1
        if isinstance(self.workspace.source, Sketch):
            return "axes"
        if chosen.view == "auto":
            # Two axes can still stand for a few columns. Past that, they lose most of each row's neighbours.
            is_few = len(self.usable) <= _FEW_COLUMNS and (len(measures) >= 2 or is_only_column)
            if not is_few and chosen.x is None:
                return "neighborhood"
        elif chosen.view != "axes":
            return chosen.view
        if chosen.pca and not is_only_column and (len(self.usable) > 2 or len(measures) < 2):
            return "pca"
        return "axes" if self._axes else "pca"

    @property
    def axes(self) -> tuple[str, ...]:
        """The plotted columns; none in any other view."""
        return self._axes if self.view == "axes" else ()

    @cached_property
    def _axes(self) -> tuple[str, ...]:
        """Those that were chosen or, failing that, numeric features that suit the data."""
        measures, view = self.measures, self.settings.view
        offered = {*self.plottable, *measures}
        if len(self.usable) == len(measures) == 1 and view.y not in offered:
            return measures
        if view.x is not None and view.x in offered:
            others = [
                name for name in (view.y, *measures, *self.plottable) if name in offered and name != view.x
            ]
            return (view.x, others[0]) if others else measures
        if len(measures) < 2:
            return ()
        if len(self.usable) == 2 or not has_unlike_units(self.workspace.source):
            return measures[:2]
        judged = self.before_cleaning or self  # So that excluding a row never turns the picture.
        return judged.stage(_best_pair, judged.data, measures, judged.training_target)

    @property
    def plots_features(self) -> bool:
        """Whether the axes are numeric features, so that a place on the map can be measured from."""
        return bool(self.axes) and set(self.axes) <= set(self.measures)

    @property
    def frame(self) -> Hashable:
        """What places on the map mean. A zoom holds for as long as this stays the same."""
        workspace, model = self.workspace, self.settings.model
        if self.axes:
            return self.axes
        return (
            self.view,
            workspace.source,
            workspace.changes,
            model.distance,
            model.drop_outliers,
            self.plan.test,
        )

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that distance is measured on, in the table's order, so that swapping axes keeps the model."""
        if self.settings.model.columns == "plotted" and self.plots_features:
            return tuple(name for name in self.usable if name in self.axes)
        return self.usable

    @cached_property
    def features(self) -> Features:
        return self.stage(_features, self.data, self.columns)

    @cached_property
    def target(self) -> Target | None:
        source = self.workspace.source
        # A sketch's classes keep their colours, whichever of them have been drawn so far.
        return self.stage(_target, self.data, source.labels if isinstance(source, Sketch) else None)

    @cached_property
    def test_split(self) -> TestSplit | None:
        """Made on the rows as they came, so that no change moves a row into or out of the test set."""
        if self.data.target is None or not self.plan.test:
            return None
        by_class = self.data.target if self.plan.stratify and self.data.task == "classification" else None
        return self.stage(_test_split, self.table, replace(self.plan, folds=0, holdout=0), by_class)

    @cached_property
    def test_rows(self) -> np.ndarray:
        return self.stage(_test_rows, self.data, self.test_split)

    @cached_property
    def training_target(self) -> Target | None:
        """The target with the test set hidden, so that it can play no part."""
        if self.target is None or not len(self.test_rows):
            return self.target
        return self.stage(Target.hiding, self.target, self.test_rows)

    @cached_property
    def leaks(self) -> list[Leak]:
        """The columns of the distance that give the target away. Points that were drawn can hold no leak."""
        if self.training_target is None or isinstance(self.workspace.source, Generated | Sketch):
            return []
        return self.stage(find_leaks, self.features, self.training_target)

    @cached_property
    def split(self) -> Split:
        return self.stage(_split, self.plan, self.target, self.data, self.all_rows, self.test_split)

    @cached_property
    def model(self) -> Model:
        model = self.settings.model
        if model.drop_outliers and not self.settings.validation.every_row:
            self._require_quick_outliers()
        if self.training_target is not None and not len(self.training_target.known):
            raise InputError("Every row that is left is in the test set. Make it smaller, or undo a change.")
        doing = "Finding outliers" if model.drop_outliers else "Preparing the rows"
        return self.stage(
            fit, self.features, self.training_target, model.distance, None, model.drop_outliers, doing=doing
        )

    def _require_quick_outliers(self) -> None:
        """No sample can find them: every row is searched, in every fold."""
        rows, width = len(self.features), self.features.schema.prepared_width
        norm = minkowski(self.settings.model.distance.power, width)
        fits = 2 + (1 if self.plan.scheme in ("loo", "holdout") else self.plan.folds)
        if seconds_per_query((rows, width), norm, OUTLIER_NEIGHBORS) * rows * fits > _OUTLIER_SECONDS:
            raise LongWork(
                f"Finding outliers among {rows:,} rows, in every fold, may take minutes. "
                "Run it in full, or switch off Leave outliers out of training."
            )

    @cached_property
    def rare_class(self) -> int | None:
        return None if self.training_target is None else self.stage(rare_class, self.training_target)

    @cached_property
    def class_names(self) -> list[str]:
        """As a setting holds them."""
        labels = self.target.labels if self.target else None
        return [] if labels is None else [exact_text(label) for label in labels.tolist()]

    @cached_property
    def positive(self) -> int | None:
        """Which class is the one to find, where there are two."""
        if self.training_target is None or self.training_target.width != 2:
            return None
        chosen = self.settings.model.positive
        return (
            self.class_names.index(chosen)
            if chosen in self.class_names
            else find_positive(self.training_target)
        )

    @property
    def threshold(self) -> float | None:
        """The one that was set, unless it was for a class that there no longer is."""
        model = self.settings.model
        applies = self.positive is not None and model.positive in (None, *self.class_names)
        return model.threshold if applies else None

    @property
    def class_weight(self) -> ClassWeight:
        if self.threshold is not None and self.positive is not None:
            return threshold_weights(self.threshold, self.positive)
        chosen = self.settings.model.class_weight
        is_balanced = chosen == "balanced" or (chosen == "auto" and self.rare_class is not None)
        return "balanced" if is_balanced and self.data.task == "classification" else None

    @cached_property
    def weighted_model(self) -> Model:
        """The one that predicts. `model` lacks the class weights, so that changing them repeats no search."""
        return self.stage(Model.weighted, self.model, self.class_weight) if self.class_weight else self.model

    @property
    def scoring(self) -> str:
        assert self.target is not None
        suitable, chosen = scorings_for(self.target), self.settings.validation.scoring
        if chosen == "auto" and self.rare_class is not None:
            return "balanced_error"
        return chosen if chosen is not None and chosen in suitable else suitable[0]

    @cached_property
    def max_k(self) -> int:
        """Where the curve is asked to end."""
        rows = len(self.training_target.known) if self.training_target else len(self.data.table)
        usual = rows if rows <= SMALL_SET else USUAL_MAX_K
        return max(self.settings.validation.max_k or usual, min(self.settings.model.k, rows), 1)


def _best_pair(data: Dataset, measures: tuple[str, ...], target: Target | None) -> tuple[str, ...]:
    if target is None or len(target.known) < 10:
        return ()
    return informative_pair(encode_features(data.table[list(measures)]), target) or ()


def _features(data: Dataset, columns: tuple[str, ...]) -> Features:
    features = encode_features(data.table[list(columns)])
    schema, rows = features.schema, len(features)
    if rows * schema.prepared_width > MOST_ENCODED_CELLS:
        widest = max(schema.levels, key=lambda position: len(schema.levels[position]))
        raise InputError(
            f"{rows:,} rows by {schema.prepared_width:,} columns, one for each category, are over the limit of "
            f"{MOST_ENCODED_CELLS:,} numbers. On the Data page, ignore columns of many categories, such as "
            f"{schema.names[widest]!r}."
        )
    return replace(features, rows=data.table.index.to_numpy())  # So that a message names a row by its number.


def _target(data: Dataset, labels: tuple[Any, ...] | None) -> Target | None:
    if data.task is None or data.y is None:
        return None
    if data.y.isna().all():
        raise InputError("None of the rows that are left has a target. Undo a change on the Data page.")
    return encode_target(data.y, data.task, len(data.table)).among(labels)


def _test_split(table: Table, plan: Plan, by_class: str | None) -> TestSplit:
    reading = as_reading(table)
    by, labels = (None if name is None else reading.column(name).values for name in (plan.by, by_class))
    return split_off_test(plan, reading.index, by, labels)


def _test_rows(data: Dataset, test_split: TestSplit | None) -> np.ndarray:
    if test_split is None or data.y is None:
        return np.empty(0, int)
    return test_split.among(data.table.index, data.y.notna().to_numpy())[1]


def _split(
    plan: Plan, target: Target, data: Dataset, all_rows: Dataset, test_split: TestSplit | None
) -> Split:
    numbers = data.table.index
    by: pd.Series | None = None if plan.by is None else all_rows.table[plan.by].loc[numbers]
    return split(plan, target, numbers, by, test_split)
