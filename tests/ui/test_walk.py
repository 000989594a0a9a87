"""Working the pages' controls in random order. KNNVIZ_STEPS makes the walks longer."""

import json
import os
import random

import pytest
from streamlit.testing.v1 import AppTest

from knnviz.data.changes import DropColumn, Exclude, KeepValues, Relabel, SetTarget
from knnviz.errors import FAULT, InputError
from knnviz.map import protocol
from knnviz.map.model import MapModel
from knnviz.ui.pages import choose_k
from knnviz.ui.widgets import controls
from knnviz.workspace.session import Session
from knnviz.workspace.settings import OPTIONS
from tests.odd import ODD_TABLES
from tests.workspaces import houses, workspace_of

STEPS = int(os.environ.get("KNNVIZ_STEPS", 4))
TABS = {"data": "data_tab", "choose_k": "choose_tab", "inspect": "inspect_tab"}
# Each page, and on those with tabs each tab.
STOPS = [("explore", {}), ("predict", {}), ("predict", {"copied_row": 1})]
STOPS += [(page, {setting: tab}) for page, setting in TABS.items() for tab in OPTIONS[setting]]
STOPS += [
    ("choose_k", {"choose_tab": "features", "features_view": view}) for view in ("selection", "learned")
]


def page():
    import streamlit as st

    from knnviz.ui import navigation
    from knnviz.ui.guard import guarded
    from knnviz.ui.widgets import progress

    progress.reserve_place()
    with guarded():
        navigation.show(st.session_state.visiting)


@pytest.fixture
def app(monkeypatch):
    def recording(widget):
        def record(label, options, **keywords):
            controls.st.session_state.setdefault("offered", {})[keywords.get("key")] = list(options)
            return widget(label, options, **keywords)

        return record

    for widget in ("selectbox", "segmented_control"):
        monkeypatch.setattr(controls.st, widget, recording(getattr(controls.st, widget)))
    made = AppTest.from_function(page, default_timeout=120)
    made.session_state["session"] = Session()
    return made


def go_to(app, stop):
    app.session_state["visiting"], tab = stop
    app.session_state["session"].edit(lambda workspace: workspace.with_settings(**tab))
    run(app)


def run(app):
    assert not app.run().exception, (app.exception[0].value, app.exception[0].stack_trace[-3:])
    ask_the_map(app)


def work_a_control(app, chance):
    kinds = (app.selectbox, app.number_input, app.toggle, app.button, app.button_group)
    control = chance.choice([control for kind in kinds for control in kind if not control.disabled])
    if control.type == "number_input":
        low, high = max(control.min, -400), min(control.max, 400)
        control.set_value(type(control.step)(max(low, min(chance.choice([low, 2, 7, 60, high]), high))))
    elif control.type == "toggle":
        control.set_value(not control.value)
    elif control.type == "button":
        control.click()
    elif options := app.session_state["offered"].get(control.key):
        control.set_value(chance.choice(options))
    run(app)


def ask_the_map(app):
    results = [result for _, result in app.session_state["session"].cache.latest.values()]
    for shown in (result for result in results if isinstance(result, MapModel)):
        low, high = shown.positions.min(axis=0).tolist(), shown.positions.max(axis=0).tolist()
        assert protocol.answer(shown, b'{"ask": "overview"}')[0]
        for question in (
            {"ask": "detail", "row": len(shown.positions) - 1},
            {"ask": "detail", "at": high},
            {"ask": "links", "page": 0},
            {"ask": "layout"},
            {"ask": "find", "text": "1"},
            {"ask": "download", "row": 0},
            {"ask": "regions", "k": shown.max_k, "low": low, "high": high, "width": 9, "height": 9},
        ):
            try:
                assert protocol.answer(shown, json.dumps(question).encode())[0]
            except InputError as error:
                assert str(error).endswith(".")


def alerts(app):
    return [element.proto.body for element in app.get("html") if 'role="alert"' in element.proto.body]


@pytest.mark.parametrize("name", ODD_TABLES)
def test_a_walk_meets_only_results_and_messages(name, app):
    chance, table = random.Random(name), ODD_TABLES[name]
    changes = [SetTarget("label")] if "label" in table else []
    app.session_state["session"].open(workspace_of(table, *changes, row=5000, k=300))
    for stop in STOPS:
        go_to(app, stop)
    for _ in range(STEPS):
        go_to(app, chance.choice(STOPS))
        work_a_control(app, chance)


@pytest.mark.parametrize("name", ODD_TABLES)
def test_every_view_and_colouring_meets_only_results_and_messages(name, app):
    table = ODD_TABLES[name]
    first, last = map(str, table.columns[[0, -1]])
    changes = [SetTarget("label")] if "label" in table else []
    for settings in (
        {"view": "neighborhood", "mistakes": True, "same": last},
        {"view": "layout", "colour": first},
        {"metric": "learned", "mistakes": True, "folds": 2},
        {"view": "axes", "x": last, "y": first, "colour": last},
    ):
        app.session_state["session"].open(workspace_of(table, *changes, **settings))
        go_to(app, ("explore", {}))


@pytest.mark.parametrize("target", ["class", "area"])
def test_every_tab_shows_a_changed_table_without_a_message(app, target):
    changes = [SetTarget(target), DropColumn("tax"), KeepValues("type", ("single", "flat"))]
    changes += [Exclude(tuple(range(9))), Relabel("class", (20, 21), ("dear", "dear"))]
    app.session_state["session"].open(workspace_of(houses(), *changes, test=20))
    for stop in STOPS:
        go_to(app, stop)
        assert alerts(app) == [], stop


def test_a_guarded_fault_reaches_the_log_that_fails_these_tests(app, caplog, monkeypatch):
    monkeypatch.setitem(choose_k._TABS, "curve", lambda *_: 1 / 0)
    app.session_state["session"].open(workspace_of("iris"))
    go_to(app, ("choose_k", {}))
    assert FAULT in alerts(app)[0]
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [ZeroDivisionError]
    caplog.clear()
