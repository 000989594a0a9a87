"""How time and memory grow at ten times the rows, on the data that tempts them to be quadratic."""

import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

import knnviz as kv
from benchmarks.timing import draw, duration, ratio, table, timed

FEW, MANY = 20_000, 200_000
Case = tuple[np.ndarray, np.ndarray, int]


def _cases(rows: int, seed: int) -> dict[str, Case]:
    random, plain = np.random.default_rng(seed), draw("gaussian", rows, 3, seed)
    three, many = random.integers(0, 3, rows), random.integers(0, rows // 100, rows)
    lattice, few_points = (random.integers(0, side, (rows, 3)) for side in (round(rows ** (1 / 3)), 3))
    return {
        "Gaussian": (plain, three, 10),
        "All rows equal": (plain * 0, three, 10),
        "27 distinct points": (few_points, three, 10),
        "A lattice, full of ties": (lattice, three, 10),
        "A class for every 100 rows": (plain, many, 10),
        "k is a tenth of the rows": (plain, three, rows // 10),
        "That k, on the lattice, with those classes": (lattice, many, rows // 10),
        "27 distinct points, with those classes": (few_points, many, 10),
    }


def _work(X: np.ndarray, y: np.ndarray, k: int) -> None:
    kv.error_curve(kv.KNNClassifier(), X, y, k, sample=None if k == 10 else 500)


def _peak(work: Callable[[], None]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _rows(seed: int) -> Iterator[Sequence[object]]:
    few, many = _cases(FEW, seed), _cases(MANY, seed)
    for name in few:
        works = [partial(_work, *cases[name]) for cases in (few, many)]
        (quick, slow), (small, large) = (timed(work, 2)[0] for work in works), map(_peak, works)
        yield name, duration(slow), ratio(slow, quick), f"{large / 2**20:.0f} MB", ratio(large, small)


def run(seed: int = 0) -> str:
    return table(["Data", f"Time at {MANY:,}", "Grew", "Memory", "Grew"], _rows(seed))
