"""`kv.layout` against scikit-learn's default t-SNE: the time, and the neighbours that stay near."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.manifold import TSNE

import knnviz as kv
from benchmarks.timing import duration, ratio, table, timed

REAL = Path(__file__).parents[2] / "shared" / "real"
# Each table's source, metric and scaling. Files are passed over where they are absent.
TABLES = {
    "Breast cancer": ("breast_cancer", "euclidean", "standard"),
    "Sentence embeddings": (REAL / "banking_embeddings.parquet", "cosine", None),
    "Ames houses": (REAL / "ames_train.csv", "euclidean", "standard"),
    "Digits": ("digits", "euclidean", None),
    "Telco customers": (REAL / "WA_Fn-UseC_-Telco-Customer-Churn.csv", "euclidean", "standard"),
}


def neighbors_kept(places: np.ndarray, neighbors: np.ndarray) -> float:
    """The share of each row's true neighbours that are also its nearest on the picture."""
    on_screen = kv.neighbors(places, neighbors.shape[1]).indices
    return float((on_screen[:, :, None] == neighbors[:, None, :]).any(axis=2).mean())


def _rows(seed: int) -> Iterator[Sequence[object]]:
    kv.layout(np.random.default_rng(seed).random((50, 3)))  # So that no timing includes an import.
    for name, (source, metric, scaling) in TABLES.items():
        if isinstance(source, str) or source.exists():
            X = kv.load(source).X
            near = kv.neighbors(X, metric=metric, scaling=scaling)
            ours, places = timed(lambda: kv.layout(X, metric=metric, scaling=scaling, random_state=seed), 1)  # noqa: B023
            theirs, peer = timed(lambda: TSNE(random_state=seed).fit_transform(near.preprocessor.points), 1)  # noqa: B023
            kept = (f"{neighbors_kept(each, near.indices):.2f}" for each in (places, peer))
            yield name, f"{len(X):,}", *kept, duration(ours), duration(theirs), ratio(theirs, ours)


def run(seed: int = 0) -> str:
    header = ["Table", "Rows", "Kept, knnviz", "Kept, scikit-learn", "knnviz", "scikit-learn", "Ratio"]
    return table(header, _rows(seed))
