"""The script on the Choose k page gives the page's numbers."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from knnviz.data.loading import ReadOptions
from knnviz.ui import scene, scoring, script, sources, state
from knnviz.ui.choices import IRIS_SPLIT, Choices

RANDOM = np.random.default_rng(0)
ODD = 'it\'s "x"\\'
TABLE = pd.DataFrame(
    {
        ODD: RANDOM.normal(size=80).round(1),
        "b": RANDOM.integers(0, 9, 80),
        "site": RANDOM.choice(list("pqrstu"), 80),
        "date": pd.date_range("2020-01-01", periods=80).astype(str)[RANDOM.permutation(80)],
        "class": RANDOM.choice(["yes", "no", "NA"], 80, p=[0.5, 0.4, 0.1]),
    }
)


def check_script(sample=None):
    shown, ran = scene.current(), {}
    curve, k = scoring.curve(shown, sample), shown.choices.k
    exec(script.write(shown, curve, k, script.load_call()), ran)
    for name in ("error", "std_error", "baseline", "best_k", "distance_ties", "outliers"):
        assert_allclose(getattr(ran["curve"], name), getattr(curve, name))
    if shown.plan.test:
        assert ran["tested"].error[-1] == pytest.approx(scoring.test_curve(shown, curve).error[k - 1])


@pytest.mark.parametrize(
    "choices",
    [
        Choices(),
        IRIS_SPLIT,
        Choices(
            data="diabetes", scoring="mae", metric="minkowski", scaling="minmax", weights="distance", test=20
        ),
        Choices(data="uniform", dimensions=3, columns="all", drop_outliers=True, scoring="balanced_error"),
    ],
)
@pytest.mark.parametrize("sample", [None, 40])
def test_public_data(choices, sample):
    state.start_from(choices)
    check_script(sample)


@pytest.mark.parametrize("test", [0, 25])
@pytest.mark.parametrize(
    ("scheme", "by"),
    [
        ("kfold", None),
        ("loo", None),
        ("holdout", None),
        ("group", "site"),
        ("time", None),
        ("time", "date"),
        ("time", ODD),
    ],
)
def test_an_edited_file_under_each_scheme(scheme, by, test, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("it's.csv", index=False, sep=";")
    sources.open_bytes((tmp_path / "it's.csv").read_bytes(), "it's.csv", ReadOptions(separator=";"))
    sources.edit({"missing": {"b": ["0"]}})
    state.update(scheme=scheme, by=by, test=test, folds=3)
    check_script()
