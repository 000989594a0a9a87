"""Files coming in, and the workspace going out."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import streamlit as st

from knnviz.data.archive import SUFFIX
from knnviz.data.sources import File
from knnviz.ui import state
from knnviz.ui.server import privacy
from knnviz.workspace.serialization import to_file


def upload_box(label: str, name: str, take: Callable[[File], None], help: str) -> None:
    """Hands each file to `take` and empties itself, so that the workspace holds the only copy."""
    counter = f"{name}_uploads"
    key = f"{name}_upload_{st.session_state.get(counter, 0)}"

    def on_change() -> None:
        if file := st.session_state[key]:
            st.session_state[counter] = st.session_state.get(counter, 0) + 1
            privacy.release_upload(file.file_id)
            take(File(file.name, file.getvalue()))

    st.file_uploader(label, key=key, on_change=on_change, help=help)


def save_button(label: str, help: str | None, **options: Any) -> None:
    session = state.session()  # Asked on the click, as the map edits the workspace between runs.
    st.download_button(
        label,
        lambda: to_file(session.scene()),
        PurePath(session.workspace.source.name).stem + SUFFIX,
        "application/octet-stream",
        help=help,
        on_click="ignore",
        **options,
    )
