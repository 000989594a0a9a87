import json

import pytest

import knnviz as kv
from knnviz.data.sketch import blank_sketch
from knnviz.map.edits import apply_edits
from knnviz.workspace.session import Session


@pytest.fixture
def session():
    session = Session()
    session.arrive({})
    session.start_sketch(blank_sketch())
    return session


def send(session, *edits, workspace=None):
    edits = [edit | {"workspace": workspace or session.workspace_id} for edit in edits]
    return apply_edits(session, json.dumps({"sender": "map", "edits": edits}).encode())


def click(number):
    return {"number": number, "stroke": {"tool": "add", "places": [[number, 0.5]], "brush": 1}}


def test_an_edit_that_is_sent_again_counts_once(session):
    send(session, click(1), click(2))
    reply = send(session, click(1), click(2), click(3), {"number": 4, "settings": {"k": 2}})
    assert session.scene().data.table.to_numpy().tolist() == [[1, 0.5, "B"], [2, 0.5, "B"], [3, 0.5, "B"]]
    assert (reply["applied"], reply["state"]["k"], reply["problem"]) == ({"map": 4}, 2, "")


def test_a_late_edit_reaches_the_workspace_that_it_was_made_on(session):
    key, made_on = session.key, session.workspace_id
    session.switch_to("iris")
    send(session, click(1), {"number": 2, "settings": {"k": 2}}, workspace=made_on)
    send(session, click(3), workspace=f"another server.{key}")
    assert session.workspace.settings.model.k == 5
    session.switch_to(key)
    assert (len(session.scene().data.table), session.workspace.settings.model.k) == (1, 2)


@pytest.mark.parametrize(
    "edit",
    [
        {"settings": {"k": 0}},
        {"settings": {"zoom": [1, 1, 0, 0]}},
        {"stroke": {"tool": "add", "places": [[0, 0]], "brush": 3}},
        {"stroke": {"tool": "move", "places": []}},
        {"stroke": {"tool": "add", "places": [[0, 0]] * 5001}},
    ],
)
def test_a_refused_edit_is_explained_and_holds_up_no_other(session, edit):
    assert send(session, edit | {"number": 1}, click(2))["problem"].endswith(".")
    assert len(session.scene().data.table) == 1


def test_an_unreadable_message_gets_a_sentence(session):
    with pytest.raises(kv.InputError, match="cannot be read"):
        apply_edits(session, b'{"edits": 1}')
