"""Keeping uploads off the disk, and letting go of them. Left to itself, Streamlit does neither."""

import asyncio
import gc
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from knnviz.ui.server import visitors


def keep_uploads_in_memory() -> None:
    """Starlette would spool any upload of over 1 MB to a temporary file."""
    MultiPartParser.spool_max_size = 2 * st.get_option("server.maxUploadSize") * 2**20


def release_upload(file_id: str) -> None:
    """Streamlit would hold every file of a visit until the visit ends."""
    if context := get_script_run_ctx():
        files: Any = context.uploaded_file_mgr
        files.remove_file(context.session_id, file_id)


async def forget_departed_visitors() -> None:
    """Empty each session once it has expired. Streamlit holds on to the last ones until others take their place."""
    known: dict[str, Any] = {}
    while True:
        await asyncio.sleep(max(1, st.get_option("server.disconnectedSessionTTL")) / 8)
        has_expired = visitors.renew()
        present = {info.session.id: info.session for info in Runtime.instance()._session_mgr.list_sessions()}
        departed, known = [session for name, session in known.items() if name not in present], present
        for session in departed:
            session.shutdown()
            session.session_state.__init__()  # `clear` would keep the widgets' callbacks.
        if departed or has_expired:
            Runtime.instance().media_file_mgr.remove_orphaned_files()  # A download outlasts the first sweep.
            gc.collect()
