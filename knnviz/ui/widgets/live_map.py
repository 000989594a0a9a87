"""The map as a Streamlit component."""

from typing import Any

import streamlit as st

from knnviz.ui import link, sketching, state
from knnviz.ui.choices import RANGES
from knnviz.ui.guard import guarded
from knnviz.ui.widgets.component import mount


def kept() -> dict[str, Any]:
    """The choices that the map makes for itself. Always the same dict, so that a later download sees the latest."""
    latest = st.session_state.setdefault("kept", {})
    latest.update({name: getattr(state.choices(), name) for name in state.OF_THE_MAP})
    return latest


@st.fragment
@guarded()
def show(token: str) -> None:
    """Show the board with this token. Telling Python of k or the selection reruns only this."""
    if st.session_state.pop("stroked", False):
        st.rerun()
    pad = sketching.pad(sketch) if (sketch := sketching.shown()) else None
    data = {
        "kind": "map",
        "height": "470px",
        "token": token,
        "revision": state.revision(),
        "kept": kept(),
        "pad": pad,
    }
    mount("map", data, on_kept_change=_follow, on_strokes_change=_stroke)
    link.write()


def _stroke() -> None:
    sketching.apply(st.session_state["map"]["strokes"] or [])
    st.session_state.stroked = True


def _follow() -> None:
    kept = st.session_state["map"]["kept"]
    if kept and kept["revision"] == state.revision():
        query = None if kept["query"] is None else (float(kept["query"][0]), float(kept["query"][1]))
        row = None if kept["row"] is None else int(kept["row"])
        k = min(max(int(kept["k"]), 1), RANGES["k"][1])
        state.follow_map(k=k, row=row, query=query, links=bool(kept["links"]))
