"""Files coming in, and the workspace going out."""

import threading
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from knnviz.data.archive import SUFFIX
from knnviz.data.sources import File
from knnviz.ui import state
from knnviz.ui.server import privacy
from knnviz.workspace.serialization import to_file


def upload_box(label: str, name: str, take: Callable[[File], None], help: str) -> None:
    """Hands each file to `take` and empties itself, so that the workspace holds the only copy."""
    counter = f"{name}_uploads"
    count = st.session_state.get(counter, 0)
    key = f"{name}_upload_{count}"
    lock, files = threading.Lock(), dict[str, File]()

    def on_change() -> None:
        # A newer run can stop this at any step, and then calls it again. So the upload is released last,
        # and `take` gets the same file each time.
        if isinstance(upload := st.session_state[key], UploadedFile):
            with lock:
                take(files.setdefault(upload.file_id, File(upload.name, upload.getvalue())))
            st.session_state[counter] = count + 1
            privacy.release_upload(upload.file_id)
            files.clear()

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
