"""Working the pages' controls in random order. KNNVIZ_STEPS makes the walks longer."""

import json
import os
import random

import pytest
from streamlit.testing.v1 import AppTest

from knnviz.errors import InputError
from knnviz.map import protocol
from knnviz.map.model import MapModel
from knnviz.ui import tables
from knnviz.ui.choices import Choices
from knnviz.ui.state import starting_choices
from tests.odd import ODD_TABLES

STEPS = int(os.environ.get("KNNVIZ_STEPS", 5))
PAGES = ["explore", "data", "choose_k", "inspect"]
TABS = ["Error against k", "Mistakes", "Compare settings", "Predict new rows", "Take it away"]


def page():
    import streamlit as st

    from knnviz.errors import InputError
    from knnviz.ui import navigation
    from knnviz.ui.widgets import progress, words

    progress.reserve_place()
    try:
        navigation.show(st.session_state.visiting)
    except InputError as error:
        words.error(str(error))


def work_a_control(app, chance):
    kinds = (app.selectbox, app.number_input, app.toggle, app.button, app.button_group)
    control = chance.choice([control for kind in kinds for control in kind if not control.disabled])
    if control.type == "number_input":
        wanted = chance.choice([control.min, 2, 7, 60, min(control.max, 400)])
        control.set_value(type(control.value)(max(control.min, min(wanted, control.max))))
    elif control.type == "toggle":
        control.set_value(not control.value)
    elif control.type == "button":
        control.click()
    elif options := app.session_state["offered"].get(control.key):
        control.set_value(chance.choice(options))


def ask_the_map(app):
    _, board = app.session_state["visit"].latest.get("board", (None, None))
    if not isinstance(board, MapModel):
        return
    low, high = board.positions.min(axis=0).tolist(), board.positions.max(axis=0).tolist()
    assert protocol.answer(board, b'{"ask": "overview"}')[0]
    for question in (
        {"ask": "card", "row": len(board.positions) - 1},
        {"ask": "card", "at": high},
        {"ask": "links", "page": 0},
        {"ask": "regions", "k": board.max_k, "low": low, "high": high, "width": 9, "height": 9},
    ):
        try:
            assert protocol.answer(board, json.dumps(question).encode())[0]
        except InputError as error:
            assert str(error).endswith(".")


@pytest.mark.parametrize("name", ODD_TABLES)
def test_a_walk_meets_only_results_and_messages(name, monkeypatch):
    from knnviz.ui.widgets import controls

    def recording(widget):
        def record(label, options, **keywords):
            controls.st.session_state.setdefault("offered", {})[keywords.get("key")] = list(options)
            return widget(label, options, **keywords)

        return record

    for widget in ("selectbox", "segmented_control"):
        monkeypatch.setattr(controls.st, widget, recording(getattr(controls.st, widget)))
    chance, app = random.Random(name), AppTest.from_function(page, default_timeout=120)
    table = ODD_TABLES[name]
    own = tables.open_table(table.to_csv(index=False).encode(), name)
    app.session_state["own_table"] = own.edited({"target": "label"}) if "label" in table else own
    app.session_state["choices"] = Choices(**starting_choices("own") | {"row": 5000, "k": 300})
    for step in range(STEPS):
        app.session_state["visiting"] = PAGES[step] if step < len(PAGES) else chance.choice(PAGES)
        app.session_state["choose_tab"] = chance.choice(TABS)
        for act in (lambda: None, lambda: work_a_control(app, chance)):
            act()
            assert not app.run().exception, (
                app.session_state["choices"],
                app.exception[0].stack_trace[-3:],
                app.exception[0].value,
            )
            ask_the_map(app)
