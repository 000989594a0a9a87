"""The strokes that change a sketch."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from knnviz.data.changes import KeepRange, KeepValues, without_rows
from knnviz.data.editing import removed_rows
from knnviz.data.sketch import Sketch
from knnviz.errors import InputError
from knnviz.workspace.record import Workspace


@dataclass(frozen=True)
class Stroke:
    tool: Literal["add", "move", "relabel", "erase", "undo", "redo"]
    places: tuple[tuple[float, float], ...] = ()  # for a move, from where and to where
    brush: float = 0  # the position of a class among the sketch's labels, or a regression target


def with_stroke(workspace: Workspace, stroke: Stroke) -> Workspace:
    before = workspace.source
    if not isinstance(before, Sketch):
        raise InputError("Only a sketch can be drawn on.")
    places = np.array(stroke.places, float).reshape(-1, 2)
    after = _after(before, stroke, places)
    if stroke.tool not in ("add", "relabel", "move"):
        return replace(workspace, source=after)
    drawn = after.table[after.at(places)]
    filters = [change for change in workspace.changes if isinstance(change, KeepValues | KeepRange)]
    if any(removed_rows(drawn, change).any() for change in filters):
        raise InputError(
            "A row filter would hide that point. Undo the filter on the Data page, or draw another."
        )
    # What is drawn now overrules what a change once said about a row of the same number.
    overruled = set() if stroke.tool == "move" else set(drawn.index)
    return replace(workspace, source=after, changes=without_rows(workspace.changes, overruled))


def _after(sketch: Sketch, stroke: Stroke, places: np.ndarray) -> Sketch:
    if stroke.tool == "undo":
        return sketch.undone()
    if stroke.tool == "redo":
        return sketch.redone()
    if stroke.tool == "erase":
        return sketch.erased(places)
    if stroke.tool == "move" and len(places) == 2:
        return sketch.moved(*places)
    if stroke.tool == "move" or (sketch.labels and stroke.brush not in range(len(sketch.labels))):
        raise InputError("That stroke cannot be drawn. Reload the page.")
    target = float(stroke.brush) if sketch.labels is None else sketch.labels[int(stroke.brush)]
    return sketch.relabelled(places, target) if stroke.tool == "relabel" else sketch.added(places, target)
