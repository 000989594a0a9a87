"""The visitor's sketch, and the strokes that change it."""

from typing import Any

import numpy as np
import streamlit as st

from knnviz.analysis.default_view import rounded_place
from knnviz.data.cells import cell_text
from knnviz.data.sketch import Sketch
from knnviz.errors import InputError
from knnviz.figures import theme
from knnviz.ui import state
from knnviz.ui.choices import SKETCH
from knnviz.ui.widgets import words


def kept() -> Sketch | None:
    return st.session_state.get("sketch")


def shown() -> Sketch | None:
    return kept() if state.choices().data == SKETCH else None


def start(sketch: Sketch) -> None:
    """Open a new sketch. The one before stays one step back in the history."""
    st.session_state.sketch = before.then(sketch) if (before := kept()) else sketch
    scaling = state.choices().scaling if len(sketch.table) else "none"
    state.switch_data(SKETCH)
    state.update(scaling=scaling)


def pad(sketch: Sketch) -> dict[str, Any]:
    """What the map needs to offer its drawing tools."""
    labels = enumerate(sketch.labels or ())
    return {
        "brushes": [
            {"label": cell_text(label), "colour": theme.colour(i), "symbol": theme.symbol(i)}
            for i, label in labels
        ],
        "takesValue": sketch.labels is None and sketch.table.shape[1] == 3,
        "bounds": sketch.bounds.tolist(),
        "start": rounded_place(sketch.bounds[0], np.ptp(sketch.bounds, axis=0), np.array([0.46, 0.43])),
        "canUndo": bool(sketch.before),
        "canRedo": bool(sketch.after),
        "applied": st.session_state.get("strokes_applied", 0),
    }


def apply(strokes: list[dict[str, Any]]) -> None:
    """The map sends every stroke that it has not seen applied, so that a fast hand loses none."""
    for stroke in strokes:
        if (sketch := shown()) and stroke["number"] > st.session_state.get("strokes_applied", 0):
            st.session_state.strokes_applied = stroke["number"]
            try:
                st.session_state.sketch = _after(sketch, stroke)
            except InputError as error:
                words.tell(str(error), failed=True)
            if stroke["tool"] in ("erase", "undo", "redo") and state.choices().row is not None:
                state.update(row=None)


def _after(sketch: Sketch, stroke: dict[str, Any]) -> Sketch:
    tool = stroke["tool"]
    if tool == "undo":
        return sketch.undone()
    if tool == "redo":
        return sketch.redone()
    places = np.array(stroke["places"], float).reshape(-1, 2)
    if tool == "erase":
        return sketch.erased(places)
    if tool == "move":
        return sketch.moved(*places)
    target = float(stroke["brush"]) if sketch.labels is None else sketch.labels[stroke["brush"]]
    return sketch.relabelled(places, target) if tool == "relabel" else sketch.added(places, target)
