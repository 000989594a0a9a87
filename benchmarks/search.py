"""Every row's neighbours, index building included, against the fastest peer."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import geometric_mean

import numpy as np

import knnviz as kv
from benchmarks.peers import Search, peers
from benchmarks.timing import draw, duration, ratio, table, timed

Case = tuple[str, int, int, int, str, float]
EUCLIDEAN: list[Case] = [
    ("uniform", 10_000, 2, 5, "euclidean", 2),
    ("clustered", 100_000, 2, 50, "euclidean", 2),
    ("uniform", 1_000_000, 2, 10, "euclidean", 2),
    ("skewed", 300_000, 3, 5, "euclidean", 2),
    ("duplicated", 200_000, 4, 20, "euclidean", 2),
    ("uniform", 100_000, 5, 30, "euclidean", 2),
    ("skewed", 50_000, 8, 10, "euclidean", 2),
    ("clustered", 100_000, 12, 15, "euclidean", 2),
    ("uniform", 20_000, 16, 50, "euclidean", 2),
    ("duplicated", 40_000, 24, 10, "euclidean", 2),
    ("clustered", 30_000, 32, 5, "euclidean", 2),
    ("skewed", 20_000, 64, 20, "euclidean", 2),
    ("uniform", 15_000, 200, 5, "euclidean", 2),
    ("clustered", 10_000, 784, 50, "euclidean", 2),
    ("gaussian", 100_000, 4, 10, "cosine", 2),
    ("skewed", 20_000, 100, 10, "cosine", 2),
]
OTHER: list[Case] = [
    ("uniform", 200_000, 3, 10, "manhattan", 2),
    ("skewed", 20_000, 10, 20, "manhattan", 2),
    ("uniform", 10_000, 64, 5, "manhattan", 2),
    ("clustered", 100_000, 4, 50, "chebyshev", 2),
    ("skewed", 10_000, 32, 10, "chebyshev", 2),
    ("uniform", 100_000, 3, 10, "minkowski", 3),
    ("clustered", 10_000, 20, 10, "minkowski", 3),
    ("skewed", 10_000, 12, 10, "minkowski", 1.5),
]


def fastest_peer(X: np.ndarray, k: int, searches: dict[str, Search]) -> tuple[str, float, np.ndarray]:
    """A peer that a short trial shows to be far off the pace is not run in full, but trees on few columns are."""
    estimates, few = {}, len(X) // 50 if X.shape[1] <= 64 else 100
    for name, search in searches.items():
        if len(X) > 100_000 and ("brute" in name or name == "faiss"):
            continue
        building, trial = (timed(partial(search, X, X[:count], k), 0.3, 3)[0] for count in (1, few))
        estimates[name] = building + max(trial - building, 0) * len(X) / few
    trees = {"cKDTree", "pykdtree"} if X.shape[1] <= 12 else set()
    close = [
        name
        for name, estimate in estimates.items()
        if name in trees or estimate < 3 * min(estimates.values())
    ]
    runs = {name: timed(lambda: searches[name](X, X, k), 2) for name in close}  # noqa: B023
    best = min(runs, key=lambda name: runs[name][0])
    return best, runs[best][0], runs[best][1][0]


def _rows(cases: Sequence[Case], ratios: list[float], seed: int) -> Iterator[Sequence[object]]:
    for kind, rows, columns, k, metric, p in cases:
        X = draw(kind, rows, columns, seed)
        kv.neighbors(X[:3000], k, metric=metric, p=p)
        ours, near = timed(lambda: kv.neighbors(X, k, metric=metric, p=p), 2)  # noqa: B023
        name, theirs, distances = fastest_peer(X, k + 1, peers(metric, p, columns))
        rounding = 0.01 * distances.max() if name == "faiss" else 1e-6  # It works in float32.
        np.testing.assert_allclose(near.distances, distances[:, 1:], rtol=1e-6, atol=rounding)
        ratios.append(theirs / ours)
        label = f"minkowski {p:g}" if metric == "minkowski" else metric
        yield (
            f"{kind} {rows:,} x {columns}",
            k,
            label,
            duration(ours),
            f"{name} {duration(theirs)}",
            ratio(theirs, ours),
        )


def run(seed: int = 0) -> str:
    parts = []
    for cases in (EUCLIDEAN, OTHER):
        ratios: list[float] = []
        parts.append(
            table(["Data", "k", "Metric", "knnviz", "Fastest peer", "Ratio"], _rows(cases, ratios, seed))
        )
        parts.append(f"Geometric mean {geometric_mean(ratios):.1f}x; lowest {min(ratios):.1f}x.")
    return "\n\n".join(parts)
