"""The workspace: all of a person's work on one table. Each edit gives a new one and leaves the old as it was."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from knnviz.data.changes import Change, Changes, SetTarget, SetTask, with_missing_values
from knnviz.data.generators import GENERATORS
from knnviz.data.io.records import Column
from knnviz.data.sources import BUILT_IN, BuiltIn, Generated, Source, TableFile
from knnviz.workspace.settings import Settings

_IN_UNLIKE_UNITS = ("wine", "breast_cancer", "diabetes")
# Settings that suit any data, and so come along to data that is opened for the first time.
_CARRIED_OVER = (
    *("k", "metric", "p", "weights", "drop_outliers", "folds", "holdout", "split_seed", "inverse"),
    *("choose_tab", "compared_metrics", "compared_scalings", "compared_weights"),
)


@dataclass(frozen=True)
class Workspace:
    source: Source
    changes: Changes = ()
    settings: Settings = field(default_factory=Settings)
    new_rows: TableFile | None = None  # a second file, of rows to predict

    @classmethod
    def of(cls, source: Source, previous: Settings | None = None) -> "Workspace":
        """A new workspace, with the settings that suit its source and the general ones of `previous`."""
        is_digits = source == BuiltIn("digits")
        settings = Settings().updated(
            scaling="standard" if has_unlike_units(source) else "none",
            columns="all" if is_digits or isinstance(source, TableFile) else "plotted",
            pca=is_digits,
            view="auto" if is_digits or isinstance(source, TableFile) else "axes",
        )
        if isinstance(source, TableFile):
            settings = settings.updated(class_weight="auto", scoring="auto", stratify=True)
        if previous is not None:
            settings = settings.updated(**{name: previous.by_name()[name] for name in _CARRIED_OVER})
        return cls(source, (), settings)

    @property
    def is_public(self) -> bool:
        """Whether anyone can make the same data from its name and parameters."""
        return isinstance(self.source, BuiltIn | Generated)

    def with_settings(self, **values: Any) -> "Workspace":
        return replace(self, settings=self.settings.updated(**values))

    def with_axes(self, x: str, y: str | None, plotted: tuple[str, ...]) -> "Workspace":
        """Plot other columns than those now `plotted`, which are none on principal components."""
        query = self.settings.view.query
        swapped = query[::-1] if query and (y, x) == plotted else None
        # Leaving principal components keeps the model, which used every column.
        columns = self.settings.model.columns if plotted else "all"
        return self.with_settings(x=x, y=y, pca=False, view="axes", query=swapped, columns=columns)

    def with_view(self, view: str) -> "Workspace":
        """Show "axes", "pca", "layout" or "neighborhood". A place on columns is none on components."""
        is_pca = view == "pca"
        query = self.settings.view.query if is_pca == self.settings.view.pca else None
        return self.with_settings(view="axes" if is_pca else view, pca=is_pca, query=query)

    def with_target(self, name: str | None) -> "Workspace":
        """The axes, the positive class and its threshold suit one target, so they are chosen afresh."""
        afresh = dict.fromkeys(("x", "y", "query", "positive", "threshold"))
        return self.with_change(SetTarget(name)).with_settings(**afresh)

    def with_change(self, change: Change) -> "Workspace":
        if self.changes[-1:] == (change,):  # A double click asks once.
            return self
        return replace(self, changes=(*self.changes, change))

    def without_change(self, change: Change) -> "Workspace":
        """Undo a change, if it is still there. Undoing a target also undoes the task that was chosen for it."""
        if change not in self.changes:
            return self
        position = len(self.changes) - 1 - self.changes[::-1].index(change)
        later = self.changes[position + 1 :]
        if isinstance(change, SetTarget):
            later = tuple(
                each for each in later if not (isinstance(each, SetTask) and each.column == change.column)
            )
        return replace(self, changes=self.changes[:position] + later)

    @property
    def holds_work(self) -> bool:
        """Whether it has more than settings."""
        return bool(self.changes or self.new_rows or self.settings.pages.typed_row)

    def with_missing_values(self, column: Column, codes: Collection[str]) -> "Workspace":
        return replace(self, changes=with_missing_values(self.changes, column, codes))

    def with_typed_cells(self, cells: Mapping[str, Any]) -> "Workspace":
        return self.with_settings(typed_row=tuple({**dict(self.settings.pages.typed_row), **cells}.items()))


def has_unlike_units(source: Source) -> bool:
    """Such data starts standardised, and on the pair of columns that predicts best."""
    return isinstance(source, TableFile) or source.name in _IN_UNLIKE_UNITS


def public_source(name: str) -> BuiltIn | Generated:
    return BuiltIn(name) if name in BUILT_IN else Generated(name, noise=GENERATORS[name].noise)


TEN_POINTS = Workspace(Generated("uniform", n=10, labelled=False)).with_settings(k=2, row=0, links=True)
IRIS_SPLIT = Workspace(BuiltIn("iris")).with_settings(columns="all", k=3, test=33, split_seed=42, max_k=9)
EXAMPLES = {"Ten-point example": TEN_POINTS, "Classic iris example": IRIS_SPLIT}
