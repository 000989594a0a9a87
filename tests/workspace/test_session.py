"""Nothing is lost."""

from dataclasses import replace

import numpy as np
import pytest

import knnviz as kv
from knnviz.data.changes import DropColumn, Exclude, KeepValues, Relabel, SetKind, SetRole, SetTarget, SetTask
from knnviz.data.io.options import ReadOptions
from knnviz.data.sketch import blank_sketch
from knnviz.data.sources import File
from knnviz.workspace.record import IRIS_SPLIT
from knnviz.workspace.session import WORK, Session
from knnviz.workspace.sketching import Stroke, with_stroke
from tests.workspaces import file_of, houses


def window(address=None, beside=None):
    session = Session(beside and beside.workspaces)
    assert session.arrive(address or {}) == []
    return session


def make(session, *changes, **settings):
    session.edit(
        lambda workspace: replace(workspace, changes=workspace.changes + changes).with_settings(**settings)
    )


@pytest.fixture
def worked():
    session = window()
    session.open_file(file_of(houses(), "houses.csv"))
    make(session, DropColumn("tax"), Exclude((3,)), k=9, choose_tab="compare", typed_row=(("area", 1.5),))
    return session


@pytest.mark.parametrize(
    "leave",
    [
        lambda session: session.switch_to("iris"),
        lambda session: session.show_example("Ten-point example"),
        lambda session: session.open_file(file_of(houses(40), "houses.csv")),
        lambda session: session.start_sketch(blank_sketch()),
    ],
)
def test_a_look_at_other_data_loses_nothing(worked, leave):
    key, before = worked.key, worked.workspace
    leave(worked)
    assert worked.workspace.changes == ()
    make(worked, k=2, metric="cosine")
    assert worked.workspaces.labels()[key] == "Yours: houses.csv"
    worked.switch_to(key)
    assert worked.workspace is before


def test_an_example_leaves_the_work_on_its_data_alone():
    session = window()
    make(session, Exclude((3,)), k=9)
    before = session.workspace
    session.show_example("Classic iris example")
    assert session.workspace == IRIS_SPLIT
    session.switch_to("iris")
    assert session.workspace is before


def test_a_reload_brings_everything_back_and_a_copied_address_nothing(worked):
    address = worked.address()
    assert list(address) == [WORK]
    assert window(address, beside=worked).workspace is worked.workspace
    stranger = window()
    stranger.open_file(file_of(houses(40)))
    assert window(address).is_lost
    assert window(address, beside=stranger).is_lost


def test_a_reload_of_public_data_keeps_what_no_link_holds():
    session = window({"data": "wine"})
    make(session, Exclude((3,)), choose_tab="mistakes")
    assert window(session.address(), beside=session).workspace is session.workspace
    assert window(session.address()).workspace == session.workspace.with_settings(choose_tab="curve")


def test_changes_too_many_for_a_link_still_outlast_a_reload():
    session = window({"data": "uniform", "n": "5000"})
    make(session, Exclude(tuple(range(2000))))
    assert list(session.address()) == [WORK]
    assert len(window(session.address(), beside=session).scene().data.table) == 3000


def test_two_windows_share_a_file_but_not_a_built_in_set(worked):
    other = window(worked.address(), beside=worked)
    make(other, Exclude((8,)))
    make(worked, Exclude((9,)))
    assert other.workspace.changes[-2:] == (Exclude((8,)), Exclude((9,)))
    for session, k in ((worked, 1), (other, 15)):
        session.switch_to("iris")
        make(session, k=k)
    assert worked.workspace.settings.model.k == 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ([KeepValues("type", ("castle",))], "No row would be left"),
        ([SetKind("type", "number")], "holds no numbers"),
        ([SetRole("absent", "ignored")], "no column"),
        ([Relabel("absent", (1,), (1,))], "does not have"),
    ],
)
def test_a_change_that_cannot_be_made_changes_nothing(worked, changes, cause):
    before = worked.workspace
    with pytest.raises(kv.InputError, match=cause):
        make(worked, *changes)
    assert worked.workspace is before


def test_any_change_can_be_undone(worked):
    worked.edit(lambda workspace: workspace.without_change(DropColumn("tax")))
    assert ("tax" in worked.scene().data.table, len(worked.scene().data.table)) == (True, 119)
    for _ in range(2):
        worked.edit(lambda workspace: workspace.without_change(Exclude((3,))))
    assert worked.scene().data.table.equals(kv.load(file_of(houses()).content).table)


