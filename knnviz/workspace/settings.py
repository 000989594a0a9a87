"""What a person has chosen, in a few small records, and the values that each setting may take."""

from dataclasses import dataclass, fields, replace
from typing import Any

from knnviz.analysis.validation.scores import SCORE_NAMES
from knnviz.analysis.validation.splits import Plan
from knnviz.data.changes import Cell
from knnviz.engine.metrics import FIXED_SCALINGS, Distance

MOST_K = 500


@dataclass(frozen=True)
class ModelSettings:
    k: int = 5
    metric: str = "euclidean"
    p: float = 3.0
    weights: str = "uniform"
    scaling: str = "none"
    drop_outliers: bool = False
    columns: str = "plotted"
    class_weight: str = "none"  # "auto" is "balanced" where a class is rare
    positive: str | None = None  # of two classes, as text; without one, it is chosen for the data
    threshold: float | None = None  # on the positive class's share, in place of `class_weight`

    @property
    def scaling_used(self) -> str:
        return FIXED_SCALINGS.get(self.metric, self.scaling)

    @property
    def distance(self) -> Distance:
        p = self.p if self.metric == "minkowski" else 2.0
        return Distance(self.metric, p, None if self.scaling_used == "none" else self.scaling_used)


@dataclass(frozen=True)
class ViewSettings:
    x: str | None = None  # without one, the axes are chosen for the data
    y: str | None = None
    pca: bool = False
    row: int | None = None  # the number of the pinned row
    query: tuple[float, float] | None = None
    links: bool = False
    zoom: tuple[float, float, float, float] | None = (
        None  # left, bottom, right and top; None shows every point
    )
    inverse: bool = False
    view: str = "axes"  # "axes" is the columns or, with `pca`, principal components
    colour: str | None = None  # a column, or without one the target
    mistakes: bool = False  # colour by right and wrong predictions instead
    same: str | None = None  # a column in which a row's neighbours must equal it
    in_fold: int | None = None  # the number of a row that is shown as it was predicted in its fold
    linear: bool = False  # with one feature, whether the least-squares line is drawn


@dataclass(frozen=True)
class ValidationSettings:
    scheme: str = "kfold"
    folds: int = 10
    by: str | None = None
    holdout: int = 25
    test: int = 0
    split_seed: int = 42
    stratify: bool = False
    scoring: str | None = None  # "auto" is balanced error where a class is rare
    max_k: int | None = None
    every_row: bool = False

    @property
    def plan(self) -> Plan:
        by = self.by if self.scheme in ("group", "time") else None
        stratify = self.stratify and self.scheme not in ("group", "time")
        return Plan(
            self.scheme, self.folds, by, self.holdout / 100, self.test / 100, self.split_seed, stratify
        )


@dataclass(frozen=True)
class PageSettings:
    """What is open and entered on the pages. A saved file holds these, but a link does not."""

    data_tab: str = "columns"
    choose_tab: str = "curve"
    inspect_tab: str | None = None  # without one, that of the summary's first statement
    inspect_every_row: bool = False
    compared_metrics: tuple[str, ...] = ("euclidean", "manhattan")
    compared_scalings: tuple[str, ...] = ("none", "standard")
    compared_weights: tuple[str, ...] = ("uniform", "distance")
    mistakes_in: str = "test"  # if there is a test set
    features_view: str = "importance"
    # After a selection is adopted: the target, the features, and its error on rows that had no say in it.
    selected: tuple[str, tuple[str, ...], str] | None = None
    new_rows: str = "typed"
    copied_row: int | None = None  # the number of the row that the typed one starts from
    typed_row: tuple[tuple[str, Cell | None], ...] = ()  # by column, the cells that were typed


