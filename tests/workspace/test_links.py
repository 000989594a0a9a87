import json
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

import knnviz as kv
from knnviz.data.changes import Exclude, KeepRange, KeepValues, Relabel, SetRole
from knnviz.data.sources import Generated
from knnviz.workspace.record import IRIS_SPLIT, TEN_POINTS, Workspace
from knnviz.workspace.scene import Scene
from knnviz.workspace.serialization import LINK_KEYS, from_link, to_link
from knnviz.workspace.settings import (
    OPTIONS,
    RANGES,
    ModelSettings,
    Settings,
    ValidationSettings,
    ViewSettings,
)
from tests.workspaces import houses, workspace_of


def test_a_link_of_format_1_opens_whole():
    """People keep links, so this one must go on meaning the same."""
    kept = (
        "v=1&data=blobs&metric=minkowski&weights=distance&scaling=minmax&columns=all&k=7&n=90&dimensions=3&noise=0.4"
        "&labelled=1&seed=5&p=1.5&drop_outliers=1&x=x3&y=x1&pca=1&row=4&query=0.25,-1e-07&links=1&scheme=time&folds=4"
        "&by=x2&holdout=30&test=20&split_seed=9&scoring=balanced_error&max_k=12&inverse=1"
    )
    workspace, notes = from_link(dict(parse_qsl(kept + '&edits={"roles": {"x2": "ignored"}}')))
    assert notes == []
    assert workspace == Workspace(
        Generated("blobs", n=90, dimensions=3, noise=0.4, seed=5),
        (SetRole("x2", "ignored"),),
        Settings(
            ModelSettings(7, "minkowski", 1.5, "distance", "minmax", drop_outliers=True, columns="all"),
            ViewSettings("x3", "x1", pca=True, row=4, query=(0.25, -1e-7), links=True, inverse=True),
            ValidationSettings(
                "time", 4, "x2", holdout=30, test=20, split_seed=9, scoring="balanced_error", max_k=12
            ),
        ),
    )
    assert to_link(replace(workspace, changes=())) == dict(parse_qsl(kept))


@pytest.mark.parametrize(
    "edits",
    [
        {"target": None},
        {"target": "bmi", "roles": {"age": "ignored", "s1": "identifier"}, "missing": {"bp": ["101", 87]}},
        {"target": "sex", "task": "regression", "kinds": {"age": "category"}},
        {"kinds": {"progression": "category"}, "task": "classification"},
    ],
)
def test_a_links_edits_mean_what_they_mean_to_load(edits):
    data = Scene(from_link({"data": "diabetes", "edits": json.dumps(edits)})[0]).data
    expected = kv.load("diabetes", **edits)
    assert (data.roles, data.task, data.table.equals(expected.table)) == (expected.roles, expected.task, True)


CHANGES = (
    Exclude((3, 4)),
    Relabel("species", (7,), ("virginica",)),
    KeepValues("a", (1, "b", None)),
    KeepRange("c", 1.5),
)


@pytest.mark.parametrize(
    "workspace",
    [
        TEN_POINTS,
        IRIS_SPLIT,
        workspace_of("digits", pca=False),
        TEN_POINTS.with_settings(query=(0.1 + 0.2, 1e300), zoom=(0.0, -1.0, 0.5, 2.0)),
        workspace_of("iris", *CHANGES),
    ],
)
def test_a_scene_comes_back(workspace):
    assert from_link(to_link(workspace)) == (workspace, [])


def test_private_data_leaves_no_trace():
    assert to_link(workspace_of(houses(), SetRole("tax", "ignored"), x="area")) == {}


ODD = st.one_of(
    st.text(max_size=8),
    st.integers().map(str),
    st.floats().map(str),
    st.sampled_from(["own", "1,nan", "[1]", '{"sheet": 1}', "1,1,0,0", '[{"change": "exclude"}]']),
)


@given(st.dictionaries(st.sampled_from([*LINK_KEYS, "v"]), ODD))
def test_any_link_stays_within_the_limits(parameters):
    workspace, _ = from_link(parameters)
    for name, value in (workspace.settings.by_name() | vars(workspace.source)).items():
        if name in LINK_KEYS and value is not None:
            assert value in OPTIONS.get(name, [value])
            assert name not in RANGES or RANGES[name][0] <= value <= RANGES[name][1]
    assert (workspace.changes, workspace.settings.view.zoom) == ((), None)


@pytest.mark.parametrize(
    "parameters",
    [
        {"edits": '{"missing": null}'},
        {"changes": '[{"change": "relabel", "column": "a", "rows": [1, 2], "labels": [1]}]'},
        {"changes": '[{"change": "exclude", "rows": ["1"]}]'},
        {"changes": '{"change": "exclude"}'},
    ],
)
def test_changes_of_the_wrong_shape_are_refused(parameters):
    workspace, notes = from_link(parameters)
    assert (workspace.changes, len(notes)) == ((), 1)
