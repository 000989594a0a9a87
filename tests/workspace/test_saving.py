"""The `.knnviz` file."""

import io
import json
import random
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import knnviz as kv
from knnviz.data import changes as c
from knnviz.data.io.options import ReadOptions
from knnviz.data.sketch import blank_sketch, sketch_of
from knnviz.data.sources import File, Generated, TableFile
from knnviz.data.targets import TargetGuess
from knnviz.workspace import scoring
from knnviz.workspace.scene import Scene
from knnviz.workspace.serialization import from_file, to_file
from tests.workspaces import file_of, houses, scene_of, workspace_of

ROOT = Path(__file__).parents[2]
FORMAT_1 = Path(__file__).with_name("format-1")
FORMAT_1_CHANGES = (
    c.SetTarget("class"),
    c.SetTask("classification", "class"),
    c.SetRole("street", "ignored"),
    c.SetKind("age", "number"),
    c.MarkMissing("age", ("-999",)),
    c.MarkNotMissing("street", ("NA",)),
    c.MergeCase(),
    c.DropColumn("tax"),
    c.KeepValues("type", ("single", "flat", None)),
    c.KeepRange("area", 60.0, None),
    c.DropDuplicates((11,)),
    c.Exclude((1, 2)),
    c.Relabel("class", (3,), ("dear",)),
)
EVERY_CHANGE = (
    *FORMAT_1_CHANGES,
    c.SetRoles(("street", "date"), "ignored"),
    c.SetKinds(("area", "age"), "number"),
)
SETTINGS = {"k": 7, "metric": "manhattan", "test": 20, "row": 5, "zoom": (60.0, 0.0, 120.0, 50.0)}
SETTINGS |= {"choose_tab": "mistakes", "typed_row": (("area", 99.5), ("type", "flat"), ("age", None))}
WORKED = replace(
    workspace_of(houses(), *EVERY_CHANGE, **SETTINGS), new_rows=TableFile(file_of(houses(12), "new.csv"))
)
SAVED = to_file(Scene(WORKED))


def reopened(scene):
    return Scene(from_file(File("work.knnviz", to_file(scene))))


