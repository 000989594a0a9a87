"""Whether `kv.inspect` finds faults that are planted, one at a time, in real tables.

python -m benchmarks.planted FILE ...
"""

import argparse
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

import knnviz as kv
from knnviz.analysis.inspection import Report
from knnviz.data.dataset import Dataset

SEEDS = range(3)
FEWEST_ROWS = 50
Random = np.random.Generator


def _column(data: Dataset, random: Random, distinct: int = 2) -> str | None:
    names = [name for name in data.measures if data.table[name].nunique() >= distinct]
    return names[random.integers(len(names))] if names else None


def _rows(data: Dataset, random: Random, count: int) -> np.ndarray:
    return random.choice(len(data.table), count, replace=False)


def _with_cells(data: Dataset, name: str, rows: np.ndarray, value: float) -> Report:
    column = data.table[name].astype(float)
    column.iloc[rows] = value
    return kv.inspect(replace(data, table=data.table.assign(**{name: column})))


def _code(data: Dataset, random: Random, count: int) -> bool | None:
    if (name := _column(data, random)) is None:
        return None
    found = _with_cells(data, name, _rows(data, random, count), -999).columns
    return name in found.index[found["value"] == -999]


def extreme_cell(data: Dataset, random: Random) -> bool | None:
    if (name := _column(data, random, 10)) is None:
        return None
    column, rows = data.table[name], _rows(data, random, 1)
    return rows[0] in _with_cells(data, name, rows, 3 * column.max() - 2 * column.min()).outliers.index


def empty_column(data: Dataset, random: Random) -> bool | None:
    if (name := _column(data, random)) is None:
        return None
    report = _with_cells(data, name, _rows(data, random, int(0.97 * len(data.table))), np.nan)
    return any(name[:50] in statement.text for statement in report.statements if statement.topic == "missing")


def copies(data: Dataset, random: Random) -> float:
    rows = _rows(data, random, 10)
    added = data.table.iloc[rows].assign(
        **{name: [f"new {i}" for i in rows] for name in data.having("identifier")}
    )
    table = pd.concat([data.table, added], ignore_index=True)
    return table.index[-len(rows) :].isin(kv.inspect(replace(data, table=table)).duplicates.index).mean()


def leak(data: Dataset, random: Random) -> bool | None:
    if data.y is None:
        return None
    if data.task == "regression":
        derived = (data.y > data.y.quantile(random.uniform(0.2, 0.8))).astype(int)
    else:
        derived = "was " + data.y.astype("str")
    leaking = replace(
        data, table=data.table.assign(derived=derived), roles={**data.roles, "derived": "feature"}
    )
    return "derived" in kv.inspect(leaking).columns.query("finding == 'gives the target away'").index


FAULTS: dict[str, Callable[[Dataset, Random], float | None]] = {
    "-999 in five cells of a column": lambda data, random: _code(data, random, 5),
    "-999 in one cell": lambda data, random: _code(data, random, 1),
    "One cell, twice its column's range above the maximum": extreme_cell,
    "A column 97% empty": empty_column,
    "Ten rows copied, under new identifiers": copies,
    "A column derived from the target": leak,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+")
    sets = [data for data in map(kv.load, parser.parse_args().files) if len(data.table) >= FEWEST_ROWS]
    for fault, plant in FAULTS.items():
        trials = [(data.name, plant(data, np.random.default_rng(seed))) for data in sets for seed in SEEDS]
        found = pd.DataFrame(trials, columns=["table", "found"]).dropna().astype({"found": float})
        shares = found.groupby("table")["found"].mean()
        missed = ", ".join(f"{name} {share:.0%}" for name, share in shares[shares < 1].items())
        print(f"{fault}: {shares.mean():.0%} found in {len(shares)} tables. {missed}")


if __name__ == "__main__":
    main()
