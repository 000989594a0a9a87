import pytest
import streamlit as st

from knnviz.ui import cache
from knnviz.ui.widgets import progress


@pytest.fixture(autouse=True)
def session(monkeypatch):
    """A new visitor and an empty cache, with no server."""
    st.session_state.clear()
    monkeypatch.setattr(cache, "_store", cache.Store(cache.MOST_BYTES))
    progress.reserve_place()
