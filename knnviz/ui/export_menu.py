"""Everything that can be downloaded, in one menu."""

from collections.abc import Callable

import streamlit as st

from knnviz.data.export import csv_bytes
from knnviz.data.sources import TableFile
from knnviz.errors import InputError
from knnviz.map import edits
from knnviz.map.building import build_map
from knnviz.map.handout import handout
from knnviz.map.model import MapModel
from knnviz.report import write_report
from knnviz.ui import state
from knnviz.ui.guard import guarded
from knnviz.ui.widgets import uploads, words
from knnviz.workspace import exports, scoring, script
from knnviz.workspace.inspection import Inspection
from knnviz.workspace.scene import Scene
from knnviz.workspace.session import WORK

_TYPES = {"html": "text/html", "py": "text/x-python", "csv": "text/csv"}


@st.fragment
@guarded()
def render() -> None:
    """Opening it runs only this, and nothing is worked out until then."""
    menu = st.popover("Export", key="export", on_change="rerun", width="stretch")
    # It has its size while still empty, so that it opens on the side that has room.
    with menu, st.container(width=460, height=430, border=False, gap="xsmall"):
        if menu.open and not state.session().is_lost:
            _entries(state.session().scene())  # A fragment cannot reach the page's progress bar.


def _entries(scene: Scene) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        uploads.save_button("Workspace", None, width=130)
        words.small("The data as it came, your changes and your settings. Upload it to carry on.")
    _entry(
        scene,
        "Report",
        "report.html",
        "One page to send: verdict, mistakes, findings, and any row pinned on Explore.",
        write_report,
        _needs_model,
    )
    _entry(
        scene,
        "Handout",
        "map.html",
        "The map, working offline. It holds the rows that it shows.",
        _handout,
        _needs_model,
    )
    about = "Python that gives the numbers of Choose k."
    if isinstance(scene.workspace.source, TableFile):
        about += (
            " Run it beside your file." if script.needs_file(scene.workspace) else " It holds your cells."
        )
    _entry(scene, "Script", "script.py", about, _script, _needs_curve)
    about = "CSV: every row with its out-of-fold prediction and neighbours."
    _entry(scene, "Predictions", "predictions.csv", about, _predictions, _needs_every_row)
    _entry(scene, "Errors", "errors.csv", "CSV: the error at each k.", _errors, _needs_curve)
    _entry(scene, "Findings", "findings.csv", "CSV: what Inspect flags.", _findings, _needs_inspection)
    _entry(
        scene, "Cleaned table", "cleaned.csv", "CSV: the table with your changes made.", exports.cleaned_table
    )
    if WORK not in state.session().address():
        words.small("The address in your browser is a link to this scene, on any knnviz server.")


def _entry(
    scene: Scene,
    label: str,
    name: str,
    about: str,
    write: Callable[[Scene], bytes],
    require: Callable[[Scene], object] = lambda _: None,
) -> None:
    """`require` raises what would keep the file from being written, which a download has no way to say."""
    session, problem = state.session(), ""  # Asked on the click, as the map edits the workspace between runs.
    try:
        require(scene)
    except InputError as error:
        problem = str(error)
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.download_button(
            label,
            lambda: write(session.scene()),
            f"knnviz-{name}",
            _TYPES[name.partition(".")[2]],
            on_click="ignore",
            disabled=bool(problem),
            width=130,
        )
        words.small(problem or about)


def _needs_model(scene: Scene) -> None:
    _ = scene.model


def _needs_inspection(scene: Scene) -> None:
    if Inspection(scene).row_count < 2:
        raise InputError("Too few rows are left to inspect.")
    _needs_model(Inspection(scene).scene)


def _needs_curve(scene: Scene) -> None:
    if scene.target is None:
        raise InputError("This needs a target.")
    scoring.held_out_curve(scene)


def _needs_every_row(scene: Scene) -> None:
    _needs_curve(scene)
    if scoring.sample_size(scene):
        raise InputError("Only a sample is scored. Switch on Score every row, on Choose k, first.")


def _handout(scene: Scene) -> bytes:
    map_model = build_map(scene)
    assert isinstance(map_model, MapModel)
    return handout(map_model, edits.map_state(scene.workspace))


def _script(scene: Scene) -> bytes:
    curve = scoring.held_out_curve(scene)
    return script.write(scene, curve, scoring.chosen_k(scene, curve)).encode()


def _predictions(scene: Scene) -> bytes:
    curve = scoring.held_out_curve(scene)
    return csv_bytes(exports.every_row(scene, curve, scoring.chosen_k(scene, curve)))


def _errors(scene: Scene) -> bytes:
    return csv_bytes(exports.errors_by_k(scene, scoring.held_out_curve(scene)))


def _findings(scene: Scene) -> bytes:
    return csv_bytes(Inspection(scene).report.findings())
