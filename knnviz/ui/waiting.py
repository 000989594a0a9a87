"""A sign of life during long work."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from knnviz.analysis import progress

_QUIET_SECONDS = 0.3


def reserve_place() -> None:
    """Keep one place on the page for progress, so that work done or skipped moves nothing else."""
    st.session_state.progress_place = st.container(key="progress").empty()


@contextmanager
def waiting(text: str) -> Iterator[None]:
    """Show a progress bar once the work proves slow. Each update lets Streamlit stop it for a newer setting."""
    place, started = st.session_state.progress_place, time.monotonic()

    def show(fraction: float) -> None:
        if time.monotonic() - started > _QUIET_SECONDS:
            place.progress(fraction, text)

    try:
        with progress.listening(show):
            yield
    finally:
        place.empty()