def test_a_file_that_fails_to_open_replaces_nothing(worked):
    before = worked.workspace
    with pytest.raises(kv.InputError):
        worked.open_file(File("photo.csv", bytes(range(256)) * 9))
    assert (worked.workspace, worked.workspaces.refusal.source.name) == (before, "photo.csv")


def test_reading_a_file_again_keeps_its_changes_and_settings(worked):
    before = worked.workspace
    assert worked.replace_source(replace(before.source, options=ReadOptions(separator=","))) == []
    assert replace(worked.workspace, source=before.source) == before


def test_changes_that_another_reading_would_misplace_stay_with_the_earlier_one(worked):
    before = worked.workspace
    [note] = worked.replace_source(replace(before.source, options=ReadOptions(header=False)))
    assert (worked.workspace.changes, "Yours: houses.csv (2)" in note) == ((), True)
    assert worked.workspaces.by_key[worked.workspaces.own_keys[-1]] is before


def test_other_points_keep_the_changes_that_name_no_row():
    session = window({"data": "blobs"})
    make(session, SetTarget(None), Exclude((3,)))
    assert len(session.replace_source(replace(session.workspace.source, seed=1))) == 1
    assert session.workspace.changes == (SetTarget(None),)


def test_a_zoom_lasts_as_long_as_the_axes():
    session, zoom = window(), (4.0, 2.0, 5.0, 3.0)
    make(session, zoom=zoom)
    make(session, Exclude((1,)), metric="manhattan", scaling="minmax")
    assert session.workspace.settings.view.zoom == zoom
    make(session, x="petal width (cm)")
    assert session.workspace.settings.view.zoom is None


def test_a_closed_table_is_gone(worked):
    address = worked.address()
    worked.close()
    assert (worked.key, worked.workspaces.own_keys, window(address, beside=worked).is_lost) == (
        "iris",
        [],
        True,
    )


def test_a_change_follows_its_point_through_later_strokes():
    session, places = window(), np.arange(12.0).reshape(6, 2)

    def draw(tool, at=(), brush=0):
        session.edit(lambda workspace: with_stroke(workspace, Stroke(tool, tuple(map(tuple, at)), brush)))

    session.start_sketch(blank_sketch())
    draw("add", places)
    make(session, Exclude((3,)), Relabel("class", (4, 5), ("B", "B")))
    draw("erase", places[:2])
    assert session.scene().data.y.to_dict() == {2: "A", 4: "B", 5: "B"}
    draw("relabel", places[5:], 2)
    assert session.scene().data.y.to_dict() == {2: "A", 4: "B", 5: "C"}
    with pytest.raises(kv.InputError, match="columns are fixed"):
        make(session, DropColumn("x1"))


def test_a_second_window_on_a_built_in_set_wipes_no_change():
    first = window()
    second = window(beside=first)
    make(first, Exclude((3,)))
    make(second, metric="manhattan")
    first.switch_to("wine")
    first.switch_to("iris")
    assert first.workspace.changes == (Exclude((3,)),)
    for k in (2, 3):
        make(second, k=k)
        make(first, k=k)
    assert [first.workspaces.by_key[key].changes for key in first.workspaces.own_keys] == [(Exclude((3,)),)]


def test_an_example_shown_again_sets_aside_the_work_done_on_it():
    session = window()
    session.show_example("Classic iris example")
    make(session, typed_row=(("sepal width (cm)", 9.0),))
    worked_on = session.workspace
    session.show_example("Classic iris example")
    assert (session.workspace, session.workspaces.by_key["1"]) == (IRIS_SPLIT, worked_on)


def test_undoing_a_target_undoes_its_task(worked):
    make(worked, SetTarget("age"), SetTask("regression", "age"))
    worked.edit(lambda workspace: workspace.without_change(SetTarget("age")))
    assert (worked.scene().data.target, worked.scene().data.task) == ("class", "classification")


def test_a_point_that_a_filter_would_hide_is_refused():
    session = window()
    session.start_sketch(blank_sketch().added(np.eye(2), "B"))
    make(session, KeepValues("class", ("B",)))
    with pytest.raises(kv.InputError, match="filter would hide"):
        session.edit(lambda workspace: with_stroke(workspace, Stroke("add", ((0.5, 0.5),), 0)))


def test_an_upload_that_is_handed_over_twice_opens_once():
    session, file = Session(), file_of(houses())
    session.open_file(file)
    session.open_file(file)
    assert len(session.workspaces.own_keys) == 1
