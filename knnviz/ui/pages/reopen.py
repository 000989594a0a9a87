"""What a window shows when the server does not have its work."""

import streamlit as st

from knnviz.ui import state
from knnviz.ui.widgets import uploads, words
from knnviz.workspace.session import START


def render() -> None:
    words.lead("The server no longer has the work that was open here.")
    words.small(
        "Tables and sketches are kept only in the server's memory, for the browser that opened them. They are gone "
        "once they are closed, after a restart or after a long absence, and a copied address does not carry them."
    )
    with st.container(width=560):
        uploads.upload_box(
            "Reopen your table, or a saved .knnviz file",
            "reopen",
            state.open_file,
            "A saved workspace also brings back your changes and settings.",
        )
    session = state.session()
    if START in session.workspaces.by_key:
        words.small(
            f"Or open {session.workspaces.by_key[START].source.name}, which this server was started with."
        )
        st.button("Open that file", on_click=session.switch_to, args=[START])
    else:
        words.small("Or choose other data in the sidebar.")
