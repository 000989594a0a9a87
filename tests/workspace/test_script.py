"""The exported script gives the numbers of Choose k."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from knnviz.data.changes import (
    DropColumn,
    DropDuplicates,
    Exclude,
    KeepRange,
    KeepValues,
    MarkMissing,
    Relabel,
    SetTarget,
)
from knnviz.data.io.options import ReadOptions
from knnviz.data.sketch import blank_sketch
from knnviz.data.sources import PASTED, File, Generated, TableFile
from knnviz.workspace import scoring, script
from knnviz.workspace.judging import Judgement
from knnviz.workspace.record import IRIS_SPLIT
from knnviz.workspace.scene import Scene
from tests.workspaces import buyers, houses, scene_of

ODD = 'it\'s "x"\\'
TABLE = houses().rename(columns={"area": ODD})
TABLE.loc[::11, "class"] = None


def check_script(scene, sample=None, with_references=False):
    curve, k, ran = scoring.curve(scene, sample), scene.settings.model.k, {}
    source = script.write(scene, curve, k)
    exec(source if with_references else source.partition("# The other models")[0], ran)
    if with_references:
        judgement = Judgement(scene)
        judgement.job.finish()
        expected = [
            curve.baseline,
            curve.error.min(),
            *(each.error for each in judgement.references.values()),
        ]
        assert_allclose(ran["references"]["error"], expected)
    if scene.positive is not None and (ranking := scoring.ranking(scene, curve, k)):
        assert_allclose(ran["thresholds"], ranking.to_frame())
    for name in ("error", "std_error", "baseline", "best_k", "distance_ties", "outliers"):
        assert_allclose(getattr(ran["curve"], name), getattr(curve, name))
    if scene.plan.test:
        assert ran["tested"].error[-1] == pytest.approx(scoring.test_curve(scene, curve).error[k - 1])


@pytest.mark.parametrize(
    "scene",
    [
        scene_of("iris"),
        scene_of("iris", metric="learned", folds=2, test=20),
        Scene(IRIS_SPLIT),
        scene_of(
            "diabetes", scoring="mae", metric="minkowski", scaling="minmax", weights="distance", test=20
        ),
        scene_of(
            Generated("uniform", dimensions=3), columns="all", drop_outliers=True, scoring="balanced_error"
        ),
        scene_of("diabetes", MarkMissing("progression", ("72", "200")), Exclude((1, 2, 3)), test=30),
    ],
)
@pytest.mark.parametrize("sample", [None, 40])
def test_public_data(scene, sample):
    check_script(scene, sample)


@pytest.mark.parametrize("test", [0, 25])
@pytest.mark.parametrize(
    ("scheme", "by"),
    [
        ("kfold", None),
        ("loo", None),
        ("holdout", None),
        ("group", "street"),
        ("time", None),
        ("time", "date"),
        ("time", ODD),
    ],
)
@pytest.mark.parametrize(
    "changes",
    [
        [MarkMissing("age", ("-999",))],
        [
            DropColumn("tax"),
            KeepValues("type", ("single", "flat", None)),
            Exclude((3, 5)),
            DropDuplicates((7,)),
        ],
        [Relabel("class", (1, 2), ("dear", "cheap")), KeepRange(ODD, 60, 150), DropColumn("street")],
        [Relabel("class", (1, 2, 3, 11), ("dear",) * 4), MarkMissing("class", ("cheap",))],
        [SetTarget("age"), MarkMissing("age", ("-999",)), Relabel("age", (1,), (40.5,))],
    ],
)
def test_a_changed_file_under_each_scheme(changes, scheme, by, test, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("it's.csv", index=False, sep=";")
    source = TableFile(File("it's.csv", (tmp_path / "it's.csv").read_bytes()), ReadOptions(separator=";"))
    check_script(scene_of(source, *changes, scheme=scheme, by=by, test=test, folds=3))


def test_a_sketch_is_written_into_its_script():
    places = np.random.default_rng(0).random((60, 2)).round(3)
    sketch = blank_sketch().added(places[:30], "A").added(places[30:], "B").erased(places[:5])
    check_script(scene_of(sketch, Exclude((20, 40)), test=25))


@pytest.mark.parametrize(
    "settings",
    [
        {"test": 25},
        {"threshold": 0.3, "positive": "1", "scoring": "brier"},
        {"metric": "gower", "class_weight": "none"},
    ],
)
def test_pasted_cells_are_written_into_the_script_which_gives_the_other_models_too(
    settings, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    cells = buyers(150).to_csv(index=False, sep="\t").replace("age", "ág'e").encode()
    check_script(scene_of(TableFile(File(PASTED, cells)), folds=2, **settings), with_references=True)


def test_a_class_of_one_row_does_not_stop_a_stratified_split(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = houses()
    table.loc[7, "class"] = "odd"
    table.to_csv("table.csv", index=False)
    scene = scene_of(table, SetTarget("class"), test=25)
    assert scene.test_split.is_stratified
    check_script(scene)
