"""What the map and the workspace tell each other: the state that the map shows, and the edits made on it.

A map numbers its edits and sends each again until it hears that it was applied, so none is lost or made twice.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
import numpy as np

from knnviz.analysis.default_view import rounded_place
from knnviz.data.sketch import Sketch
from knnviz.errors import InputError
from knnviz.figures import theme
from knnviz.text import cell_text
from knnviz.workspace.record import Workspace
from knnviz.workspace.serialization import checked
from knnviz.workspace.session import Session
from knnviz.workspace.sketching import Stroke, with_stroke

# The settings that the map shows and changes by itself.
MAP_SETTINGS = ("k", "row", "query", "links", "zoom")
# Those that it offers too, but that need a new map.
LOOKS = ("colour", "mistakes", "same", "in_fold")
_MOST_MAPS = 200
_UNREADABLE = "The map sent a change that cannot be read. Reload the page."


@dataclass(frozen=True)
class _Edit:
    number: int
    workspace: str  # the id of the one that it was made on
    settings: dict[str, Any] | None = None
    stroke: Stroke | None = None


@dataclass(frozen=True)
class _Message:
    sender: str
    edits: list[_Edit]


def map_state(workspace: Workspace) -> dict[str, Any]:
    settings = workspace.settings.by_name()
    return {name: settings[name] for name in MAP_SETTINGS}


def snapshot(session: Session) -> tuple[Workspace, dict[str, Any]]:
    """The workspace in use and, as of the same moment, what the map is told of it."""
    with session.workspaces.lock:
        workspace = session.workspace
        return workspace, {
            "workspace": session.workspace_id,
            "applied": dict(session.workspaces.applied_edits),
            "state": map_state(workspace),
            "pad": _pad(workspace.source) if isinstance(workspace.source, Sketch) else None,
        }


def apply_edits(session: Session, body: bytes) -> dict[str, Any]:
    """Apply those of a message's edits that are new. The reply is a snapshot, and why any edit was refused."""
    try:
        message = msgspec.json.decode(body, type=_Message)
    except msgspec.DecodeError:
        raise InputError(_UNREADABLE) from None
    applied, problem = session.workspaces.applied_edits, ""
    with session.workspaces.lock:
        for edit in message.edits:
            if edit.number > applied.get(message.sender, 0):
                applied[message.sender] = edit.number
                try:
                    session.edit(partial(_edited, edit), edit.workspace)
                except InputError as error:
                    problem = str(error)
        for sender in list(applied)[:-_MOST_MAPS]:
            del applied[sender]
        return snapshot(session)[1] | {"problem": problem}


def _edited(edit: _Edit, workspace: Workspace) -> Workspace:
    if edit.stroke is not None:
        return with_stroke(workspace, edit.stroke)
    try:
        values = {
            name: checked(name, value)
            for name, value in (edit.settings or {}).items()
            if name in MAP_SETTINGS + LOOKS
        }
    except ValueError:
        raise InputError(_UNREADABLE) from None
    return workspace.with_settings(**values)


def _pad(sketch: Sketch) -> dict[str, Any]:
    """What the map needs to offer its drawing tools."""
    return {
        "brushes": [
            {"label": cell_text(label), "colour": theme.colour(i), "symbol": theme.symbol(i)}
            for i, label in enumerate(sketch.labels or ())
        ],
        "takesValue": sketch.labels is None and sketch.table.shape[1] == 3,
        "bounds": sketch.bounds.tolist(),
        "start": rounded_place(sketch.bounds[0], np.ptp(sketch.bounds, axis=0), np.array([0.46, 0.43])),
        "canUndo": bool(sketch.before),
        "canRedo": bool(sketch.after),
    }
