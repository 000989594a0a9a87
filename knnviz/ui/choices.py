"""Everything that a visitor has chosen, and the values that each choice may take."""

from dataclasses import dataclass

from knnviz.analysis.validation.scores import SCORE_NAMES
from knnviz.analysis.validation.splits import Plan
from knnviz.engine.metrics import Distance

# The two values of `data` that belong to one visitor.
OWN_TABLE, SKETCH = PRIVATE = "own", "sketch"
# These start standardised, and on the pair of columns that predicts best.
IN_UNLIKE_UNITS = ("wine", "breast_cancer", "diabetes", OWN_TABLE)
MOST_K = 500
MOST_GENERATED_CELLS = 10_000_000
# A model holds several copies, and running out of memory would end every visitor's session.
MOST_ENCODED_CELLS = 100_000_000


@dataclass(frozen=True)
class Choices:
    data: str = "iris"
    n: int = 200
    dimensions: int = 2
    noise: float = 0.1
    labelled: bool = True
    seed: int = 42

    metric: str = "euclidean"
    p: float = 3.0
    weights: str = "uniform"
    scaling: str = "none"
    drop_outliers: bool = False
    columns: str = "plotted"

    # Without an x, the axes are chosen for the visitor.
    x: str | None = None
    y: str | None = None
    pca: bool = False
    k: int = 5
    row: int | None = None
    query: tuple[float, float] | None = None
    links: bool = False

    scheme: str = "kfold"
    folds: int = 10
    by: str | None = None
    holdout: int = 25
    test: int = 0
    split_seed: int = 42
    scoring: str | None = None
    max_k: int | None = None
    every_row: bool = False
    inverse: bool = False

    @property
    def scaling_used(self) -> str:
        return "minmax" if self.metric == "gower" else self.scaling

    @property
    def distance(self) -> Distance:
        p = self.p if self.metric == "minkowski" else 2.0
        return Distance(self.metric, p, None if self.scaling_used == "none" else self.scaling_used)

    @property
    def plan(self) -> Plan:
        by = self.by if self.scheme in ("group", "time") else None
        return Plan(self.scheme, self.folds, by, self.holdout / 100, self.test / 100, self.split_seed)


RANGES: dict[str, tuple[float, float]] = {
    "n": (2, 1_000_000),
    "dimensions": (1, 100),
    "noise": (0.0, 1.0),
    "seed": (0, 2**32 - 1),
    "p": (1.0, 100.0),
    "k": (1, MOST_K),
    "row": (0, 999_999),
    "folds": (2, 50),
    "holdout": (5, 90),
    "test": (0, 90),
    "split_seed": (0, 2**32 - 1),
    "max_k": (1, MOST_K),
}

# Each value, which links use, and its label, which may be reworded.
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
    },
    "weights": {"uniform": "Uniform", "distance": "By distance"},
    "scaling": {"none": "None", "standard": "Standard", "minmax": "Min-max"},
    "columns": {"plotted": "Plotted columns", "all": "All columns"},
    "scheme": {
        "kfold": "k-fold",
        "loo": "Leave one out",
        "holdout": "Single holdout",
        "group": "Folds by group",
        "time": "Folds in time order",
    },
    "scoring": SCORE_NAMES,
}

TEN_POINTS = Choices(data="uniform", n=10, labelled=False, seed=42, k=2, row=0, links=True)
IRIS_SPLIT = Choices(data="iris", columns="all", k=3, test=33, split_seed=42, max_k=9)
