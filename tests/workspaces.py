"""Workspaces and scenes for tests."""

from dataclasses import replace

import numpy as np
import pandas as pd

from knnviz.data.io.options import ReadOptions
from knnviz.data.sources import File, Generated, TableFile
from knnviz.workspace.cache import MOST_BYTES, Cache, Store
from knnviz.workspace.record import Workspace, public_source
from knnviz.workspace.scene import Scene


def file_of(table, name="table.csv"):
    return File(name, table if isinstance(table, bytes) else table.to_csv(index=False).encode())


def workspace_of(source, *changes, **settings):
    """`source` is the name of public data, a table, a file's bytes, or a source."""
    if isinstance(source, str):
        source = public_source(source)
    elif isinstance(source, bytes | pd.DataFrame):
        source = TableFile(file_of(source), ReadOptions())
    return replace(Workspace.of(source), changes=changes).with_settings(**settings)


def scene_of(source, *changes, **settings):
    """With a store of its own, so that no test finds another's results."""
    return Scene(workspace_of(source, *changes, **settings), Cache(Store(MOST_BYTES)))


def noise(n, **parameters):
    """Points whose labels have nothing to do with them."""
    return Generated("uniform", n, noise=0.5, **parameters)


def houses(rows=120):
    """A small mixed table with an identifier, a leak, a missing-value code, groups and dates."""
    random = np.random.default_rng(0)
    area = random.normal(100, 25, rows).round(1)
    dear = area + random.normal(0, 15, rows) > 100
    table = pd.DataFrame(
        {
            "id": [f"H{i:03}" for i in range(rows)],
            "area": area,
            "age": random.integers(1, 90, rows),
            "type": random.choice(["single", "duplex", "flat"], rows, p=[0.6, 0.2, 0.2]),
            "street": random.choice(list("pqrstu"), rows),
            "date": pd.date_range("2020-01-01", periods=rows).astype(str)[random.permutation(rows)],
            "tax": np.where(dear, 900, 100) + random.integers(0, 50, rows),
            "class": np.where(dear, "dear", "cheap"),
        }
    )
    table.loc[[4, 9], "age"] = -999
    return table


def buyers(rows=600, share=0.12):
    """Two numbers without ties, and a rare class that they only partly give away."""
    random = np.random.default_rng(1)
    bought = np.arange(rows) < share * rows
    columns = {name: random.normal(size=rows) + bought for name in ("age", "income")}
    return pd.DataFrame(columns | {"target": bought.astype(int)}).sample(
        frac=1, random_state=0, ignore_index=True
    )
