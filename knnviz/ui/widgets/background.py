"""Waiting for work that goes on beside the page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from knnviz.ui import state
from knnviz.workspace.background import Job

_ASK_EVERY_SECONDS = 0.3


def follow(job: Job[Any], doing: str, is_outdated: Callable[[], bool]) -> None:
    """Keep the job going while this is on the page, and run the page again whenever it has more to show.

    Call it last, so that the job delays nothing else.
    """
    if job.is_awaited or is_outdated():
        with st.container(key=f"awaited_{doing}"):
            _ask(job, doing, is_outdated)


@st.fragment(run_every=_ASK_EVERY_SECONDS)
def _ask(job: Job[Any], doing: str, is_outdated: Callable[[], bool]) -> None:
    job.keep_going()
    if is_outdated():
        state.repeat_messages()
        st.rerun()
    st.progress(len(job.results) / max(job.allowed, len(job.results)), doing)


def offer(job: Job[Any], label: str) -> None:
    """A button for a job that is too long to start unasked."""
    if job.allowed < job.count and not job.is_done:
        minutes = max(1, round(job.seconds / 60))
        help = f"Takes roughly {minutes:,} min on one core, and goes on while this page is open."
        st.button(label, on_click=job.allow, help=help)
