"""Clocks, data and tables shared by the benchmarks."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np


def timed(work: Callable[[], Any], seconds: float = 1.0, most: int = 2000) -> tuple[float, Any]:
    """The best time of as many runs as fit in `seconds`, and the result."""
    times: list[float] = []
    while sum(times) < seconds and len(times) < most:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def draw(kind: str, rows: int, columns: int, seed: int = 0) -> np.ndarray:
    random, shape = np.random.default_rng(seed), (rows, columns)
    if kind == "clustered":
        return random.normal(0, 4, (30, columns))[random.integers(0, 30, rows)] + random.normal(size=shape)
    if kind == "duplicated":
        return random.normal(size=(rows // 20, columns))[random.integers(0, rows // 20, rows)]
    return {"uniform": random.random, "skewed": random.lognormal, "gaussian": random.normal}[kind](size=shape)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Markdown. Each row is also printed as it comes, because a run is long."""
    lines = ["| " + " | ".join(header) + " |", "|" + "---|" * len(header)]
    for row in rows:
        lines.append("| " + " | ".join(map(str, row)) + " |")
        print(lines[-1], flush=True)
    return "\n".join(lines)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def ratio(theirs: float, ours: float) -> str:
    return f"{theirs / ours:.1f}x" if theirs < 100 * ours else f"{theirs / ours:.0f}x"
