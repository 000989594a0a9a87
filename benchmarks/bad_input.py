"""The long run of odd input. Any outcome but a right result or a clear message stops it, and names the case."""

import csv
import io
import os
import random
import subprocess
import sys
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.externals import _arff

import knnviz as kv
from benchmarks.timing import table
from tests import reference
from tests.browser.driving import ROOT
from tests.odd import ODD_TABLES, PIECES

WALK_STEPS = 40
_COMPRESSIONS: list[Any] = ["gzip", "bz2", "xz", "zip"]
_WORDS = ["oak", "a, b", 'x "y"', "p;q", "l\nm", "고양이", "قط", "café", "=1+1", "<b>", "a|b", "x\ty"]


def _frame(chance: random.Random) -> pd.DataFrame:
    rows, numbers = chance.choice([3, 10, 60]), np.random.default_rng(chance.getrandbits(32))
    columns = {
        "size": numbers.normal(size=rows) * 10.0 ** chance.choice([-300, -9, 0, 0, 3, 12, 300]),
        "count": numbers.integers(-999, 999, rows),
        "part": np.where(np.arange(rows) == 1, np.nan, numbers.integers(1, 99, rows) + 0.25),
        "kind": ["elm", *chance.choices(_WORDS, k=rows - 1)],
    }
    return pd.DataFrame({name: columns[name] for name in chance.sample(list(columns), 4)})


def _as_text(frame: pd.DataFrame, chance: random.Random) -> bytes:
    separator, quoting = chance.choice(",;\t|"), chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    decimal, ending = chance.choice(".," if separator == ";" else "."), chance.choice(["\n", "\r\n"])
    text = frame.to_csv(index=False, sep=separator, quoting=quoting, decimal=decimal, lineterminator=ending)
    return text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


def _as_other_format(frame: pd.DataFrame, chance: random.Random) -> bytes:
    saved = io.BytesIO()
    writers: list[Callable[[], object]] = [
        lambda: frame.to_excel(saved, index=False),
        lambda: frame.to_excel(saved, index=False, engine="odf"),
        lambda: frame.to_parquet(saved, index=False),
        lambda: frame.to_stata(saved, write_index=False, version=118),
        lambda: frame.to_json(saved, orient="records", lines=chance.random() < 0.5),
        lambda: frame.to_csv(saved, index=False, compression=chance.choice(_COMPRESSIONS)),
        lambda: np.save(saved, np.tile(frame[["count", "part"]].to_numpy(), chance.choice([1, 12]))),
        lambda: frame.assign(size=[[i / 7] * 16 for i in frame["count"]]).to_csv(saved, index=False),
        lambda: saved.write(_arff.dumps(_as_relation(frame)).encode()),
    ]
    chance.choice(writers)()
    return saved.getvalue()


def _as_relation(frame: pd.DataFrame) -> dict[str, object]:
    attributes = [(name, "STRING" if name == "kind" else "NUMERIC") for name in frame]
    return {"relation": "trees", "attributes": attributes, "data": frame.to_numpy().tolist()}


def _damaged(raw: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice([1, 1, 3, 10])):
        at, length = chance.randrange(len(raw) + 1), chance.choice([0, 1, 1, 8, 500])
        new = [
            b"",
            chance.randbytes(min(length, 8)),
            chance.choice(PIECES).encode(),
            raw[at : at + length] * 2,
        ]
        raw = raw[:at] + chance.choice(new) + raw[at + length :]
    return raw


def _use(raw: bytes) -> None:
    data = kv.load(raw)
    assert np.isfinite(kv.neighbors(data.X, 1, scaling="standard").distances).all()


def saved_table(chance: random.Random) -> None:
    frame = _frame(chance)
    pd.testing.assert_frame_equal(kv.load(_as_text(frame, chance)).table, frame, rtol=1e-15, atol=0)


def damaged_text(chance: random.Random) -> None:
    _use(_damaged(_as_text(_frame(chance), chance), chance))


def damaged_other(chance: random.Random) -> None:
    _use(_damaged(_as_other_format(_frame(chance), chance), chance))


def scraps(chance: random.Random) -> None:
    _use("".join(chance.choices(PIECES, k=chance.randrange(60))).encode())


def prediction(chance: random.Random) -> None:
    numbers, rows = np.random.default_rng(chance.getrandbits(32)), chance.choice([1, 2, 9, 70, 200])
    shape, size = (rows + 4, chance.choice([1, 2, 8, 70])), chance.choice([1e-300, 1, 1, 1e300])
    points = numbers.integers(0, chance.choice([1, 2, 5, 999]), shape) / 10
    y, k = numbers.integers(0, chance.choice([1, 3, 300]), rows), chance.choice([1, 2, 7, 60])
    metric, weights = (
        chance.choice(["euclidean", "manhattan", "chebyshev"]),
        chance.choice(["uniform", "distance"]),
    )
    model = kv.KNNClassifier(k, metric=metric, weights=weights).fit(points[4:] * size, y)
    shares, winners = model.predict_proba(points[:4] * size), model.predict(points[:4] * size)
    votes = [
        reference.weights_of(row, k, weights) for row in reference.distances(points[4:], points[:4], metric)
    ]
    expected = np.array(votes) @ (y[:, None] == model.classes_)
    np.testing.assert_allclose(shares, expected, atol=1e-8)
    assert (
        winners == model.classes_[(expected >= expected.max(axis=1)[:, None] - 1e-9).argmax(axis=1)]
    ).all()


KINDS: dict[str, tuple[Callable[[random.Random], None], int]] = {
    "Tables saved as text in many ways, which must come back exactly": (saved_table, 3000),
    "Those files, damaged": (damaged_text, 10_000),
    "Damaged workbooks, and Parquet, Stata, JSON, ARFF, NumPy and compressed files": (damaged_other, 6000),
    "Scraps of separators, quotes and numbers": (scraps, 10_000),
    "Predictions on tied and extreme rows, against plain NumPy": (prediction, 3000),
}


def _try(case: Callable[[random.Random], None], name: str) -> str:
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            case(random.Random(name))
    except kv.InputError as error:
        assert str(error).endswith("."), f"{case.__name__}(random.Random({name!r})) said: {error}"
        return "message"
    except BaseException as error:
        error.add_note(f"In {case.__name__}(random.Random({name!r}))")
        raise
    return "result"


def run(seed: int = 0) -> str:
    rows = []
    for title, (case, count) in KINDS.items():
        outcomes = Counter(_try(case, f"{seed} {number}") for number in range(count))
        rows.append([title, f"{count:,}", f"{outcomes['result']:,}", f"{outcomes['message']:,}"])
    walk = [sys.executable, "-m", "pytest", "-q", "tests/ui/test_walk.py"]
    subprocess.run(walk, cwd=ROOT, env=os.environ | {"KNNVIZ_STEPS": str(WALK_STEPS)}, check=True)
    return (
        table(["Input", "Cases", "Results", "Clear messages"], rows)
        + f"\n\n{WALK_STEPS} controls worked at random on each of {len(ODD_TABLES)} odd tables raised no exception."
    )