@dataclass(frozen=True)
class Settings:
    """No two records share a field's name, so a setting can be read and changed by its name alone."""

    model: ModelSettings = ModelSettings()
    view: ViewSettings = ViewSettings()
    validation: ValidationSettings = ValidationSettings()
    pages: PageSettings = PageSettings()

    def by_name(self) -> dict[str, Any]:
        return {name: value for record in vars(self).values() for name, value in vars(record).items()}

    def updated(self, **values: Any) -> "Settings":
        records = vars(self).copy()
        for name, value in values.items():
            records[_RECORD_OF[name]] = replace(records[_RECORD_OF[name]], **{name: value})
        return Settings(**records)


_RECORD_OF = {field.name: name for name, record in vars(Settings()).items() for field in fields(record)}
TYPES = {field.name: field.type for record in vars(Settings()).values() for field in fields(record)}

# These include the parameters of generated data.
RANGES: dict[str, tuple[float, float]] = {
    "n": (2, 1_000_000),
    "dimensions": (1, 100),
    "noise": (0.0, 1.0),
    "seed": (0, 2**32 - 1),
    "p": (1.0, 100.0),
    "k": (1, MOST_K),
    "row": (0, 999_999),
    "in_fold": (0, 999_999),
    "copied_row": (0, 999_999),
    "threshold": (1e-6, 1 - 1e-6),
    "folds": (2, 50),
    "holdout": (5, 90),
    "test": (0, 90),
    "split_seed": (0, 2**32 - 1),
    "max_k": (1, MOST_K),
}

# Each value, which links and saved files use, and its label, which may be reworded.
OPTIONS: dict[str, dict[str, str]] = {
    "data": {
        "iris": "Iris",
        "wine": "Wine",
        "breast_cancer": "Breast cancer",
        "digits": "Digits",
        "diabetes": "Diabetes (regression)",
        "uniform": "Uniform points",
        "blobs": "Blobs",
        "moons": "Moons",
        "circles": "Circles",
        "curve": "Noisy curve (regression)",
    },
    "metric": {
        "euclidean": "Euclidean",
        "manhattan": "Manhattan",
        "chebyshev": "Chebyshev",
        "minkowski": "Minkowski",
        "cosine": "Cosine",
        "mahalanobis": "Mahalanobis",
        "gower": "Gower",
        "learned": "Learned",
    },
    "weights": {"uniform": "Uniform", "distance": "By distance"},
    "scaling": {"none": "None", "standard": "Standard", "minmax": "Min-max"},
    "columns": {"plotted": "Plotted columns", "all": "All columns"},
    "view": {
        "auto": "Automatic",
        "axes": "Columns",
        "neighborhood": "Neighbourhood",
        "layout": "Layout (t-SNE)",
    },
    "scheme": {
        "kfold": "k-fold",
        "loo": "Leave one out",
        "holdout": "Single holdout",
        "group": "Folds by group",
        "time": "Folds in time order",
    },
    "scoring": SCORE_NAMES | {"auto": "Automatic"},
    "class_weight": {"none": "Equal", "balanced": "Balanced", "auto": "Automatic"},
    "mistakes_in": {"held_out": "Held-out rows", "test": "Test set"},
    "data_tab": {"columns": "Columns", "rows": "Rows", "notes": "Notes on reading", "changes": "Changes"},
    "choose_tab": {
        "curve": "Error against k",
        "mistakes": "Mistakes",
        "features": "Features",
        "compare": "Compare settings",
    },
    "inspect_tab": {
        "columns": "Columns",
        "missing": "Missing values",
        "suspect_labels": "Suspect labels",
        "outliers": "Outliers",
        "duplicates": "Duplicates",
        "overlap": "Class overlap",
        "changes": "Changes and downloads",
    },
    "features_view": {
        "importance": "Importance",
        "selection": "Forward selection",
        "learned": "Learned weights",
    },
    "new_rows": {"typed": "One row", "file": "A file of rows"},
}
OPTIONS |= {
    "compared_metrics": OPTIONS["metric"],
    "compared_scalings": OPTIONS["scaling"],
    "compared_weights": OPTIONS["weights"],
}
