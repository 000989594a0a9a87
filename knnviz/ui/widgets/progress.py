"""A sign of life during long work."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from knnviz.analysis import progress

_QUIET_SECONDS = 0.3


def reserve_place() -> None:
    """Keep one place on the page for progress, so that work done or skipped moves nothing else."""
    st.session_state.progress_place = st.container(key="progress").empty()


@contextmanager
def waiting(text: str, parts: int = 1) -> Iterator[Callable[[], None]]:
    """Show a progress bar once the work proves slow. Each update lets Streamlit stop it for a newer setting.

    Work in several `parts` calls what this yields after each. An inner `waiting` reports to the outer bar.
    """
    if progress.is_heard():
        yield lambda: None
        return
    place, started, done = st.session_state.progress_place, time.monotonic(), 0

    def show(fraction: float) -> None:
        if time.monotonic() - started > _QUIET_SECONDS:
            place.progress(min(1.0, (done + fraction) / parts), text)

    def next_part() -> None:
        nonlocal done
        done += 1

    try:
        with progress.listening(show):
            yield next_part
    finally:
        place.empty()