def rewritten(edit):
    """The saved file, after `edit` has changed its manifest."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(SAVED)) as old, zipfile.ZipFile(result, "w") as new:
        manifest = json.loads(old.read("knnviz.json"))
        edit(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "knnviz.json" else old.read(name))
    return result.getvalue()


def test_everything_comes_back():
    assert {type(change) for change in EVERY_CHANGE} == set(c.CHANGE_NAMES)
    workspace = from_file(File("any name", SAVED))
    assert (workspace.changes, workspace.settings) == (WORKED.changes, WORKED.settings)
    assert vars(workspace.source.file) == vars(WORKED.source.file)
    assert vars(workspace.new_rows.file) == vars(WORKED.new_rows.file)


def test_load_gives_the_table_with_its_changes(tmp_path):
    (tmp_path / "work.knnviz").write_bytes(SAVED)
    data, expected = kv.load(tmp_path / "work.knnviz"), Scene(WORKED).data
    assert_frame_equal(data.table, expected.table)
    assert (data.roles, data.task) == (expected.roles, expected.task)
    assert "Excluded H001; H002." in data.notes
    assert kv.load(SAVED, "area").task == "regression"


@pytest.mark.parametrize("source", ["digits", Generated("blobs", 50, 3, 0.4, seed=7)])
def test_public_data_is_saved_by_name(source):
    scene = scene_of(source, c.Exclude((4,)), k=3)
    assert reopened(scene).workspace == scene.workspace


PLACES = np.array([[0.1, 0.2], [1 / 3, 0.9], [0.5, 0.5]])
CURVE, DIGITS = kv.generate("curve", 9), kv.load("digits")


@pytest.mark.parametrize(
    "sketch",
    [
        blank_sketch(),
        blank_sketch().added(PLACES, "C").erased(PLACES[:1]),
        sketch_of(CURVE, ("x1",), CURVE.table.to_numpy(), None),
        sketch_of(DIGITS, ("a", "b"), DIGITS.X.iloc[:, 20:22].to_numpy(), np.arange(10)),
        sketch_of(kv.generate("uniform", 3), ("x1", "x2"), PLACES, None).added(PLACES + 1, "B"),
    ],
    ids=["empty", "one class", "regression", "numbered classes", "partly labelled"],
)
def test_a_sketch_opens_as_the_same_scene(sketch):
    scene = scene_of(sketch)
    again = reopened(scene)
    assert_frame_equal(again.data.table, scene.data.table, check_index_type=False)
    assert (again.data.task, again.settings) == (scene.data.task, scene.settings)
    assert again.workspace.source.labels == sketch.labels
    assert again.workspace.source.bounds.tolist() == sketch.bounds.tolist()


def test_other_guesses_in_a_later_release_change_nothing(monkeypatch):
    scene = scene_of(houses().rename(columns={"class": "band"}))
    saved = to_file(scene)
    monkeypatch.setattr(
        "knnviz.data.interpretation._default_target", lambda *_: TargetGuess("area", "it is new")
    )
    monkeypatch.setattr("knnviz.data.io.formats.find_decimal", lambda *_: ",")
    data = kv.load(saved)
    assert (data.roles, data.task) == (scene.data.roles, "classification")
    assert_frame_equal(data.table, scene.data.table)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (rewritten(lambda manifest: manifest.update(format=2, changes=None)), "newer knnviz, in format 2"),
        (rewritten(lambda manifest: manifest.pop("source")), "damaged"),
        (rewritten(lambda manifest: manifest["changes"].append({"change": "run"})), "damaged"),
        (rewritten(lambda manifest: manifest["guesses"].update(rows=5)), "damaged"),
        (SAVED[:200], "damaged"),
        (SAVED[:-30], "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_named_as_such(content, cause):
    for opening in (kv.load, lambda content: from_file(File("work.knnviz", content))):
        with pytest.raises(kv.InputError, match=cause):
            opening(content)


@pytest.mark.parametrize("setting", [{"k": 0}, {"metric": "exec"}, {"unknown": 1}, {"n": 5}, {"query": "a"}])
def test_a_setting_that_cannot_be_used_is_named(setting):
    with pytest.raises(kv.InputError, match=f"its setting '{next(iter(setting))}'"):
        from_file(File("work.knnviz", rewritten(lambda manifest: manifest["settings"].update(setting))))


def test_a_flipped_byte_is_either_harmless_or_refused():
    chance, expected, refused = random.Random(0), kv.load(SAVED).table, 0
    for _ in range(150):
        damaged = bytearray(SAVED)
        damaged[chance.randrange(len(SAVED))] ^= 1 << chance.randrange(8)
        try:
            assert_frame_equal(Scene(from_file(File("work.knnviz", bytes(damaged)))).data.table, expected)
        except kv.InputError:
            refused += 1
    assert refused > 100


def test_files_of_format_1_open_whole():
    """People keep these files, so the ones here must go on meaning the same. Never write them again."""
    table, sketch, drawn = (
        Scene(from_file(File(name, (FORMAT_1 / f"{name}.knnviz").read_bytes())))
        for name in ("table", "sketch", "generated")
    )
    assert table.workspace.changes == FORMAT_1_CHANGES
    as_it_meant = {"view": "axes", "class_weight": "none", "scoring": None, "stratify": False}
    assert table.settings == WORKED.settings.updated(**as_it_meant, choose_tab="curve")  # It was on Predict.
    assert (table.workspace.source.options, table.workspace.new_rows.name) == (ReadOptions(), "new.csv")
    assert (table.data.table.shape, table.columns, table.data.y[3]) == (
        (94, 7),
        ("area", "age", "type"),
        "dear",
    )
    assert scoring.curve(table, None).error[6] == pytest.approx(20 / 75)
    assert (sketch.data.y.to_dict(), sketch.data.X["x1"][1]) == ({1: "C", 2: "C"}, 1 / 3)
    assert drawn.workspace == workspace_of(Generated("moons", 50, noise=0.3, seed=7), c.Exclude((4,)), k=3)


def test_a_workspace_needs_no_streamlit():
    """Build one, change it, ask the map, and go through a file, where importing Streamlit fails."""
    code = """
import sys
sys.modules["streamlit"] = sys.modules["starlette"] = None
import knnviz as kv
from knnviz.data.changes import KeepValues
from knnviz.data.sources import File
from knnviz.map import protocol
from knnviz.map.building import build_map
from knnviz.map.handout import handout
from knnviz.map.edits import map_state
from knnviz.workspace.scene import Scene
from knnviz.workspace.serialization import from_file, to_file
from tests.workspaces import houses, workspace_of

scene = Scene(workspace_of(houses()).with_change(KeepValues("type", ("single",))).with_settings(k=3))
saved = to_file(scene)
again, data = Scene(from_file(File("work.knnviz", saved))), kv.load(saved)
question = b'{"ask": "detail", "row": 2}'
assert protocol.answer(build_map(again), question) == protocol.answer(build_map(scene), question)
near = kv.neighbors(data.X, 3, scaling="standard").indices[2].tolist()
assert protocol.neighbor_detail(build_map(again), {"row": 2})["rows"][:3] == near
assert b"<html" in handout(build_map(again), map_state(again.workspace))
print(set(data.table["type"]))
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "{'single'}\n"
